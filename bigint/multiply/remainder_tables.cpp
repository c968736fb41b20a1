#include "bigint/multiply/remainder_tables.hpp"

#include <span>

namespace pidigits {
namespace {

using ntt::Field;
using Weights = RemainderTables::Weights;

// p - 1 is 2^24 times a number below 128.
u32 generator(Field f) {
  for (u32 g = 3;; ++g) {
    bool generates = true;
    for (u32 factor = 2; factor < 128; ++factor) {
      if ((f.p - 1) % factor == 0 && power_mod(f, g, (f.p - 1) / factor) == 1) generates = false;
    }
    if (generates) return g;
  }
}

Weights lagrange_polynomials(Field f, const std::vector<u32>& points) {
  std::vector<u32> all{1};  // the product of all x - point
  for (const u32 point : points) {
    all.insert(all.begin(), 0);
    for (std::size_t k = 0; k + 1 < all.size(); ++k)
      all[k] = reduce(f, all[k] + multiply_mod(f, f.p - point, all[k + 1]));
  }
  Weights polynomials;
  for (const u32 point : points) {
    // Horner's rule divides by x - point, and evaluates the quotient there.
    std::vector<u32> others(points.size());
    u32 coefficient = 0;
    u32 value = 0;
    for (std::size_t k = points.size(); k-- > 0;) {
      others[k] = coefficient = reduce(f, all[k + 1] + multiply_mod(f, coefficient, point));
      value = reduce(f, coefficient + multiply_mod(f, value, point));
    }
    const u32 scale = invert_mod(f, value);
    for (u32& weight : others) weight = multiply_mod(f, weight, scale);
    polynomials.push_back(std::move(others));
  }
  return polynomials;
}

// The product of the primes but one, or of all.
void multiply_primes(std::span<u32> product, int left_out = -1) {
  std::ranges::fill(product, 0);
  product[0] = 1;
  for (int prime = 0; prime < ntt::kPrimes; ++prime) {
    if (prime == left_out) continue;
    u64 carry = 0;
    for (u32& word : product) {
      carry += u64{word} * ntt::field(prime).p;
      word = static_cast<u32>(carry);
      carry >>= 32;
    }
  }
}

}  // namespace

static_assert(remainders::kMaxBlocks <= ntt::field(ntt::kPrimes - 1).p >> ntt::kMaxStages,
              "the moduli must differ");

u64 RemainderTables::size(u64 blocks) {
  return blocks * (sizeof(ntt::Twist) + ceil_div(blocks, ntt::kBandRows) * sizeof(ntt::Band)) / sizeof(u64);
}

RemainderTables::RemainderTables(int prime, int stages, u64 blocks, bool wraps)
    : f_(ntt::field(prime)), wraps_(wraps) {
  const u32 g = generator(f_);
  for (u32 c = 1; twists_.size() < blocks; c = multiply_mod(f_, c, g)) {
    twists_.push_back(twist_of(f_, stages, c));
    moduli_.push_back(power_mod(f_, c, u64{1} << stages));
    points_.push_back(wraps ? invert_mod(f_, moduli_.back()) : moduli_.back());
  }
  lagrange_ = lagrange_polynomials(f_, points_);

  // A remainder arrives times 2^stages, and divided by R in each operand and in their product. The matrix
  // divides by R once more. The result is the residue of the column over M/p.
  u32 divisor = power_mod(f_, 2, stages);
  for (int other = 0; other < ntt::kPrimes; ++other) {
    if (other != prime) divisor = multiply_mod(f_, divisor, ntt::field(other).p);
  }
  residue_factor_ = multiply_mod(f_, power_mod(f_, times_r(f_, 1), 4), invert_mod(f_, divisor));
}

Weights RemainderTables::evaluation(u64 blocks) const {
  Weights weights;
  for (const u32 modulus : moduli_) {
    std::vector<u32>& powers = weights.emplace_back(1, times_r(f_, 1));
    while (powers.size() < blocks) powers.push_back(multiply_mod(f_, powers.back(), modulus));
  }
  return weights;
}

Weights RemainderTables::wrapped_evaluation() const {
  Weights weights = lagrange_;
  for (std::vector<u32>& row : weights) {
    for (u32& weight : row) weight = times_r(f_, weight);
  }
  return weights;
}

Weights RemainderTables::interpolation(u64 first_block, u64 blocks) const {
  Weights weights;
  for (u64 block = first_block; block < first_block + blocks; ++block) {
    std::vector<u32>& row = weights.emplace_back();
    for (std::size_t j = 0; j < points_.size(); ++j) {
      row.push_back(
          multiply_mod(f_, wraps_ ? power_mod(f_, points_[j], block) : lagrange_[j][block], residue_factor_));
    }
  }
  return weights;
}

void set_primes(ntt::ColumnPlan& plan, int first_prime, int primes) {
  plan.first_prime = first_prime;
  plan.prime_count = primes;
  for (int i = 0; i < primes; ++i) {
    multiply_primes(std::span(plan.cofactors).subspan(i * ntt::kShareWords, ntt::kShareWords),
                    first_prime + i);
    plan.fraction_factors[i] = (u64{1} << (32 + ntt::kFractionBits)) / ntt::field(first_prime + i).p;
  }
  multiply_primes(plan.minus_modulus);
  for (u32& word : plan.minus_modulus) word = ~word;
  ++plan.minus_modulus[0];  // M is odd, so nothing carries
}

}  // namespace pidigits
