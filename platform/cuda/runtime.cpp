#include "platform/cuda/runtime.hpp"

#include <fmt/format.h>

#include "platform/error.hpp"

namespace pidigits::cuda {

void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());  // so that the next launch is not blamed
  const std::string message = fmt::format("CUDA failed while {}: {}", doing, cudaGetErrorString(status));
  if (status == cudaErrorMemoryAllocation) throw ResourceError(message);
  throw CheckError(message);
}

void synchronize() { check(cudaStreamSynchronize(stream()), "running kernels"); }

int attribute(cudaDeviceAttr which) {
  int card = 0;
  int value = 0;
  check(cudaGetDevice(&card), "asking for the current card");
  check(cudaDeviceGetAttribute(&value, which, card), "asking about the card");
  return value;
}

void upload(void* to, const void* from, std::size_t bytes) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream()), "copying to the device");
}

void download(void* to, const void* from, std::size_t bytes) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream()), "copying from the device");
  synchronize();
}

void zero(void* memory, std::size_t bytes) {
  check(cudaMemsetAsync(memory, 0, bytes, stream()), "clearing device memory");
}

Event::Event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event), "creating an event");
  event_.reset(event);
}

void Event::record() { check(cudaEventRecord(event_.get(), stream()), "recording an event"); }

void Event::wait() const { check(cudaEventSynchronize(event_.get()), "waiting for an event"); }

double Event::seconds_since(const Event& earlier) const {
  wait();
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, earlier.event_.get(), event_.get()), "timing events");
  return milliseconds / 1e3;
}

}  // namespace pidigits::cuda
