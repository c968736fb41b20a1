// Quotients, remainders and roots.
#include <bit>

#include "library/operands.hpp"
#include "pidigits/number_theory.hpp"

namespace pidigits {
namespace {

using library::BitBounds;
using library::Number;
using library::Operands;

// On the CPU, GMP is faster below these lengths: of the divisor or the quotient, and of the radicand.
constexpr u64 kMinNewtonLimbs = 1000;
constexpr u64 kMinRootLimbs = 6000;

enum class Wanted { quotient, remainder, both };

bool divides_by_gmp(const Number& x, const Number& d) {
  if (library::meeting_place(x, d).is_gpu()) return library::are_short(x, d);
  const u64 quotient_size = x.max_limbs() - std::min(x.max_limbs(), d.max_limbs());
  if (!library::are_short(x, d) && d.word()) return false;
  return std::min(d.max_limbs(), quotient_size) < kMinNewtonLimbs;
}

natural::Division divide_magnitudes(const Operands& both) {
  const Limbs x = both.x.limbs(both.held);
  if (const std::optional<u64> word = both.y.word(); word && x.size != 0)
    return natural::divide(both.calculator, x, *word);
  // A reciprocal of the divisor's whole length is wasted on a much shorter quotient.
  const u64 size = both.y.max_limbs();
  if (2 * x.size >= 3 * size && x.size <= 2 * size + 1 && both.y.recurs_as_divisor(both.held))
    return both.y.as_modulus(both.held).divide(both.calculator, x);
  if (x.size == 0) return {};
  return natural::divide(both.calculator, x, both.y.limbs(both.held));
}

std::pair<Integer, Integer> divide(const Integer& x, const Integer& d, Wanted wanted) {
  const u64 d_bits = d.bit_length();
  if (d_bits == 0) throw InputError("division by zero");
  std::pair<Integer, Integer> result;
  if (const Number& a = Number::of(x), &b = Number::of(d); divides_by_gmp(a, b)) {
    // Both results, copies of both operands, and the work on the shorter of divisor and quotient.
    require_room_for_gmp(4 * a.max_limbs() + b.max_limbs() +
                         library::kGmpRoom * std::min(b.max_limbs(), kMinNewtonLimbs));
    mpz_class quotient, remainder;
    mpz_tdiv_qr(quotient.get_mpz_t(), remainder.get_mpz_t(), a.view(), b.view());
    library::SharedDevice& device = library::meeting_place(a, b);
    if (wanted != Wanted::remainder) result.first = Number::from_mpz(device, std::move(quotient));
    if (wanted != Wanted::quotient) result.second = Number::from_mpz(device, std::move(remainder));
    return result;
  }
  const Operands both(x, d);
  const auto [minimum, maximum] = both.x.bounds();
  auto [quotient, remainder] = divide_magnitudes(both);
  if (wanted != Wanted::remainder) {
    result.first = both.result(
        std::move(quotient), both.x.negative != both.y.negative,
        BitBounds{minimum - std::min(minimum, d_bits), maximum + 1 - std::min(maximum + 1, d_bits)});
  }
  if (wanted != Wanted::quotient)
    result.second =
        both.result(std::move(remainder), both.x.negative, BitBounds{0, std::min(maximum, d_bits)});
  return result;
}

}  // namespace

Integer operator/(const Integer& x, const Integer& y) { return divide(x, y, Wanted::quotient).first; }
Integer operator%(const Integer& x, const Integer& y) { return divide(x, y, Wanted::remainder).second; }

std::pair<Integer, Integer> detail::divmod(const Integer& x, const Integer& y) {
  return divide(x, y, Wanted::both);
}

Integer isqrt(const Integer& x) {
  if (x.sign() < 0) throw InputError("the square root of a negative number");
  if (x.sign() == 0) return x;
  const Number& value = Number::of(x);
  if (value.is_on_host() && value.max_limbs() < kMinRootLimbs)
    return library::by_gmp(value.device, library::kGmpRoom * value.max_limbs(), mpz_sqrt, value.view());
  const library::DeviceLock held(value.device, value.max_limbs());
  return Number::from_result(held, natural::square_root(held.calculator(), value.limbs(held)), false);
}

// Newton's step from above, r -> ((n - 1) r + x / r^(n - 1)) / n, never falls below the root. From an r whose
// leading half is right it lands less than 1 above.
IntegerRoot detail::iroot(const Integer& x, u64 n) {
  if (x.sign() < 0 || n == 0)
    throw InputError("an n-th root needs n >= 1, and a number that is not negative");
  library::SharedDevice& device = Number::of(x).device;
  if (n == 1 || x.sign() == 0) return {x, true};
  if (n >= x.bit_length()) return {Number::from_word(device, 1, false), x == 1};
  const u64 root_bits = x.bit_length() / n, margin = std::bit_width(n) + 4;
  Integer root;
  if (n == 2) {
    root = isqrt(x);
  } else if (const u64 size = Number::of(x).max_limbs(); size < kMinRootLimbs || root_bits < margin + 2) {
    root = library::by_gmp(device, library::kGmpRoom * size, mpz_root, Number::of(x).to_mpz(), gmp_count(n));
  } else {
    const u64 unknown_bits = (root_bits - margin) / 2;
    const Integer leading = detail::iroot(x >> n * unknown_bits, n).root + 1;
    root = (((n - 1) * leading << unknown_bits) + (x >> (n - 1) * unknown_bits) / pow(leading, n - 1)) / n;
  }
  Integer power = pow(root, n);
  if (power > x) power = pow(--root, n);
  return {root, power == x};
}

}  // namespace pidigits
