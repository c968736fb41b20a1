// What the host asks about a whole number: its length, its residue, the tally of its digits.
#include <cub/block/block_reduce.cuh>

#include "kernels/limbs/cuda.hpp"
#include "platform/cuda/launch.cuh"

namespace pidigits::cuda {
namespace {

constexpr u64 kMaxThreads = 1 << 19;  // enough to fill any card; each then takes many limbs

// The result is thread 0's.
template <class T, class Operation>
__device__ T reduce_block(T value, Operation operation) {
  using Reduce = cub::BlockReduce<T, kBlock>;
  __shared__ typename Reduce::TempStorage storage;
  __syncthreads();
  return Reduce(storage).Reduce(value, operation);
}

// Adds the sum of value(i) ratio^i over i < size to the counters.
template <class Value>
__device__ void add_polynomial(u64 size, Residue ratio, Value value, Counters* counters) {
  const Residue stride = ratio.power(thread_total());
  Residue weight = ratio.power(thread_index());
  Residue sum(0);
  for (u64 i = thread_index(); i < size; i += thread_total(), weight = weight * stride) {
    sum = sum + Residue(value(i)) * weight;
  }
  const u64 total = reduce_block(sum.value(), [](u64 x, u64 y) { return Residue(x + y).value(); });
  if (threadIdx.x != 0) return;
  atomicAdd(&counters->residue[0], total & UINT32_MAX);
  atomicAdd(&counters->residue[1], total >> 32);
}

__global__ void bit_length_kernel(Limbs x, Counters* counters) {
  u64 bits = 0;
  for (u64 i = thread_index(); i < x.size; i += thread_total()) {
    if (x.data[i] != 0) bits = bits_of(i + 1) - __clzll(static_cast<i64>(x.data[i]));
  }
  bits = reduce_block(bits, [](u64 a, u64 b) { return std::max(a, b); });
  if (threadIdx.x == 0) atomicMax(&counters->bits, bits);
}

__global__ void residue_kernel(Limbs x, Counters* counters) {
  add_polynomial(
      x.size, Residue::limb_base(), [&](u64 i) { return x.data[i]; }, counters);
}

__global__ void tally_kernel(Limbs text, int base, Counters* counters) {
  u32 counts[16] = {};
  const auto read_digits = [&](u64 i) {
    const TextLimb digits(text.data[text.size - 1 - i], base);
    UNROLL
    for (int digit = 0; digit < 16; ++digit) counts[digit] += digits.count(digit);
    return digits.value;
  };
  add_polynomial(text.size, Residue(text_limb_base(base)), read_digits, counters);
  UNROLL
  for (int digit = 0; digit < 16; ++digit) {
    const u32 count = reduce_block(counts[digit], [](u32 x, u32 y) { return x + y; });
    if (threadIdx.x == 0) atomicAdd(&counters->digits[digit], count);
  }
}

template <class Kernel, class... Arguments>
Counters gather(const Stream& stream, const char* name, Kernel kernel, Counters* counters, const Limbs& x,
                Arguments... arguments) {
  stream.zero(counters, sizeof *counters);
  launch(stream, name, kernel, threads(std::min(x.size, kMaxThreads)), x, arguments..., counters);
  return stream.read(counters);
}

Residue residue_in(const Counters& counters) {
  return Residue(counters.residue[0]) + Residue(counters.residue[1]) * Residue(u64{1} << 32);
}

}  // namespace

u64 bit_length(const Stream& stream, const Limbs& x, Counters* counters) {
  return gather(stream, "bit_length", bit_length_kernel, counters, x).bits;
}

Residue residue(const Stream& stream, const Limbs& x, Counters* counters) {
  return residue_in(gather(stream, "residue", residue_kernel, counters, x));
}

DigitTally tally(const Stream& stream, const Limbs& text, int base, Counters* counters) {
  const Counters found = gather(stream, "tally", tally_kernel, counters, text, base);
  DigitTally result{residue_in(found)};
  std::copy_n(found.digits, result.counts.size(), result.counts.begin());
  return result;
}

}  // namespace pidigits::cuda
