#include "series/splitting.hpp"

#include <cmath>

#include "bigint/integer/natural.hpp"

namespace pidigits {
namespace {

// In a tree under this share of a full batch, cutting to the precision saves less than its further calls
// cost.
constexpr u64 kLeastCutDivisor = 16;

// Q keeps so many limbs beyond the precision: a product's carry limbs, one for a top limb that is nearly
// empty, and two for the sum of all merges' errors, each scaled by a ratio T/Q below 2^32.
constexpr u64 kGuardLimbs = kCarryLimbs + 3;

constexpr std::array kNumbers{&PartialSum::p, &PartialSum::q, &PartialSum::t};

struct Triple {
  Limbs p, q, t;
};

// P = P1 P2,  Q = Q1 Q2,  T = T1 Q2 + P1 T2, in the order that transforms Q2 and P1 once.
void multiply_out(Calculator& calculator, const PartialSum& out, const Triple& left, const Triple& right,
                  u64 drop) {
  const auto first = static_cast<i64>(drop);
  calculator.multiply({{out.q, {{left.q, right.q}}, first},
                       {out.t, {{left.t, right.q}, {right.t, left.p}}, first},
                       {out.p, {{right.p, left.p}}, first}});
}

// The limbs that numbers of these sizes can lose in all.
u64 droppable(const Sizes& sizes, u64 precision) {
  return sizes.q - std::min(sizes.q, precision + kGuardLimbs);
}

// Room for the sums of adjacent ranges of `terms` terms, which end at `last`.
PartialSum allocate_level(Calculator& calculator, const Series& series, u64 first, u64 last, u64 terms,
                          double cancelled) {
  const Sizes sizes(series, last - terms, last, cancelled);
  const u64 count = (last - first) / terms;
  return {first,
          last,
          calculator.allocate(sizes.p, count),
          calculator.allocate(sizes.q, count),
          calculator.allocate(sizes.q, count),
          0,
          cancelled};
}

// Room for a sum that has lost at least `dropped` limbs, and all that the precision does not need.
PartialSum allocate_cut(Calculator& calculator, const Series& series, u64 first, u64 last, u64 precision,
                        u64 dropped, double cancelled) {
  const Sizes sizes(series, first, last, cancelled);
  dropped = std::max(dropped, droppable(sizes, precision));
  return {first,
          last,
          calculator.allocate(sizes.p - std::min(sizes.p, dropped)),
          calculator.allocate(sizes.q - dropped),
          calculator.allocate(sizes.q - dropped),
          dropped,
          cancelled};
}

}  // namespace

Splitter::Splitter(Calculator& calculator, const Series& series, u64 last, const Levels& levels)
    : calculator_(calculator), series_(series), levels_(levels) {
  double cancelled = 0;
  for (int level = 0; level < Levels::kMost; cancelled = 2 * cancelled + divisors_[level++].bits) {
    const u64 terms = levels.terms(level);
    if (!levels.dividing[level] || terms >= last) continue;
    auto& [bits, inverse, pending] = divisors_[level];
    bits = log2_common_factor(series, terms) - cancelled;
    const Sizes quotients(series, last - terms, last, cancelled + bits);
    inverse = calculator.allocate(std::max(quotients.p, quotients.q - zero_limbs_of_q(series, terms)) + 1);
    pending.emplace(calculator, series, levels, level, bits + 1);
  }
}

// Near the middle, or sooner where the left part would outgrow the precision: each merge that is cut to the
// precision then has shorter operands. The part has 2, 3 or 4 times a power of two of leaves, and so a short
// tail or none.
u64 Splitter::split_point(u64 first, u64 last, u64 precision) const {
  constexpr double kLeftShare = 0.85;  // of the precision, before common factors are cancelled
  const double within =
      kLeftShare * static_cast<double>(bits_of(precision)) / log2_q(series_, last, last + 1);
  const u64 half = std::clamp(static_cast<u64>(within), ceil_div(last - first, 4), (last - first) / 2);
  const u64 leaves = half / levels_.leaf_terms;
  if (leaves < 2) return first + round_up(half, 2);
  const u64 unit = std::bit_floor(leaves) / 2;
  return first + (leaves + unit / 2) / unit * unit * levels_.leaf_terms;
}

PartialSum Splitter::merge(const PartialSum& left, const PartialSum& right, u64 precision) {
  const u64 already = left.dropped + right.dropped;
  PartialSum sum = allocate_cut(calculator_, series_, left.first, right.last, precision, already,
                                left.cancelled + right.cancelled);
  multiply_out(calculator_, sum, {left.p, left.q, left.t}, {right.p, right.q, right.t},
               sum.dropped - already);
  return sum;
}

PartialSum Splitter::sum_terms(u64 first, u64 last, u64 precision) {
  const Sizes sizes(series_, first, last);
  if (sizes.q <= std::max(calculator_.batch_limit(), kSeriesLeafLimbs) &&
      (droppable(sizes, precision) < sizes.q / 2 ||
       sizes.q < calculator_.settings().traits.most_batch_limbs / kLeastCutDivisor)) {
    PartialSum sum = sum_by_levels(first, last);
    sum.dropped = droppable(Sizes(series_, first, last, sum.cancelled), precision);
    for (const auto number : kNumbers) (sum.*number).keep((sum.*number).from(sum.dropped));
    return sum;
  }
  const u64 middle = split_point(first, last, precision);
  const PartialSum left = sum_terms(first, middle, precision);
  const PartialSum right = sum_terms(middle, last, precision_after(series_, first, middle, precision));
  return merge(left, right, precision);
}

// All ranges of a level have one length, and so the same common factors. The terms that fill no leaf, and
// each range without a partner, join the tail, which is merged last.
PartialSum Splitter::sum_by_levels(u64 first, u64 last) {
  const u64 end = last - (last - first) % levels_.leaf_terms;
  std::optional<PartialSum> tail;
  if (end != last) tail = sum_leaves(end, last, last - end);
  if (tail && end == first) return std::move(*tail);
  PartialSum level = sum_leaves(first, end, levels_.leaf_terms);
  for (int index = 0; level.q.count > 1; ++index) {
    if (level.q.count % 2 != 0) {
      PartialSum odd = detach_last(level, levels_.terms(index));
      tail = tail ? merge(odd, *tail) : std::move(odd);
    }
    level = merge_pairs(level, index);
  }
  return tail ? merge(level, *tail) : std::move(level);
}

PartialSum Splitter::sum_leaves(u64 first, u64 last, u64 terms) {
  PartialSum level = allocate_level(calculator_, series_, first, last, terms, 0);
  calculator_.backend().sum_leaves({series_, first, terms, level.p, level.q, level.t});
  return level;
}

PartialSum Splitter::merge_pairs(const PartialSum& level, int index) {
  const u64 terms = levels_.terms(index);
  Divisor& divisor = divisors_[index];
  if (divisor.pending)
    natural::invert_odd(calculator_, divisor.inverse, divisor.pending->multiply_out(calculator_));
  divisor.pending.reset();
  PartialSum above = allocate_level(calculator_, series_, level.first, level.last, 2 * terms,
                                    2 * level.cancelled + divisor.bits);
  Triple left{level.p.evens(), level.q.evens(), level.t.evens()};
  Triple right{level.p.odds(), level.q.odds(), level.t.odds()};
  Buffer p, q;
  if (levels_.dividing[index]) {
    const Sizes quotients(series_, level.last - terms, level.last, level.cancelled + divisor.bits);
    p = divide(left.p, divisor, quotients.p, 0);
    q = divide(right.q, divisor, quotients.q, zero_limbs_of_q(series_, terms));
    left.p = p;
    right.q = q;
  }
  multiply_out(calculator_, above, left, right, 0);
  return above;
}

// Takes the last range out of a level.
PartialSum Splitter::detach_last(PartialSum& level, u64 terms) {
  const u64 index = level.q.count - 1;
  PartialSum sum =
      allocate_level(calculator_, series_, level.last - terms, level.last, terms, level.cancelled);
  for (const auto number : kNumbers) {
    calculator_.combine({sum.*number, {(level.*number).items(index, 1)}});
    (level.*number).keep((level.*number).items(0, index));
  }
  level.last = sum.first;
  return sum;
}

// An exact quotient is the low end of a product by the divisor's inverse. x begins with so many zero limbs.
Buffer Splitter::divide(const Limbs& x, const Divisor& divisor, u64 size, u64 zeros) {
  Buffer quotient = calculator_.allocate(size, x.count);
  calculator_.zero(quotient.low(zeros));
  calculator_.multiply({{quotient.from(zeros), {{x.from(zeros), divisor.inverse}}}});
  return quotient;
}

PartialSum allocate_standard_sum(Calculator& calculator, const Series& series, u64 first, u64 last,
                                 u64 precision) {
  return allocate_cut(calculator, series, first, last, precision, 0, 0);
}

// The numbers are multiplied by about 2^cancelled, as a short factor and a shift.
PartialSum standard_sum(Calculator& calculator, const Series& series, PartialSum sum, u64 precision) {
  constexpr double kFactorBits = 30;
  PartialSum scaled = allocate_standard_sum(calculator, series, sum.first, sum.last, precision);
  const double shifted_bits = std::max(std::floor(sum.cancelled) - kFactorBits, 0.0);
  const auto factor = static_cast<i64>(std::exp2(sum.cancelled - shifted_bits));
  const i64 shift = static_cast<i64>(shifted_bits) + bits_of(sum.dropped) - bits_of(scaled.dropped);
  for (const auto number : kNumbers) {
    calculator.combine({scaled.*number, {sum.*number, factor, shift}});
    sum.*number = {};
  }
  return scaled;
}

}  // namespace pidigits
