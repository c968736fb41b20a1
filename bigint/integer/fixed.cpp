#include "bigint/integer/fixed.hpp"

#include "bigint/integer/mpz.hpp"
#include "platform/error.hpp"

namespace pidigits::fixed {
namespace {

// Up to here GMP on the host answers sooner than a device could start its kernels.
constexpr u64 kSeedSize = 128;

// Rounding moves a Newton step by under 2^34 ulps. Taking this off keeps every estimate below the true
// value, so that no residual is negative.
constexpr i64 kBias = -(i64{1} << 40);

// floor(B^exponent / x), with x read as an integer.
mpz_class power_over(Calculator& calculator, u64 exponent, const Limbs& x) {
  const mpz_class divisor = to_mpz(calculator, x);
  // Only a fault makes it zero, and GMP would end the process.
  if (divisor == 0) throw CheckError("a divisor has been damaged in memory");
  return (mpz_class(1) << gmp_count(bits_of(exponent))) / divisor;
}

Buffer biased_seed(Calculator& calculator, const mpz_class& estimate, u64 size) {
  return from_mpz(calculator, estimate + mpz_of(kBias), size);
}

// target - x y, of which only the unsettled limbs are computed. An empty target stands for 1.
Buffer residual(Calculator& calculator, const Limbs& target, const Limbs& x, const Limbs& y, u64 size) {
  Buffer difference = multiply(calculator, x, y, size, size - residual_size(size));
  calculator.combine({difference, aligned(target, size), {difference, -1}});
  return difference;
}

// estimate + slope error 2^shift + bias, where `error` is the unsettled end of a number of `size` limbs.
Buffer improve(Calculator& calculator, const Limbs& estimate, const Limbs& slope, Buffer error, i64 shift,
               i64 bias, u64 size) {
  const Limbs used = slope.top(error.size + 1);
  Buffer step = calculator.allocate(error.size + 1 + kCarryLimbs);
  calculator.multiply({{step, {{used, error}}, static_cast<i64>(used.size - 1 - kCarryLimbs)}});
  error = {};
  Buffer out = calculator.allocate(size);
  calculator.combine({out, aligned(estimate, size), {step.from(kCarryLimbs), 1, shift}, bias});
  return out;
}

}  // namespace

Buffer constant(Calculator& calculator, u64 numerator, u64 size, int halvings) {
  const Buffer limb = calculator.allocate(1);
  calculator.backend().upload(limb, &numerator);
  Buffer out = calculator.allocate(size);
  calculator.combine({out, aligned(limb, size, 1, -halvings)});
  return out;
}

Buffer multiply(Calculator& calculator, const Limbs& x, const Limbs& y, u64 size, u64 skip) {
  Buffer out = calculator.allocate(size - skip + kCarryLimbs);
  const i64 first = static_cast<i64>(x.size + y.size - 1) - static_cast<i64>(size + kCarryLimbs);
  calculator.multiply({{out, {{x, y}}, first}});
  out.keep(out.from(kCarryLimbs));
  return out;
}

// r <- r + r (1 - d r)
Buffer reciprocal(Calculator& calculator, const Limbs& d, u64 size) {
  const Limbs used = d.top(size);
  if (size <= kSeedSize)
    return biased_seed(calculator, power_over(calculator, size + used.size - 2, used), size);
  const Buffer r = reciprocal(calculator, d, half_size(size));
  return improve(calculator, r, r, residual(calculator, {}, used, r, size), 0, kBias, size);
}

// r <- r + r (1 - x r^2) / 2
Buffer inverse_square_root(Calculator& calculator, const Limbs& x, u64 size) {
  const Limbs used = x.top(size);
  if (size <= kSeedSize) {
    const mpz_class root = sqrt(power_over(calculator, 2 * size + used.size - 3, used));
    return biased_seed(calculator, std::move(root), size);
  }
  auto [r, error] = estimate_inverse_square_root(calculator, x, size);
  return improve(calculator, r, r, std::move(error), -1, kBias, size);
}

RootEstimate estimate_inverse_square_root(Calculator& calculator, const Limbs& x, u64 size) {
  Buffer r = inverse_square_root(calculator, x, half_size(size));
  Buffer error = residual(calculator, {}, x.top(size), multiply(calculator, r, r, size), size);
  return {std::move(r), std::move(error)};
}

// The last Newton step takes the dividend in (Karp and Markstein), so no product has two long operands.
Buffer divide(Calculator& calculator, const Limbs& dividend, const Limbs& d, u64 size) {
  const u64 half = half_size(size);
  Buffer r = reciprocal(calculator, d, half);
  calculator.compact({&r});
  const Buffer quotient = multiply(calculator, dividend.top(half), r, half);
  return improve(calculator, quotient, r, residual(calculator, dividend, d.top(size), quotient, size), 0, 0,
                 size);
}

Buffer square_root(Calculator& calculator, const Limbs& x, u64 size) {
  const u64 half = half_size(size);
  Buffer r = inverse_square_root(calculator, x, half);
  calculator.compact({&r});
  const Buffer root = multiply(calculator, x.top(half), r, half);
  return improve(calculator, root, r, residual(calculator, x, root, root, size), -1, 0, size);
}

}  // namespace pidigits::fixed
