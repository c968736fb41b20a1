// Modular arithmetic, and some numbers that are famous for their length. A modulus is positive, and residues
// run from 0 to one below it. Anything else throws InputError.
#pragma once

#include "pidigits/integer.hpp"

namespace pidigits {

// Long numbers take the half-gcd, whose long products run on their device. gcd(0, 0) is 0.
PIDIGITS_API Integer gcd(const Integer& x, const Integer& y);
PIDIGITS_API Integer inverse_mod(const Integer& x, const Integer& m);

// g = gcd(x, y) = s x + t y, with the least s and t, as GMP's mpz_gcdext chooses them.
struct GcdExt {
  Integer g, s, t;
};

struct IntegerRoot {
  Integer root;  // rounded down
  bool is_exact;
};

namespace detail {

PIDIGITS_API GcdExt gcdext(const Integer& x, const Integer& y);
PIDIGITS_API IntegerRoot iroot(const Integer& x, std::uint64_t n);
PIDIGITS_API Integer comb(const Integer& n, std::uint64_t k);

template <class Count>
std::uint64_t checked_count(Count count) {
  if constexpr (std::is_signed_v<Count>)
    return whole_count(count);
  else
    return count;
}

}  // namespace detail

// These four are templates, so that a program's own functions of the same names win over them.
template <class = void>
GcdExt gcdext(const Integer& x, const Integer& y) {
  return detail::gcdext(x, y);
}

template <class = void>
Integer lcm(const Integer& x, const Integer& y) {
  return x.sign() == 0 ? x : pidigits::abs(x / pidigits::gcd(x, y) * y);
}

// The n-th root of x >= 0, for n >= 1.
template <class Count, class = detail::Promoted<Count>>
IntegerRoot iroot(const Integer& x, const Count& n) {
  return detail::iroot(x, detail::checked_count(+n));
}

// The binomial coefficient n (n - 1) ... (n - k + 1) / k!, on the device of n, which may be negative.
template <class Count, class = detail::Promoted<Count>>
Integer comb(const Integer& n, const Count& k) {
  return detail::comb(n, detail::checked_count(+k));
}

// A negative exponent needs an inverse.
PIDIGITS_API Integer pow_mod(const Integer& x, const Integer& exponent, const Integer& m);

// A modulus for many operations. It keeps its reciprocal, and the spectra of both, on its device: put it
// where the other numbers are. Copies share all that, and threads may share a Modulus. One of the form
// 2^n + c or 2^n - c, with c below 2^61, reduces by shifts and sums, without a product.
class Modulus {
 public:
  PIDIGITS_API explicit Modulus(const Integer& m);

  const Integer& value() const { return m_; }

  PIDIGITS_API Integer reduce(const Integer& x) const;
  Integer multiply(const Integer& x, const Integer& y) const { return reduce(x * y); }
  Integer pow(const Integer& x, const Integer& exponent) const { return pow_mod(x, exponent, m_); }
  Integer inverse(const Integer& x) const { return inverse_mod(x, m_); }

 private:
  Integer m_;
};

PIDIGITS_API Integer factorial(std::uint64_t n, std::string_view device = "cpu");
PIDIGITS_API Integer fibonacci(std::uint64_t n, std::string_view device = "cpu");  // 0, 1, 1, 2, ...

// The Baillie-PSW test. No composite number is known to pass it, and none below 2^64 does.
PIDIGITS_API bool is_probable_prime(const Integer& n);

}  // namespace pidigits
