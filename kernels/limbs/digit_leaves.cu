// The bottom of the radix conversion's tree: a thread for each leaf, in registers.
#include "kernels/limbs/cuda.hpp"
#include "platform/cuda/launch.cuh"

namespace pidigits::cuda {
namespace {

__global__ void write_digits_kernel(Limbs text, Limbs fractions, int base) {
  if (thread_index() < text.count) write_leaf_digits(text, fractions, thread_index(), base);
}

}  // namespace

void write_digits(const Stream& stream, const Limbs& text, const Limbs& fractions, int base) {
  launch(stream, "write_digits", write_digits_kernel, threads(text.count), text, fractions, base);
}

}  // namespace pidigits::cuda
