// The CUDA runtime with errors as exceptions and resources as objects.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <memory>

#include "platform/portable.hpp"

namespace pidigits::cuda {

// Throws ResourceError where memory ran out or a display's watchdog ended a launch, and CheckError for any
// other fault. `doing` names the call.
void check(cudaError_t status, const char* doing);

int attribute(int card, cudaDeviceAttr which);

// Whether cudaMallocAsync works. On a virtual GPU it may not.
inline bool has_memory_pools(int card) { return attribute(card, cudaDevAttrMemoryPoolsSupported) != 0; }

// Fails where the program holds no code for the current card.
cudaError_t load_probe_kernel();

// Destructors cannot throw. A fault that lasts is reported by the next checked call.
struct Release {
  void operator()(void* memory) const { static_cast<void>(cudaFree(memory)); }
  void operator()(cudaEvent_t event) const { static_cast<void>(cudaEventDestroy(event)); }
  void operator()(cudaStream_t stream) const { static_cast<void>(cudaStreamDestroy(stream)); }
};

template <class T>
using DeviceArray = std::unique_ptr<T[], Release>;

// A queue of work on one card, which runs in order. Every call goes to that card, whichever the thread used
// last.
class Stream {
 public:
  explicit Stream(int card);

  int card() const { return card_; }
  // Makes the card this thread's current one, and gives the handle for the call that follows.
  cudaStream_t select() const;

  template <class T>
  DeviceArray<T> allocate(std::size_t count) const {
    return DeviceArray<T>(static_cast<T*>(allocate_bytes(count * sizeof(T))));
  }

 private:
  void* allocate_bytes(std::size_t bytes) const;

  int card_;
  std::unique_ptr<CUstream_st, Release> handle_;
};

// A point in a stream.
class Event {
 public:
  // Marks the end of the work that is queued so far.
  explicit Event(const Stream& stream);
  void wait() const;
  // Waits for this event.
  double seconds_since(const Event& earlier) const;

 private:
  std::unique_ptr<CUevent_st, Release> event_;
};

}  // namespace pidigits::cuda
