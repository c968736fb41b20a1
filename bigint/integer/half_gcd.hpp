// Euclid's algorithm in O(M(n) log n), by the half-gcd (Schoenhage, 1971; Moeller, "On Schoenhage's algorithm
// and subquadratic integer gcd computation", 2008).
//
// A step takes (a, b) to (b, a - q b). Many steps together are a matrix M, with (a, b) = M (a', b'). The
// steps that shorten the numbers by k bits depend only on their leading 2k bits or so. Hence half of them
// come from a call on the leading bits, whose matrix is then applied to the whole numbers, and the other half
// likewise.
//
// Sizes depend on values here, so the numbers stay on the host. Only their long products go to the device.
#pragma once

#include <functional>

#include "bigint/integer/mpz.hpp"

namespace pidigits {

// Its entries are not negative, and its determinant is -1 after an odd number of steps.
struct EuclidMatrix {
  std::array<mpz_class, 2> entries[2] = {{1, 0}, {0, 1}};
  bool is_odd = false;
};

class HalfGcd {
 public:
  // Hears each quotient in turn, as limbs on the host.
  using Listener = std::function<void(std::span<const u64>)>;

  explicit HalfGcd(Calculator& calculator, Listener listener = {});

  // For a >= b: takes steps for as long as each leaves both b and a - b at 2^bits or more, and multiplies
  // `matrix`, if there is one, by theirs. Their entries are below a / 2^bits.
  void reduce(mpz_class& a, mpz_class& b, u64 bits, EuclidMatrix* matrix = nullptr);

  // Whether the smaller number is so short that GMP does the rest sooner.
  static bool is_for_gmp(const mpz_class& b);
  // For a >= b: takes steps until it is.
  void reduce_for_gmp(mpz_class& a, mpz_class& b, EuclidMatrix* matrix = nullptr);

  // One step for b > 0, unless `bits` rules it out as in `reduce`.
  bool step(mpz_class& a, mpz_class& b, std::optional<u64> bits, EuclidMatrix* matrix = nullptr);

 private:
  using Pair = std::array<mpz_class, 2>;

  bool reduce_by_words(mpz_class& a, mpz_class& b, u64 amount, EuclidMatrix* matrix);
  void reduce_by_leading(mpz_class& a, mpz_class& b, u64 amount, EuclidMatrix* matrix);
  void append(EuclidMatrix& matrix, const EuclidMatrix& steps);
  // Each row (x, y) becomes (x m00 + y m10, x m01 + y m11). No number is negative.
  void multiply_rows(std::span<Pair> rows, const std::array<const mpz_class*, 4>& m);

  Calculator& device_;
  std::optional<Calculator> host_;  // beside a GPU, for products that are too short for it
  Listener listener_;
};

// The most that the host needs for numbers of so many limbs, in limbs.
inline u64 half_gcd_room(u64 size) { return 16 * size; }

// For a >= b >= 0: their greatest common divisor g, and with `cofactors` the least s and t with a s + b t =
// g.
struct GcdResult {
  mpz_class g, s, t;
};
GcdResult gmp_gcd(const mpz_class& a, const mpz_class& b, bool cofactors);
GcdResult fast_gcd(Calculator& calculator, mpz_class a, mpz_class b, bool cofactors);

}  // namespace pidigits
