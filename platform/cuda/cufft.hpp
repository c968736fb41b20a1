// cuFFT, opened on first use so that the program starts without it.
#pragma once

#include <cufft.h>

#include <map>
#include <span>

#include "platform/cuda/runtime.hpp"

namespace pidigits::cuda {

class Cufft {
 public:
  // Throws ResourceError where the library is not installed.
  explicit Cufft(const Stream& stream);
  Cufft(const Cufft&) = delete;
  Cufft& operator=(const Cufft&) = delete;
  ~Cufft();

  // The work area that cuFFT wants on this card for one transform: up to eight times the data.
  static u64 work_bytes(int card, u64 length);

  // `count` complex transforms in place, CUFFT_FORWARD or CUFFT_INVERSE. They are done in parts where the
  // work area is too small for all at once.
  void transform(double2* points, u64 length, u64 count, int direction, std::span<u64> work_area);

 private:
  struct Plan {
    cufftHandle handle = 0;
    std::size_t work_bytes = 0;
  };

  const Plan& plan(u64 length, u64 count);

  const Stream& stream_;
  std::map<std::pair<u64, u64>, Plan> plans_;
};

}  // namespace pidigits::cuda
