#include "series/tree.hpp"

#include <bit>

#include "series/sizes.hpp"

namespace pidigits {
namespace {

u64 terms_within(const Segment& segment, u64 last, u64 precision) {
  constexpr double kShare = 0.85;  // of the precision, before common factors are cancelled
  return static_cast<u64>(kShare * static_cast<double>(bits_of(precision)) /
                          std::max(log2_at(segment.terms.q, last - 1), 1.0));
}

double cancelled_within(const Segment& segment, const Levels& levels, const DivisorBits& bits, u64 first,
                        u64 last, u64 precision) {
  if (!is_one_batch(segment, levels, first, last, precision)) {
    const u64 middle = split_point(segment, levels, first, last, precision);
    return cancelled_within(segment, levels, bits, first, middle, precision) +
           cancelled_within(segment, levels, bits, middle, last,
                            precision_after(segment, first, middle, precision));
  }
  double cancelled = 0;
  for (u64 level = 0, pairs = (last - first) / levels.leaf_terms / 2; pairs != 0; ++level, pairs /= 2)
    cancelled += static_cast<double>(pairs) * bits[level];
  return cancelled;
}

}  // namespace

bool is_one_batch(const Segment& segment, const Levels& levels, u64 first, u64 last, u64 precision) {
  const Sizes sizes(segment, first, last);
  const u64 limit = levels.batch.max_limbs / (segment.terms.harmonic ? 2 : 1);
  return sizes.q <= std::max(limit, kSeriesLeafLimbs) &&
         (sizes.droppable(precision) < sizes.q / 2 || sizes.q < levels.batch.min_cut_limbs);
}

// Near the middle, or sooner where the left part would outgrow the precision: each merge that is cut to the
// precision then has shorter operands. The part has 2, 3 or 4 times a power of two of leaves, and so a short
// tail or none.
u64 split_point(const Segment& segment, const Levels& levels, u64 first, u64 last, u64 precision) {
  const u64 half =
      std::clamp(terms_within(segment, last, precision), ceil_div(last - first, 4), (last - first) / 2);
  const u64 leaves = half / levels.leaf_terms;
  if (leaves < 2) return first + round_up(half, 2);
  const u64 unit = std::bit_floor(leaves) / 2;
  return first + (leaves + unit / 2) / unit * unit * levels.leaf_terms;
}

bool sums_right_first(const Segment& segment, u64 first, u64 last, u64 precision) {
  return terms_within(segment, last, precision) < last - first;
}

DivisorBits divisor_bits(const Segment& segment, const Levels& levels, u64 terms) {
  DivisorBits bits{};
  double cancelled = 0;
  for (int level = 0; level < Levels::kMaxLevels; cancelled = 2 * cancelled + bits[level++]) {
    if (levels.dividing[level] && levels.terms(level) < terms)
      bits[level] = log2_common_factor(segment, levels.terms(level)) - cancelled;
  }
  return bits;
}

double cancelled_bits(const Segment& segment, const Levels& levels, u64 first, u64 last, u64 precision) {
  return cancelled_within(segment, levels, divisor_bits(segment, levels, last - first), first, last,
                          precision);
}

}  // namespace pidigits
