#include "series/splitting.hpp"

#include <cmath>
#include <optional>

namespace pidigits {
namespace {

// Below this, cutting a tree to the precision saves less than its additional launches cost.
constexpr u64 kLeastCutLimbs = u64{1} << 18;

// Q keeps so many limbs beyond the precision: a product's carry limbs, one for a top limb that is nearly
// empty, and two for the sum of all merges' errors, each scaled by a ratio T/Q below 2^32.
constexpr u64 kGuardLimbs = kCarryLimbs + 3;

// The bits by which T can exceed Q, since T/Q is under twice its first term.
double t_excess(const Series& series, u64 last) {
  return std::max(std::log2(series.a(last)) + 1 - bits_per_term(series), 0.0);
}

// As many as fit a leaf. Its size is a power of two, so every level above it nearly fills its transforms.
u64 leaf_terms(const Series& series, u64 last, u64 leaf_limbs = kSeriesLeafLimbs) {
  const double room = static_cast<double>(bits_of(leaf_limbs)) - 2 - t_excess(series, last);
  return 2 * static_cast<u64>(room / log2_q(series, last, last + 1) / 2);
}

// Upper bounds on the limbs of a range's numbers. No earlier range of as many terms needs more.
struct Sizes {
  u64 p, q;  // T has the size of Q

