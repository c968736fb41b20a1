// Signed integers that live on a GPU or the CPU. Signs and rounding are those of GMP's mpz_class.
//
// A call that throws leaves its operands and the device as they were. Threads may share an Integer as they
// may share an int: any number may read it, or one may assign to it.
#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <istream>
#include <limits>
#include <memory>
#include <ostream>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "pidigits/error.hpp"

namespace pidigits {

namespace library {
struct Number;
}

// Devices are named "cpu", "gpu", "cuda", "cuda:I", "opencl", "opencl:I", or "auto" for a GPU where there is
// one. A result lives on its operands' device; where they differ, on that of the first operand that is on a
// GPU. Copies share their limbs.
class Integer {
 public:
  Integer() noexcept = default;  // zero, on the CPU

  template <class T, std::enable_if_t<std::is_integral_v<T> && sizeof(T) <= sizeof(std::uint64_t), int> = 0>
  Integer(T value, std::string_view device = "cpu") {
    const auto bits = static_cast<std::uint64_t>(+value);  // a char counts as its number
    const bool negative = std::is_signed_v<T> && bits >> 63 != 0;
    *this = from_word(negative ? 0 - bits : bits, negative, device);
  }

  // Decimal text, as from_string takes it.
  template <class Text, std::enable_if_t<std::is_convertible_v<const Text&, std::string_view>, int> = 0>
  explicit Integer(const Text& text, std::string_view device = "cpu")
      : Integer(from_string(text, 10, device)) {}

  // An optional sign, then digits in base 10 or 16, the latter with or without "0x". White space around them
  // is ignored.
  PIDIGITS_API static Integer from_string(std::string_view text, int base = 10,
                                          std::string_view device = "cpu");
  PIDIGITS_API std::string to_string(int base = 10) const;

  // The absolute value in base 2^64, lowest limb first. Zero has no limbs.
  PIDIGITS_API static Integer from_limbs(const std::vector<std::uint64_t>& limbs, bool negative,
                                         std::string_view device = "cpu");
  PIDIGITS_API std::vector<std::uint64_t> to_limbs() const;

  // The same number on another device.
  PIDIGITS_API Integer on(std::string_view device) const;
  PIDIGITS_API std::string device() const;  // "cpu", "cuda:I" or "opencl:I"

  PIDIGITS_API int sign() const;                     // -1, 0 or 1
  PIDIGITS_API std::uint64_t bit_length() const;     // of the absolute value; 0 for zero
  PIDIGITS_API bool bit(std::uint64_t index) const;  // of the two's complement

  explicit operator bool() const { return sign() != 0; }

  // As a built-in integer, or as a floating-point number rounded to nearest. Throws InputError where the type
  // cannot hold it.
  template <class T>
  T to() const;

 private:
  PIDIGITS_API static Integer from_word(std::uint64_t magnitude, bool negative, std::string_view device);

