#include "kernels/fft/kernels.hpp"
#include "kernels/limbs/segment.cuh"

namespace pidigits::fft {
namespace {

__device__ double2 operator*(double2 x, double2 y) { return {x.x * y.x - x.y * y.y, x.x * y.y + x.y * y.x}; }

// exp(i pi j / 2n)
__device__ double2 weight(u64 point, const Shape& shape) {
  double2 w;
  sincospi(static_cast<double>(point) / static_cast<double>(2 * shape.points), &w.y, &w.x);
  return w;
}

__global__ void pack_kernel(Shape shape, Limbs x, Spectra out) {
  const u64 item = cuda::thread_index() / shape.points;
  const u64 point = cuda::thread_index() % shape.points;
  if (item >= out.count) return;
  const double2 words{static_cast<double>(balanced_word(x, item, point, shape.bits)),
                      static_cast<double>(balanced_word(x, item, point + shape.points, shape.bits))};
  out.points[cuda::thread_index()] = words * weight(point, shape);
}

__global__ void multiply_points_kernel(Shape shape, const __grid_constant__ PointWork work) {
  const u64 index = cuda::thread_index();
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

__global__ void unpack_kernel(Shape shape, Spectra spectra, Window window, int* doubtful) {
  const double scale = 1 / static_cast<double>(shape.points);
  cuda::store_columns(window, [&](u64 item, u64 place) {
    return gather_words(place, shape, [&](u64 index) {
      const u64 point = index < shape.points ? index : index - shape.points;
      const double2 w = weight(point, shape);
      const double2 words = spectra.points[item * shape.points + point] * double2{w.x, -w.y};
      const double word = (index < shape.points ? words.x : words.y) * scale;
      if (!(fabs(word - rint(word)) <= kMaxRoundOff && fabs(word) < kLargestWord)) *doubtful = 1;
      return static_cast<i64>(rint(word));
    });
  });
}

}  // namespace

void pack(const cuda::Stream& stream, const Shape& shape, const Limbs& x, const Spectra& out) {
  cuda::launch(stream, "fft_pack", pack_kernel, cuda::threads(out.count * shape.points), shape, x, out);
}

void multiply_points(const cuda::Stream& stream, const Shape& shape, const PointWork& work) {
  cuda::launch(stream, "fft_multiply", multiply_points_kernel, cuda::threads(work.count * shape.points),
               shape, work);
}

void unpack(const cuda::Stream& stream, const Shape& shape, const Spectra& spectra, const Window& window,
            int* doubtful) {
  cuda::launch(stream, "fft_unpack", unpack_kernel, cuda::segment_grid(window), shape, spectra, window,
               doubtful);
}

}  // namespace pidigits::fft
