#include "series/sizes.hpp"

#include <bit>
#include <cmath>

#include "platform/error.hpp"

namespace pidigits {
namespace {

struct Sample {
  u64 k;
  double value;
};

// A convex or concave function's sum from a.k to b.k lies between the trapezoid rule and the midpoint rule.
// Where they differ by more than `gap`, each half is bounded by itself.
LogBounds sum_of_logarithms(const PackedPolynomial& f, Sample a, Sample b, double gap) {
  const auto count = static_cast<double>(b.k - a.k + 1);
  const double trapezoid = count * (a.value + b.value) / 2;
  if (b.k - a.k < 2) return {trapezoid, trapezoid};
  const Sample below{a.k + (b.k - a.k) / 2, log2_at(f, a.k + (b.k - a.k) / 2)};
  const Sample above{below.k + 1, log2_at(f, below.k + 1)};
  const double midpoint = count * ((b.k - a.k) % 2 == 0 ? below.value : (below.value + above.value) / 2);
  if (std::abs(midpoint - trapezoid) <= gap)
    return {std::min(midpoint, trapezoid), std::max(midpoint, trapezoid)};
  const LogBounds left = sum_of_logarithms(f, a, below, gap);
  const LogBounds right = sum_of_logarithms(f, above, b, gap);
  return {left.lower + right.lower, left.upper + right.upper};
}

LogBounds log2_product(const PackedPolynomial& f, u64 first, u64 last, double tolerance) {
  if (first == last) return {};
  constexpr double kRoundOff = 1e-11;  // of a term's logarithm, with its share of the sum's
  constexpr double kUsualPieces = 32;
  const auto count = static_cast<double>(last - first);
  const LogBounds sum = sum_of_logarithms(f, {first, log2_at(f, first)}, {last - 1, log2_at(f, last - 1)},
                                          std::max(tolerance * count / kUsualPieces, 0.25));
  return {sum.lower - kRoundOff * count, sum.upper + kRoundOff * count};
}

double log2_max(const PackedPolynomial& f, u64 first, u64 last) {
  return std::max(log2_at(f, first), log2_at(f, last - 1));
}

double log2_max_p(const Segment& segment, u64 last) {
  return log2_up_to(segment.terms.p, std::log2(static_cast<double>(last - 1)));
}

// Each of T's summands is a value of p, times q or r at all the other terms. So T is at most the product of
// the larger of those two, times this factor.
double log2_t_excess(const Segment& segment, u64 terms, double log2_p, double log2_min_factor) {
  return std::max(std::log2(static_cast<double>(terms)) + log2_p - log2_min_factor, 0.0) +
         (segment.terms.harmonic ? kHarmonicBits : 0);
}

const PackedPolynomial& larger_factor(const Segment& segment) {
  return segment.growing ? segment.terms.r : segment.terms.q;
}

u64 limbs_holding(double bits) { return static_cast<u64>(std::max(bits + 1, 0.0) / kLimbBits) + 1; }

// Not negative, whatever the sign of the two's complement number.
double log2_of_limbs(const u64* limbs, int size) {
  const u64 sign = 0 - (limbs[size - 1] >> (kLimbBits - 1));
  while (size > 1 && limbs[size - 1] == sign) --size;
  const double below = size > 1 ? static_cast<double>(limbs[size - 2] ^ sign) * 0x1p-64 : sign != 0;
  const double leading = static_cast<double>(limbs[size - 1] ^ sign) + below;
  return std::max(std::log2(leading) + static_cast<double>(bits_of(size - 1)), 0.0);
}

}  // namespace

// Planning asks for thousands of these. Doubles do where the coefficients are short and hardly cancel.
double log2_at(const PackedPolynomial& f, u64 k) {
  double sum = 0, absolute_sum = 0;
  for (int power = f.degree; power >= 0 && f.width == 1; --power) {
    const auto coefficient = static_cast<double>(static_cast<i64>(f.limbs[power]));
    sum = sum * static_cast<double>(k) + coefficient;
    absolute_sum = absolute_sum * static_cast<double>(k) + std::abs(coefficient);
  }
  if (sum > absolute_sum / 64) return std::max(std::log2(sum), 0.0);
  u64 value[kMaxPolynomialLimbs + kMaxDegree + 1];
  const int size = f.width + f.degree * static_cast<int>(std::bit_width(k)) / kLimbBits + 1 + (f.degree != 0);
  evaluate_polynomial(&f, value, size, k, 0);
  return log2_of_limbs(value, size);
}

// The sum of |coefficient| k^power, with its largest summand taken out.
double log2_up_to(const PackedPolynomial& f, double log2_k) {
  std::array<double, kMaxDegree + 1> summands{};
  for (int power = 0; power <= f.degree; ++power)
    summands[power] =
        log2_of_limbs(f.limbs + static_cast<std::ptrdiff_t>(power) * f.width, f.width) + power * log2_k;
  const double largest = std::ranges::max(summands);
  double sum = 0;
  for (int power = 0; power <= f.degree; ++power) sum += std::exp2(summands[power] - largest);
  return largest + std::log2(sum) + 1e-6;
}

LogBounds log2_q(const Segment& segment, u64 first, u64 last) {
  return log2_product(segment.terms.q, first, last, segment.tolerance);
}

LogBounds log2_ratio(const Segment& segment, u64 first, u64 last) {
  const LogBounds q = log2_q(segment, first, last);
  const LogBounds r = log2_product(segment.terms.r, first, last, segment.tolerance);
  const LogBounds ratio{r.lower - q.upper, r.upper - q.lower};
  return segment.growing ? LogBounds{std::max(ratio.lower, 0.0), ratio.upper}
                         : LogBounds{ratio.lower, std::min(ratio.upper, 0.0)};
}

Sizes::Sizes(const Segment& segment, u64 first, u64 last, double cancelled) {
  const LogBounds q_bits = log2_q(segment, first, last);
  const double r_bits = log2_product(segment.terms.r, first, last, segment.tolerance).upper;
  const PackedPolynomial& larger = larger_factor(segment);
  const double excess = log2_t_excess(segment, last - first, log2_max_p(segment, last),
                                      std::min(log2_at(larger, first), log2_at(larger, last - 1)));
  r = limbs_holding(r_bits - cancelled);
  q = limbs_holding((segment.growing ? r_bits : q_bits.upper) + excess - cancelled);
  min_q = limbs_holding(q_bits.lower - cancelled - 2);
}

// The longest numbers are at one end, since q and r are monotonic. But p is longest at the last term, even
// where the other two fall.
Sizes Sizes::of_level(const Segment& segment, u64 first, u64 last, u64 terms, double cancelled) {
  Sizes sizes(segment, last - terms, last, cancelled);
  if (segment.lengthening) return sizes;
  const Sizes earliest(segment, first, first + terms, cancelled);
  const double longer_p = log2_max_p(segment, last) - log2_max_p(segment, first + terms);
  sizes.r = std::max(sizes.r, earliest.r);
  sizes.q = std::max(sizes.q, earliest.q + static_cast<u64>(std::ceil(longer_p / kLimbBits)));
  sizes.min_q = std::min(sizes.min_q, earliest.min_q);
  return sizes;
}

u64 Sizes::droppable(u64 precision) const {
  // Q keeps so many limbs beyond the precision: a product's carry limbs, one for a top limb that is nearly
  // empty, and two for the sum of all merges' errors.
  constexpr u64 kGuardLimbs = kCarryLimbs + 3;
  return min_q - std::min(min_q, precision + kGuardLimbs);
}

ValueWidths value_widths(const Segment& segment, u64 first, u64 last) {
  const double wide = std::max(log2_max_p(segment, last), log2_max(segment.terms.q, first, last));
  const ValueWidths widths{static_cast<int>(limbs_holding(wide + 0.01)),
                           static_cast<int>(limbs_holding(log2_max(segment.terms.r, first, last) + 0.01))};
  if (std::max(widths.wide, widths.narrow) > kMaxValueLimbs)
    throw InputError("the series' polynomials have values of over 2,750 bits");
  return widths;
}

// T's bound has one term's worth of p in place of the larger factor.
u64 terms_that_fit(const Segment& segment, u64 first, u64 last) {
  const double factor = std::max(log2_max(larger_factor(segment), first, last), 1.0);
  const auto room = static_cast<double>(bits_of(kSeriesLeafLimbs)) - 3;
  const double excess =
      log2_t_excess(segment, static_cast<u64>(room / factor), log2_max_p(segment, last), factor);
  return 2 * static_cast<u64>(std::max((room - excess) / factor / 2, 1.0));
}

// Those terms enter the sum scaled by R/Q of the terms before them.
u64 precision_after(const Segment& segment, u64 first, u64 middle, u64 precision) {
  const double bits = std::max(-log2_ratio(segment, first, middle).upper, 0.0);
  return precision - std::min(precision, static_cast<u64>(bits / kLimbBits));
}

}  // namespace pidigits
