// Factors that every range of terms of one length has, wherever it lies, so that a whole level of the tree
// can divide them out without a sieve over its terms.
//
// A linear factor whose slope is prime to l holds l, over m consecutive terms, at least as often as m! does.
// So R and Q of any m terms are both divisible by
//   F(m) = the product over odd primes l of l^(c(l) v(l, m!)),
// where c(l) counts such factors in r or in q, whichever has fewer. In a merge,
//   R = R1 R2,   Q = Q1 Q2,   T = T1 Q2 + R1 T2,
// every product has R1 or Q2 in it, so dividing those two by a common factor divides all three results. If
// the ranges have already lost D(m), they can still lose F(m) / D(m), and then D(2m) = D(m) F(m). That
// divides F(m)^2, which divides F(2m), so the next level can do the same.
#pragma once

#include <bitset>
#include <future>

#include "bigint/calculator.hpp"
#include "series/segment.hpp"

namespace pidigits {

// Of the Q of a tree that is summed level by level.
struct BatchLimits {
  u64 max_limbs;
  u64 min_cut_limbs;  // below this, cutting it to the precision saves less than the further calls cost

  static BatchLimits of(const Calculator& calculator) {
    return {calculator.batch_limit(), calculator.settings().traits.max_batch_limbs / 4};
  }
};

// A range at level j has leaf_terms 2^j terms.
struct Levels {
  static constexpr int kMaxLevels = 32;

  u64 leaf_terms = 2;                // even, so that no merge needs a subtraction
  std::bitset<kMaxLevels> dividing;  // those whose ranges are divided by F / D as they are merged
  BatchLimits batch{};

  u64 terms(int level) const { return leaf_terms << level; }
};

// log2 F(terms).
double log2_common_factor(const Segment& segment, u64 terms);

// So many low limbs of Q are zero, for any range of that length.
u64 zero_limbs_of_q(const Segment& segment, u64 terms);

// F / D for a dividing level, which is odd and has at most `bits` bits. The host lists its prime factors, and
// the device multiplies them out.
class LevelDivisor {
 public:
  // For a GPU the listing starts at once, on a thread of its own.
  LevelDivisor(Calculator& calculator, const Segment& segment, const Levels& levels, int level, double bits);

  // Call it once.
  Buffer multiply_out(Calculator& calculator);

 private:
  double bits_;
  std::future<std::vector<u64>> chunks_;
};

}  // namespace pidigits
