// The operations on limbs that need no transform, on the CPU's cores.
#pragma once

#include <array>

#include "kernels/limbs/digit_leaf.hpp"
#include "kernels/limbs/limb_divisor.hpp"
#include "platform/parallel.hpp"

namespace pidigits::cpu {

void combine(int threads, const Combination& sum);
void combine_bits(int threads, const BitOperation& operation);
void divide_by_limb(const LimbDivision& division);
void write_digits(int threads, const Limbs& text, const Limbs& fractions, int base);

u64 bit_length(const Limbs& x);
Residue residue(int threads, const Limbs& x);
DigitTally tally(int threads, const Limbs& text, int base);

// Scratch of different threads keeps to different cache lines.
inline constexpr u64 kCacheLineLimbs = 8;

// A task has at least so many simple steps, such as a limb of a sum, so that handing it out costs little.
inline constexpr u64 kTaskSteps = 1 << 14;

// Calls body(item, worker) for items that take `steps` each, as parallel_for does.
template <class Body>
void for_each_item(int threads, u64 count, u64 steps, const Body& body) {
  const u64 per_task = ceil_div(kTaskSteps, std::max<u64>(steps, 1));
  parallel_for(threads, ceil_div(count, per_task), [&](u64 task, int worker) {
    for (u64 item = task * per_task; item < std::min(count, (task + 1) * per_task); ++item)
      body(item, worker);
  });
}

// Limbs [0, size) of one number, cut into stretches that threads work on side by side.
class Stretches {
 public:
  static constexpr u64 kMaxCount = 256;

  Stretches(int threads, u64 size)
      : size_(size), length_(std::max(kMinLimbs, ceil_div(size, wanted(threads, size)))) {}

  u64 count() const { return ceil_div(size_, length_); }
  u64 start(u64 stretch) const { return std::min(size_, stretch * length_); }
  u64 length(u64 stretch) const { return start(stretch + 1) - start(stretch); }

 private:
  static constexpr u64 kMinLimbs = kTaskSteps / 8;
  static constexpr u64 kMaxLimbs = 1 << 30;  // which GMP can count on any system

  // Each thread gets equally many, and several, so that one that is held up delays little.
  static u64 wanted(u64 threads, u64 size) {
    return threads <= 1 ? std::min(1 + size / kMaxLimbs, kMaxCount)
                        : std::min(threads * std::clamp<u64>(size / (threads * kTaskSteps), 1, 8), kMaxCount);
  }

  u64 size_, length_;
};

// Adds to `out`, modulo B^size.
void add_carry(u64* out, u64 size, u128 carry);

// Fills `out` in stretches: fill(start, length) writes one as if no carry came into it, and returns the carry
// that leaves it. Those are added afterwards. A carry that ripples leaves zeros, where the next one stops, so
// the work stays linear.
template <class Fill>
void fill_with_carries(int threads, u64* out, u64 size, const Fill& fill) {
  const Stretches stretches(threads, size);
  if (stretches.count() == 1) return void(fill(0, size));
  std::array<u128, Stretches::kMaxCount> carries;
  parallel_for(threads, stretches.count(),
               [&](u64 i, int /*worker*/) { carries[i] = fill(stretches.start(i), stretches.length(i)); });
  for (u64 i = 1; i < stretches.count(); ++i) {
    add_carry(out + stretches.start(i), size - stretches.start(i), carries[i - 1]);
  }
}

}  // namespace pidigits::cpu
