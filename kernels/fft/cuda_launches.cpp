#include "kernels/fft/kernels.hpp"
#include "kernels/limbs/gpu.hpp"
#include "kernels/runtime/launch.hpp"

namespace pidigits::fft {
namespace {

constexpr const char* kFile = "kernels/fft/cuda.cu";

}  // namespace

void pack(gpu::Queue& queue, const Shape& shape, const Limbs& x, const Spectra& out) {
  gpu::launch(queue, {"fft_pack", kFile}, gpu::threads(out.count * shape.points, 20), shape, x, out);
}

void multiply_points(gpu::Queue& queue, const Shape& shape, const PointWork& work) {
  gpu::launch(queue, {"fft_multiply", kFile}, gpu::threads(work.count * shape.points, 10.0 * work.step_count),
              shape, work);
}

void unpack(gpu::Queue& queue, const Shape& shape, const Spectra& spectra, const Window& window,
            int* doubtful) {
  gpu::launch(queue, {"fft_unpack", kFile}, gpu::segment_grid(window, 100), shape, spectra, window, doubtful);
}

}  // namespace pidigits::fft
