// The one place through which all work on a card is launched, by name: our own kernels, CUB's and cuFFT's.
#pragma once

#include <functional>

#include "platform/cuda/runtime.hpp"
#include "platform/profile.hpp"

namespace pidigits::cuda {

// What run_kernel calls while a profile is taken.
void run_between_events(const Stream& stream, const char* name,
                        const std::function<void(cudaStream_t)>& enqueue);

// Calls enqueue(handle), which queues the work on that stream and checks that it could.
template <class Enqueue>
void run_kernel(const Stream& stream, const char* name, const Enqueue& enqueue) {
  if (is_profiling()) return run_between_events(stream, name, std::cref(enqueue));
  enqueue(stream.select());
}

}  // namespace pidigits::cuda
