// A map: one addition for every 8 bytes moved, so memory alone sets the pace.
#include "kernels/baselines/kernels.hpp"
#include "kernels/baselines/timed.cuh"
#include "platform/cuda/launch.cuh"

namespace pidigits::baselines {
namespace {

// A thread takes four floats in one 16-byte access: with one each, too few bytes are in flight to keep the
// memory busy. The last thread takes what is left over.
__global__ void add_to_each(float* array, u64 size, float addend) {
  const u64 first = 4 * cuda::thread_index();
  if (first + 4 <= size) {
    auto* four = reinterpret_cast<float4*>(array + first);
    const float4 x = *four;
    *four = {x.x + addend, x.y + addend, x.z + addend, x.w + addend};
  } else {
    for (u64 i = first; i < size; ++i) array[i] += addend;
  }
}

}  // namespace

Seconds cuda_add(int card, std::span<float> array, float addend) {
  const cuda::Stream stream(card);
  const auto on_card = stream.allocate<float>(array.size());
  const cuda::Grid grid = cuda::threads(ceil_div(array.size(), 4));
  Seconds seconds;
  seconds.upload = timed(stream, [&] { stream.upload(on_card.get(), array.data(), array.size_bytes()); });
  // Adding nothing keeps the card busy while the host queues the timed launch. An idle card would wait for it
  // with the clock running, for half as long as 2^24 elements take.
  cuda::launch(stream, "add_to_each", add_to_each, grid, on_card.get(), array.size(), 0.0F);
  seconds.kernel = timed(stream, [&] {
    cuda::launch(stream, "add_to_each", add_to_each, grid, on_card.get(), array.size(), addend);
  });
  seconds.download = timed(stream, [&] { stream.download(array.data(), on_card.get(), array.size_bytes()); });
  return seconds;
}

}  // namespace pidigits::baselines
