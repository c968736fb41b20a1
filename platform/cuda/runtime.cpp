#include "platform/cuda/runtime.hpp"

#include <fmt/format.h>

#include "platform/error.hpp"

namespace pidigits::cuda {

void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());  // so that the next launch is not blamed
  const std::string message = fmt::format("CUDA failed while {}: {}", doing, cudaGetErrorString(status));
  if (status == cudaErrorMemoryAllocation) throw ResourceError(message);
  if (status == cudaErrorLaunchTimeout) {
    throw ResourceError(message +
                        "; the watchdog of the card's display stopped it, which is no sign of a faulty card: "
                        "use a card without a display, a smaller size, or --device cpu");
  }
  throw CheckError(message);
}

int attribute(int card, cudaDeviceAttr which) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, card), "asking about the card");
  return value;
}

Stream::Stream(int card) : card_(card) {
  select();
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
  handle_.reset(stream);
}

cudaStream_t Stream::select() const {
  check(cudaSetDevice(card_), "selecting a card");
  return handle_.get();
}

void* Stream::allocate_bytes(std::size_t bytes) const {
  select();
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes), "allocating device memory");
  return memory;
}

Event::Event(const Stream& stream) {
  cudaStream_t handle = stream.select();
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event), "creating an event");
  event_.reset(event);
  check(cudaEventRecord(event, handle), "recording an event");
}

void Event::wait() const { check(cudaEventSynchronize(event_.get()), "waiting for an event"); }

double Event::seconds_since(const Event& earlier) const {
  wait();
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, earlier.event_.get(), event_.get()), "timing events");
  return milliseconds / 1e3;
}

}  // namespace pidigits::cuda
