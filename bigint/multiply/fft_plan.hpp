// How the floating-point multiplier lays out a group of products.
#pragma once

#include <functional>
#include <optional>

#include "bigint/multiply/schedule.hpp"
#include "kernels/fft/words.hpp"

namespace pidigits {

inline constexpr int kMinWordBits = 6;
// Each retry takes so many bits off the words, and so divides the round-off by 64.
inline constexpr int kRetryBits = 3;

// The largest round-off to expect from `terms` products of random balanced words.
double expected_round_off(const fft::Shape& shape, int terms);

struct FftPlan {
  explicit FftPlan(std::span<const Product> products, int retries = 0);

  // In limbs: one slot's spectra, and all of them with the work area.
  u64 slot_size(std::size_t slot) const;
  u64 size() const;

  Schedule schedule;
  fft::Shape shape{};
  u64 work_area = 0;
  bool possible = false;
};

// In limbs, with room for one retry, or none for products that no transform holds.
// `work_bytes` says what cuFFT wants for one transform of so many points.
std::optional<u64> fft_spectra_size(std::span<const Product> products,
                                    const std::function<u64(u64 points)>& work_bytes);

}  // namespace pidigits
