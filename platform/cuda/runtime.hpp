// The CUDA runtime with errors as exceptions and resources as objects. All work goes to the current card, in
// order, on one stream for each host thread.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <memory>

#include "platform/portable.hpp"

namespace pidigits::cuda {

// Throws ResourceError where memory ran out and CheckError for any other fault. `doing` names the call.
void check(cudaError_t status, const char* doing);

inline cudaStream_t stream() { return cudaStreamPerThread; }

// Waits for the stream.
void synchronize();

int attribute(cudaDeviceAttr which);

// Fails where the program holds no code for the current card.
cudaError_t load_probe_kernel();

// `from` may be reused as soon as this returns. The device's side of a copy may be a HostMemory.
void upload(void* to, const void* from, std::size_t bytes);
// Waits for the stream, so `to` is ready on return.
void download(void* to, const void* from, std::size_t bytes);
void zero(void* memory, std::size_t bytes);

template <class T>
T read(const T* on_device) {
  T value{};
  download(&value, on_device, sizeof value);
  return value;
}

// Destructors cannot throw. A fault that lasts is reported by the next checked call.
struct Release {
  void operator()(void* memory) const { static_cast<void>(cudaFree(memory)); }
  void operator()(cudaEvent_t event) const { static_cast<void>(cudaEventDestroy(event)); }
};

template <class T>
using DeviceArray = std::unique_ptr<T[], Release>;

template <class T>
DeviceArray<T> allocate(std::size_t count) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, count * sizeof(T)), "allocating device memory");
  return DeviceArray<T>(static_cast<T*>(memory));
}

// A point in the stream.
class Event {
 public:
  Event();
  void record();
  void wait() const;
  // Waits for this event.
  double seconds_since(const Event& earlier) const;

 private:
  std::unique_ptr<CUevent_st, Release> event_;
};

}  // namespace pidigits::cuda