  friend struct library::Number;
  std::shared_ptr<const library::Number> value_;
};

PIDIGITS_API Integer operator-(const Integer& x);
PIDIGITS_API Integer operator+(const Integer& x, const Integer& y);
PIDIGITS_API Integer operator-(const Integer& x, const Integer& y);
PIDIGITS_API Integer operator*(const Integer& x, const Integer& y);
PIDIGITS_API Integer operator/(const Integer& x, const Integer& y);  // rounds towards zero
PIDIGITS_API Integer operator%(const Integer& x, const Integer& y);  // has the sign of x
PIDIGITS_API Integer operator<<(const Integer& x, std::uint64_t bits);
PIDIGITS_API Integer operator>>(const Integer& x, std::uint64_t bits);  // rounds down

PIDIGITS_API Integer pow(const Integer& x, std::uint64_t exponent);  // pow(0, 0) is 1
PIDIGITS_API Integer isqrt(const Integer& x);                        // rounds down

// The sign of x - y.
PIDIGITS_API int compare(const Integer& x, const Integer& y);

inline bool operator==(const Integer& x, const Integer& y) { return compare(x, y) == 0; }
inline bool operator!=(const Integer& x, const Integer& y) { return compare(x, y) != 0; }
inline bool operator<(const Integer& x, const Integer& y) { return compare(x, y) < 0; }
inline bool operator<=(const Integer& x, const Integer& y) { return compare(x, y) <= 0; }
inline bool operator>(const Integer& x, const Integer& y) { return compare(x, y) > 0; }
inline bool operator>=(const Integer& x, const Integer& y) { return compare(x, y) >= 0; }

inline Integer& operator+=(Integer& x, const Integer& y) { return x = x + y; }
inline Integer& operator-=(Integer& x, const Integer& y) { return x = x - y; }
inline Integer& operator*=(Integer& x, const Integer& y) { return x = x * y; }
inline Integer& operator/=(Integer& x, const Integer& y) { return x = x / y; }
inline Integer& operator%=(Integer& x, const Integer& y) { return x = x % y; }
inline Integer& operator<<=(Integer& x, std::uint64_t bits) { return x = x << bits; }
inline Integer& operator>>=(Integer& x, std::uint64_t bits) { return x = x >> bits; }

// An exponent or a shift of a signed or floating-point type would become a std::uint64_t in silence, so that
// 0.5 meant 0, and -1 meant 2^64 - 1. The overloads below take such counts, and throw InputError unless they
// are whole numbers from 0 to 2^64 - 1.
namespace detail {

// The type that T has in arithmetic. An enumeration, for one, becomes an integer.
template <class T>
using Promoted = decltype(+std::declval<const T&>());

// X must be a class, or these overloads would compete with std::pow(2, 3) and with the built-in shifts.
template <class X, class Count>
using IfUncheckedCount =
    std::enable_if_t<std::is_class_v<X> && std::is_convertible_v<const X&, const Integer&> &&
                         std::is_signed_v<Promoted<Count>>,
                     int>;

template <class Count>
std::uint64_t whole_count(Count count) {
  const bool in_range = count >= 0 && static_cast<long double>(count) < 0x1p64L;  // a NaN is not
  if (!in_range || static_cast<Count>(static_cast<std::uint64_t>(count)) < count) {
    throw InputError("an exponent, a shift or a count must be a whole number from 0 to 2^64 - 1");
  }
  return static_cast<std::uint64_t>(count);
}

}  // namespace detail

template <class X, class Count, detail::IfUncheckedCount<X, Count> = 0>
Integer pow(const X& x, const Count& exponent) {
  return pidigits::pow(static_cast<const Integer&>(x), detail::whole_count(+exponent));
}
// For pidigits::pow(9, 0.5). Where the C library's pow is in sight too, that one is still the better match.
template <class Double, std::enable_if_t<std::is_same_v<Double, double>, int> = 0>
Integer pow(const Integer& x, const Double& exponent) {
  return pidigits::pow(x, detail::whole_count(exponent));
}
template <class X, class Count, detail::IfUncheckedCount<X, Count> = 0>
Integer operator<<(const X& x, const Count& bits) {
  return static_cast<const Integer&>(x) << detail::whole_count(+bits);
}
template <class X, class Count, detail::IfUncheckedCount<X, Count> = 0>
Integer operator>>(const X& x, const Count& bits) {
  return static_cast<const Integer&>(x) >> detail::whole_count(+bits);
}
template <class Count, detail::IfUncheckedCount<Integer, Count> = 0>
Integer& operator<<=(Integer& x, const Count& bits) {
  return x = x << bits;
}
template <class Count, detail::IfUncheckedCount<Integer, Count> = 0>
Integer& operator>>=(Integer& x, const Count& bits) {
  return x = x >> bits;
}

namespace detail {

PIDIGITS_API std::pair<Integer, Integer> divmod(const Integer& x, const Integer& y);
PIDIGITS_API Integer bitwise_and(const Integer& x, const Integer& y);
PIDIGITS_API Integer bitwise_or(const Integer& x, const Integer& y);
PIDIGITS_API Integer bitwise_xor(const Integer& x, const Integer& y);
PIDIGITS_API std::int64_t hash(const Integer& x);

}  // namespace detail

// The functions from here on are templates, so that a program's own functions of the same names win over
// them.

// x / y and x % y.
template <class = void>
std::pair<Integer, Integer> divmod(const Integer& x, const Integer& y) {
  return detail::divmod(x, y);
}

template <class = void>
Integer abs(const Integer& x) {
  return x.sign() < 0 ? -x : x;
}

// A negative number counts as its two's complement.
template <class = void>
Integer operator&(const Integer& x, const Integer& y) {
  return detail::bitwise_and(x, y);
}
template <class = void>
Integer operator|(const Integer& x, const Integer& y) {
  return detail::bitwise_or(x, y);
}
template <class = void>
Integer operator^(const Integer& x, const Integer& y) {
  return detail::bitwise_xor(x, y);
}
template <class = void>
Integer operator~(const Integer& x) {
  return -1 - x;
}
template <class = void>
Integer& operator&=(Integer& x, const Integer& y) {
  return x = x & y;
}
template <class = void>
Integer& operator|=(Integer& x, const Integer& y) {
  return x = x | y;
}
template <class = void>
Integer& operator^=(Integer& x, const Integer& y) {
  return x = x ^ y;
}

template <class = void>
Integer& operator++(Integer& x) {
  return x += 1;
}
template <class = void>
Integer& operator--(Integer& x) {
  return x -= 1;
}
template <class = void>
Integer operator++(Integer& x, int) {
  return std::exchange(x, x + 1);
}
template <class = void>
Integer operator--(Integer& x, int) {
  return std::exchange(x, x - 1);
}

// In decimal, or after std::hex in hex. It heeds the width.
template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, const Integer& x) {
  return out << x.to_string((out.flags() & std::ios_base::hex) != 0 ? 16 : 10);
}

