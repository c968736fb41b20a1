// The primes of the CPU's transform, and the tables that follow from any prime below 2^50.
//
// Limbs are the coefficients of polynomials, which are multiplied modulo primes just below 2^50. A residue is
// an integer held in a double, because vector units multiply doubles faster than integers, and a fused
// multiply-add gives the exact low half of a product (van der Hoeven and Lecerf, "Implementing number
// theoretic transforms").
#pragma once

#include <algorithm>
#include <bit>

#include "platform/portable.hpp"

namespace pidigits::cpu_ntt {

// Every prime is 1 mod 2^36, so it has the roots of unity for that many radix-2 stages.
inline constexpr int kMaxStages = 36;
inline constexpr int kMaxPrimes = 4;
inline constexpr u64 kPrimes[kMaxPrimes] = {(u64{16380} << kMaxStages) + 1, (u64{16378} << kMaxStages) + 1,
                                            (u64{16375} << kMaxStages) + 1, (u64{16357} << kMaxStages) + 1};

// A column sums products of limbs, each below 2^128. Three primes hold so many of them, and four hold 2^71.
inline constexpr u64 kMaxTermsOfThreePrimes = 4'189'441;
// The top digit of a column (see CrtWeights) is taken from -kTopDigitSlack on, and ends as far below its
// prime.
inline constexpr i64 kTopDigitSlack = 16;

// A limb enters a transform divided by 2^kLimbShift, as in Montgomery's method: see FirstStages::point.
inline constexpr int kLimbShift = 24;

// The last stages run with a block in each lane of a vector. A row is a block that is finished while it stays
// in the cache, and a longer block is first split by passes over its columns.
inline constexpr int kLaneStages = 3;
inline constexpr int kMaxPassStages = 8;
inline constexpr int kMaxRowStages = kMaxPassStages + kLaneStages;
inline constexpr int kMaxLanes = 8;

// A length is leaf 2^stages with a leaf of 4 to 7, so the next is at most a quarter longer. The stages stop
// at polynomials of `leaf` coefficients, which are multiplied directly.
struct Shape {
  static constexpr int kMinLeaf = 4;
  static constexpr int kMaxLeaf = 7;
  static constexpr int kMinStages = kLaneStages + std::countr_zero(unsigned{kMaxLanes});

  int leaf;
  int stages;

  // The shortest of at least so many points.
  static Shape holding(u64 points);

  u64 length() const { return static_cast<u64>(leaf) << stages; }
  // Those of the shortest first block that holds so many points.
  int stages_within(u64 points) const {
    return std::min(static_cast<int>(std::bit_width((points - 1) / leaf)), stages);
  }
};

enum class Direction { forward, inverse };

// The twiddles below one block of the tree of remainders that ../butterflies.hpp describes. Part b of block
// n, s stages on, has root(n 2^s + b) = root(n 2^s) root(b).
struct alignas(64) Twiddles {
  static constexpr int kMaxParts = 1 << kMaxPassStages;

  // Where a stage begins in `by_stage`. Each takes whole vectors.
  static constexpr int start(int stage) {
    return stage < 3 ? stage * kMaxLanes : 2 * kMaxLanes + (1 << stage);
  }

  double by_stage[2 * kMaxLanes + kMaxParts];
  // For the last three stages of a row: by_lane[2^t - 1 + b][n] serves part b of lane n, after t of them.
  double by_lane[(1 << kLaneStages) - 1][kMaxParts];
};

// All values lie within +-p/2.
struct Roots {
  Twiddles of_block_zero;
  double of_powers_of_two[kMaxStages + 2 * kMaxLanes];  // root(2^j), padded with zeros
};

// A prime with its roots of unity. They serve as many stages as p - 1 has factors of two.
struct Prime {
  explicit Prime(u64 p);

  const Roots& roots(Direction direction) const { return of_direction[static_cast<int>(direction)]; }

  u64 value;
  Roots of_direction[2] = {};
};

// That of kPrimes[index].
const Prime& prime(int index);

// Makes a transform's modulus x^length - c^(2^stages), where a cyclic one has c = 1. A block with n stages to
// come then has the usual twiddle times c^(2^(n-1)).
struct Twist {
  // Those powers of c, and of 1/c for the inverse, within +-p/2: entry kMaxStages - n, padded with zeros.
  double powers[2][kMaxStages + 2 * kMaxLanes] = {};
};

// The residue within +-p/2 that stands for x in [0, p).
inline double centred(u64 x, u64 p) {
  return x > p / 2 ? -static_cast<double>(p - x) : static_cast<double>(x);
}

// Garner's form of the Chinese remainder theorem: column = v0 + v1 P1 + v2 P2 + v3 P3, with Pi the product of
// the first i primes, and vi = (residue_i - v0 P0 - ... - v(i-1) P(i-1)) / Pi mod prime i.
struct CrtWeights {
  double of_digit[kMaxPrimes][kMaxPrimes];  // [i][j] is -Pj / Pi
};

const CrtWeights& crt_weights();

}  // namespace pidigits::cpu_ntt