  Sizes(const Series& series, u64 first, u64 last) {
    const auto limbs = [](double bits) { return static_cast<u64>((bits + 1) / kLimbBits) + 1; };
    const double q_bits = log2_q(series, first, last);
    p = limbs(q_bits - bits_per_term(series) * static_cast<double>(last - first));
    q = limbs(q_bits + t_excess(series, last));
  }
};

// P = P1 P2,  Q = Q1 Q2,  T = T1 Q2 + P1 T2, in the order that transforms Q2 and P1 once.
struct Triple {
  Limbs p, q, t;
};

void multiply_out(Calculator& calculator, const Triple& out, const Triple& left, const Triple& right,
                  u64 drop) {
  const auto first = static_cast<i64>(drop);
  calculator.multiply({{out.q, {{left.q, right.q}}, first},
                       {out.t, {{left.t, right.q}, {right.t, left.p}}, first},
                       {out.p, {{right.p, left.p}}, first}});
}

Triple view(const PartialSum& sum) { return {sum.p, sum.q, sum.t}; }

// The limbs that the range's numbers can lose in all.
u64 droppable(const Series& series, u64 first, u64 last, u64 precision) {
  const u64 size = Sizes(series, first, last).q;
  return size - std::min(size, precision + kGuardLimbs);
}

// Room for the sums of `count` adjacent ranges of `terms` terms, which end at `last`.
PartialSum allocate_level(Calculator& calculator, const Series& series, u64 first, u64 last, u64 terms) {
  const Sizes sizes(series, last - std::min(last - first, terms), last);
  const u64 count = ceil_div(last - first, terms);
  return {first, last, calculator.allocate(sizes.p, count), calculator.allocate(sizes.q, count),
          calculator.allocate(sizes.q, count)};
}

PartialSum allocate_dropping(Calculator& calculator, const Series& series, u64 first, u64 last, u64 dropped) {
  const Sizes sizes(series, first, last);
  return {first,
          last,
          calculator.allocate(sizes.p - std::min(sizes.p, dropped)),
          calculator.allocate(sizes.q - dropped),
          calculator.allocate(sizes.q - dropped),
          dropped};
}

// Takes the last range out of a level.
PartialSum detach_last(Calculator& calculator, const Series& series, PartialSum& level, u64 terms) {
  const u64 index = level.q.count - 1;
  PartialSum sum = allocate_level(calculator, series, level.first + index * terms, level.last, terms);
  for (const auto number : {&PartialSum::p, &PartialSum::q, &PartialSum::t}) {
    calculator.combine({sum.*number, {(level.*number).items(index, 1)}});
    (level.*number).keep((level.*number).items(0, index));
  }
  level.last = sum.first;
  return sum;
}

// A range without a partner joins the tail, which is merged last.
PartialSum sum_by_levels(Calculator& calculator, const Series& series, u64 first, u64 last) {
  u64 terms = leaf_terms(series, last, calculator.settings().traits.leaf_limbs);
  PartialSum level = allocate_level(calculator, series, first, last, terms);
  calculator.backend().sum_leaves({series, first, last, terms, level.p, level.q, level.t});
  std::optional<PartialSum> tail;
  for (; level.q.count > 1; terms *= 2) {
    if (level.q.count % 2 != 0) {
      PartialSum odd = detach_last(calculator, series, level, terms);
      tail = tail ? merge(calculator, series, odd, *tail) : std::move(odd);
    }
    PartialSum above = allocate_level(calculator, series, first, level.last, 2 * terms);
    multiply_out(calculator, view(above), {level.p.evens(), level.q.evens(), level.t.evens()},
                 {level.p.odds(), level.q.odds(), level.t.odds()}, 0);
    level = std::move(above);
  }
  return tail ? merge(calculator, series, level, *tail) : std::move(level);
}

}  // namespace

double bits_per_term(const Series& series) {
  return std::log2(static_cast<double>(series.scale) /
                   static_cast<double>(series.p[0].slope * series.p[1].slope * series.p[2].slope));
}

double log2_q(const Series& series, u64 first, u64 last) {
  int sign = 0;  // lgamma itself would write to a global
  const double log_product =
      lgamma_r(static_cast<double>(last), &sign) - lgamma_r(static_cast<double>(first), &sign);
  return static_cast<double>(last - first) * std::log2(series.scale) + 3 * log_product / std::log(2);
}

u64 terms_for(const Series& series, u64 precision) {
  return static_cast<u64>(static_cast<double>(bits_of(precision + 1)) / bits_per_term(series)) + 2;
}

// Near the middle, after 2, 3 or 4 times a power of two of leaves: such a part has a short tail or none.
u64 split_point(const Series& series, u64 first, u64 last) {
  const u64 half = (last - first) / 2;
  const u64 terms = leaf_terms(series, first + half);
  if (half < 2 * terms) return first + round_up(half, 2);
  const u64 unit = std::bit_floor(half / terms) / 2;
  const u64 leaves = (half / terms + unit / 2) / unit * unit;
  return first + leaves * std::min(terms, leaf_terms(series, first + leaves * terms));
}

// Those terms enter the sum scaled by P/Q of the terms before them.
u64 precision_after(const Series& series, u64 first, u64 middle, u64 precision) {
  const double bits = static_cast<double>(middle - first) * bits_per_term(series);
  return precision - std::min(precision, static_cast<u64>(bits / kLimbBits));
}

PartialSum allocate_sum(Calculator& calculator, const Series& series, u64 first, u64 last, u64 precision) {
  return allocate_dropping(calculator, series, first, last, droppable(series, first, last, precision));
}

PartialSum merge(Calculator& calculator, const Series& series, const PartialSum& left,
                 const PartialSum& right, u64 precision) {
  const u64 already = left.dropped + right.dropped;
  const u64 dropped = std::max(already, droppable(series, left.first, right.last, precision));
  PartialSum sum = allocate_dropping(calculator, series, left.first, right.last, dropped);
  multiply_out(calculator, view(sum), view(left), view(right), dropped - already);
  return sum;
}

PartialSum sum_terms(Calculator& calculator, const Series& series, u64 first, u64 last, u64 precision) {
  const u64 size = Sizes(series, first, last).q;
  const u64 drop = droppable(series, first, last, precision);
  if (size <= std::max(calculator.batch_limit(), kSeriesLeafLimbs) &&
      (drop < size / 2 || size < kLeastCutLimbs)) {
    PartialSum sum = sum_by_levels(calculator, series, first, last);
    sum.dropped = drop;
    for (Buffer* number : {&sum.p, &sum.q, &sum.t}) number->keep(number->from(drop));
    return sum;
  }
  const u64 middle = split_point(series, first, last);
  const PartialSum left = sum_terms(calculator, series, first, middle, precision);
  const PartialSum right =
      sum_terms(calculator, series, middle, last, precision_after(series, first, middle, precision));
  return merge(calculator, series, left, right, precision);
}

}  // namespace pidigits