// Reads a sign and digits, up to the first other character, as it would an int. x keeps its device, and
// without a digit its value too.
template <class Traits>
std::basic_istream<char, Traits>& operator>>(std::basic_istream<char, Traits>& in, Integer& x) {
  const typename std::basic_istream<char, Traits>::sentry ready(in);
  if (!ready) return in;
  const bool is_hex = (in.flags() & std::ios_base::hex) != 0;
  const std::string_view digits = is_hex ? "0123456789abcdefABCDEF" : "0123456789";
  std::string text;
  const auto take = [&](std::string_view allowed) {
    const bool taken = in.good() && allowed.find(Traits::to_char_type(in.peek())) != std::string_view::npos;
    if (taken) text += Traits::to_char_type(in.get());
    return taken;
  };
  take("+-");
  bool has_digits = is_hex && take("0") && !take("xX");
  while (take(digits)) has_digits = true;
  if (has_digits) x = Integer::from_string(text, is_hex ? 16 : 10, x.device());
  if (!has_digits) in.setstate(std::ios_base::failbit);
  return in;
}

template <class T>
T Integer::to() const {
  using Limits = std::numeric_limits<T>;
  static_assert(Limits::is_specialized && Limits::digits <= (Limits::is_integer ? 64 : 62));
  const auto word_of = [](const Integer& x) { return x.sign() == 0 ? 0 : x.to_limbs().front(); };
  if constexpr (Limits::is_integer) {
    if (*this >= Limits::min() && *this <= Limits::max())
      return static_cast<T>(sign() < 0 ? 0 - word_of(*this) : word_of(*this));
  } else if (bit_length() <= Limits::max_exponent) {
    // The leading 64 bits round as the whole number does, if the last of them is set for any that follow.
    const std::uint64_t cut = bit_length() > 64 ? bit_length() - 64 : 0;
    const Integer magnitude = pidigits::abs(*this);
    const Integer leading = magnitude >> cut;
    const std::uint64_t word = word_of(leading) | (leading << cut != magnitude ? 1 : 0);
    const T rounded = std::ldexp(static_cast<T>(word), static_cast<int>(cut));
    if (std::isfinite(rounded)) return sign() < 0 ? -rounded : rounded;
  }
  throw InputError("the number is out of the type's range");
}

}  // namespace pidigits

// Equal numbers hash alike, on any device.
template <>
struct std::hash<pidigits::Integer> {
  std::size_t operator()(const pidigits::Integer& x) const {
    return static_cast<std::size_t>(pidigits::detail::hash(x));
  }
};
