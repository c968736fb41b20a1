// Binary splitting for sums that splitting.hpp cannot take: their terms may be as long as the result, and
// their ranges may merge by any rule. A rule is a class with
//   kNumbers                   how many numbers a range has
//   constants                  the ExactNumbers that its leaves use
//   leaf(constants, k)         the numbers of leaf k, counted from 0
//   merge(left, right)         those of two neighbouring ranges together
//   settled(reals)             those of a range, as they are to be merged
//   leaf_bits(k)               about the length of the longest number of leaf k
//   sizes_of(first, end)       the limbs that matter of each number of that range of leaves
// `leaf` and `merge` are templates over the kind of number: see exact_batch.hpp.
//
// A range of up to four times the limbs that matter is summed exactly, a level of its tree at a time, and
// compared with the residues of its leaves. Longer ranges merge as reals, which check themselves.
#pragma once

#include <array>
#include <bit>

#include "series/exact_batch.hpp"
#include "series/sum.hpp"

namespace pidigits {

// At least so many, in a number that makes few batches.
inline u64 round_leaves(u64 count) { return round_up(count, ceil_div(std::bit_floor(count), 16)); }

template <class Rule>
class LongTermSplitter {
 public:
  using Reals = std::array<Real, Rule::kNumbers>;

  LongTermSplitter(Calculator& calculator, const Rule& rule) : calculator_(calculator), rule_(rule) {}

  Reals sum(u64 first, u64 count) const {
    if (count == 1 || (std::has_single_bit(count) && is_one_batch(first, count)))
      return rule_.settled(sum_batch(first, count));
    const u64 half = std::bit_floor(count - 1);
    const auto left = sized_sum(first, half);
    return rule_.settled(
        each(rule_.merge(left, sized_sum(first + half, count - half)), std::mem_fn(&SizedReal::value)));
  }

 private:
  template <class Number, std::size_t kCount, class Function>
  static auto each(const std::array<Number, kCount>& numbers, const Function& function) {
    return std::apply([&](const auto&... x) { return std::array{function(x)...}; }, numbers);
  }

  std::array<SizedReal, Rule::kNumbers> sized_sum(u64 first, u64 count) const {
    const auto sizes = rule_.sizes_of(first, first + count);
    auto size = sizes.begin();
    return each(sum(first, count), [&](const Real& x) { return SizedReal{{calculator_, *size++}, x}; });
  }

  // The last number is the sum itself. Short batches would cost more in calls than they save.
  bool is_one_batch(u64 first, u64 count) const {
    constexpr u64 kShortBatch = 4096;
    const u64 wanted =
        std::max({4 * rule_.sizes_of(first, first).back(), rule_.sizes_of(0, 0).back(), kShortBatch});
    const double limbs = static_cast<double>(count) * (1 + rule_.leaf_bits(first + count) / kLimbBits);
    return limbs <= static_cast<double>(std::min(wanted, calculator_.memory().batch_limit()));
  }

  Reals sum_batch(u64 first, u64 count) const {
    auto level = rule_.leaf(each(rule_.constants, [](const ExactNumber& x) { return x.value; }),
                            ExactBatch::counting(calculator_, first, count));
    for (u64 ranges = count; ranges > 1; ranges /= 2)
      level = rule_.merge(each(level, std::mem_fn(&ExactBatch::evens)),
                          each(level, std::mem_fn(&ExactBatch::odds)));

    const Checker checker(calculator_);
    const bool checks = checker.enabled() && !calculator_.is_dry_run();
    std::array<Residue, Rule::kNumbers> residues{};
    if (checks) checker.timed([&] { residues = residues_of(first, count); });
    const auto sizes = rule_.sizes_of(first, first + count);
    Reals result;
    for (std::size_t i = 0; i < result.size(); ++i) {
      const Sealed sealed{level[i].limbs, residues[i] * residue_of_two_to(-level[i].exponent)};
      result[i] = RealArithmetic(calculator_, sizes[i]).from_limbs(sealed, level[i].exponent);
      // A factor that the prime divides hides the faults of the others.
      if (checks && residues[i] == Residue(0) && result[i].leading != 0)
        throw InconclusiveError("residues cannot check this series");
    }
    checker.require(true, kSeriesCheck);  // from_limbs has compared them
    return result;
  }

  std::array<Residue, Rule::kNumbers> residues_of(u64 first, u64 count) const {
    const auto constants = each(rule_.constants, [](const ExactNumber& x) { return x.residue; });
    auto sum = rule_.leaf(constants, Residue(first));
    for (u64 k = first + 1; k < first + count; ++k) sum = rule_.merge(sum, rule_.leaf(constants, Residue(k)));
    return sum;
  }

  Calculator& calculator_;
  const Rule& rule_;
};

}  // namespace pidigits
