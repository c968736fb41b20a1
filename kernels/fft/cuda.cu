// The kernels around cuFFT, which only CUDA has.
#include "kernels/fft/kernels.hpp"
#include "kernels/limbs/segment.h"
#include "kernels/runtime/cuda_kernels.hpp"

namespace pidigits::fft {
namespace {

__device__ double2 operator*(double2 x, double2 y) { return {x.x * y.x - x.y * y.y, x.x * y.y + x.y * y.x}; }

// exp(i pi j / 2n)
__device__ double2 weight(u64 point, const Shape& shape) {
  double2 w;
  sincospi(static_cast<double>(point) / static_cast<double>(2 * shape.points), &w.y, &w.x);
  return w;
}

KERNEL(kBlock)
pack_kernel(u32 first_block, Shape shape, LIMBS(x), Spectra out) {
  LOCATE_LIMBS(x);
  const u64 index = thread_index(first_block);
  const u64 item = index / shape.points;
  const u64 point = index % shape.points;
  if (item >= out.count) return;
  const double2 words{static_cast<double>(balanced_word(x, item, point, shape.bits)),
                      static_cast<double>(balanced_word(x, item, point + shape.points, shape.bits))};
  out.points[index] = words * weight(point, shape);
}

KERNEL(kBlock)
multiply_points_kernel(u32 first_block, Shape shape, INDEXED(PointWork, work)) {
  const u64 index = thread_index(first_block);
  if (index >= work.count * shape.points) return;
  double2 held{};
  double2 sum{};
  for (int i = 0; i < work.step_count; ++i) {
    const Step& step = work.steps[i];
    const Spectra& slot = work.slots[step.operand];
    const double2 value = slot.points[slot.count == work.count ? index : index % shape.points];
    if (step.hold) held = value;
    if (step.multiply) {
      const double2 product = held * value;
      sum = {sum.x + product.x, sum.y + product.y};
    }
    if (step.result >= 0) {
      work.slots[step.result].points[index] = sum;
      sum = {};
    }
  }
}

KERNEL(kBlock)
unpack_kernel(u32 first_block, Shape shape, Spectra spectra, WINDOW(window), int* doubtful) {
  LOCATE_WINDOW(window);
  const double scale = 1 / static_cast<double>(shape.points);
  const SegmentWriter writer = long_segment_writer(window, warp_index(first_block));
  const auto word_at = [&](u64 index) {
    const u64 point = index < shape.points ? index : index - shape.points;
    const double2 w = weight(point, shape);
    const double2 words = spectra.points[writer.item * shape.points + point] * double2{w.x, -w.y};
    const double word = (index < shape.points ? words.x : words.y) * scale;
    if (!(fabs(word - rint(word)) <= kMaxRoundOff && fabs(word) < kLargestWord)) *doubtful = 1;
    return static_cast<i64>(rint(word));
  };
  Column columns[kLongSegmentGroups] = {};
  UNROLL
  for (int group = 0; group < kLongSegmentGroups; ++group) {
    if (wants(writer, lane_place(group)))
      columns[group] = gather_words(writer.origin + lane_place(group), shape, word_at);
  }
  store_long_segment(writer, columns, nullptr);
}

}  // namespace
}  // namespace pidigits::fft

void pidigits::cuda::add_fft_kernels(KernelTable& table) {
  table.add("fft_pack", fft::pack_kernel);
  table.add("fft_multiply", fft::multiply_points_kernel);
  table.add("fft_unpack", fft::unpack_kernel);
}
