#include "bigint/multiply/fft_plan.hpp"

#include <bit>
#include <cmath>

#include "kernels/limbs/gpu.hpp"

namespace pidigits {
namespace {

constexpr u64 kMaxPoints = u64{1} << 30;
constexpr int kMaxWordBits = 22;
constexpr double kTargetRoundOff = fft::kMaxRoundOff / 2;

// 4, 5 or 6 times a power of two. cuFFT compiles each short length on its first use on a machine, which takes
// up to 0.6 s, so of those there are only the powers of two.
u64 next_length(u64 points) {
  const u64 power = std::bit_floor(points);
  return points < (1 << 15) || points >= power / 2 * 3 ? 2 * power : points + power / 4;
}

u64 words_needed(std::span<const Product> products, int bits) {
  u64 words = 0;
  for (const Product& product : products) {
    for (const auto& [x, y] : product.terms) {
      words = std::max(words, fft::word_count(x.size, bits) + fft::word_count(y.size, bits) - 1);
    }
  }
  return words;
}

}  // namespace

// A word of the product has a size near 4^bits sqrt(n) / 12, and each of log n stages rounds it. The constant
// is fitted to cuFFT on an H100, from 2^20 to 2^30 points, with a third added for the weights.
double expected_round_off(const fft::Shape& shape, int terms) {
  const auto points = static_cast<double>(shape.points);
  return 2.3e-17 * std::ldexp(std::sqrt(points * terms), 2 * shape.bits) * std::log2(points);
}

FftPlan::FftPlan(std::span<const Product> products, int retries) : schedule(products) {
  const int terms =
      std::ranges::any_of(products, [](const Product& sum) { return sum.terms[1].size() != 0; }) ? 2 : 1;
  for (u64 points = 256; points <= kMaxPoints && !possible; points = next_length(points)) {
    shape = {points, kMaxWordBits};
    while (expected_round_off(shape, terms) > kTargetRoundOff) --shape.bits;
    shape.bits -= retries * kRetryBits;
    possible = shape.bits >= kMinWordBits && words_needed(products, shape.bits) <= 2 * points;
  }
  // After the transforms, the work area holds a product up to the end of its window, and its carries.
  for (const Product& product : products) {
    const Limbs low{nullptr, product.first + product.out.size, product.out.count};
    work_area =
        std::max({work_area, 2 * shape.points * low.count, low.size * low.count + carry_scratch(low)});
  }
}

u64 FftPlan::slot_size(std::size_t slot) const { return 2 * shape.points * schedule.slots[slot]; }

u64 FftPlan::size() const {
  u64 total = work_area;
  for (std::size_t slot = 0; slot < schedule.slots.size(); ++slot) total += slot_size(slot);
  return total;
}

std::optional<u64> fft_spectra_size(std::span<const Product> products,
                                    const std::function<u64(u64 points)>& work_bytes) {
  u64 size = 0;
  for (const int retries : {0, 1}) {
    FftPlan plan(products, retries);
    if (!plan.possible) return std::nullopt;
    plan.work_area = std::max(plan.work_area, ceil_div(work_bytes(plan.shape.points), sizeof(u64)));
    size = std::max(size, plan.size());
  }
  return size;
}

}  // namespace pidigits
