// The arithmetic-geometric mean of 1 and 1/sqrt(2) (Brent; Salamin; 1976), in Schönhage's form with one root
// and one square a step. With A = a^2 and B = b^2:
//   a <- (a + sqrt(B)) / 2,   A' = a^2,   B' = 2 A' - (A + B) / 2,   t <- t - 2^(k+1) (A' - B'),
// and after step k, 2 (A + B) / t is within 2^(k+16) exp(-pi 2^(k+1)) of pi. So n bits take log2 n steps, and
// cost O(M(n) log n), where M(n) is the cost of a product.
#include <cmath>

#include "bigint/integer/fixed.hpp"
#include "checkpoint/checkpoints.hpp"
#include "formula/pi.hpp"

namespace pidigits {
namespace {

constexpr double kBitsOfConvergence = 4.53;  // just under pi / ln 2

int steps_for(u64 size) {
  int steps = 1;
  while (std::ldexp(kBitsOfConvergence, steps + 1) < static_cast<double>(bits_of(size - 1) + steps + 16))
    ++steps;
  return steps;
}

// a, B, A + B and t, before the first step.
std::array<Buffer, 4> starting_values(Calculator& calculator, u64 size) {
  return {fixed::constant(calculator, 1, size), fixed::constant(calculator, 1, size, 1),
          fixed::constant(calculator, 3, size, 1), fixed::constant(calculator, 1, size)};
}

}  // namespace

// Step k adds under 2^(k+46) ulps to the error of t.
Factors brent_salamin_pi(Calculator& calculator, u64 size, Observer& observer, Checkpoints& checkpoints) {
  observer.enter(Phase::series);
  const std::vector<Piece> saved = checkpoints.found(Milestone::steps);
  auto [a, b_squared, sum, t] =
      saved.empty() ? starting_values(calculator, size) : checkpoints.load<4>(saved.front());
  for (u64 k = saved.empty() ? 1 : saved.front().last, steps = steps_for(size); k <= steps; ++k) {
    observer.enter(Phase::square_root);
    Buffer mean = fixed::square_root(calculator, b_squared, size);
    observer.produced(mean);
    observer.enter(Phase::series);
    calculator.combine({b_squared, {a, 1, -1}, {mean, 1, -1}});
    std::swap(a, b_squared);
    mean = {};
    const Buffer a_squared = fixed::multiply(calculator, a, a, size);
    observer.produced(a_squared);
    calculator.combine({b_squared, {a_squared, 2}, {sum, -1, -1}});
    calculator.combine({sum, {a_squared}, {b_squared}});
    calculator.combine({a_squared, {a_squared}, {b_squared, -1}});
    calculator.combine({t, {t}, {a_squared, -(i64{2} << k)}});
    if (checkpoints.due())
      checkpoints.save({.milestone = Milestone::steps, .first = 1, .last = k + 1}, {a, b_squared, sum, t});
  }
  a = {};
  b_squared = {};
  observer.enter(Phase::division);
  calculator.combine({sum, {sum, 2}});
  Buffer inverse = fixed::reciprocal(calculator, t, size);
  observer.produced(inverse);
  return {std::move(sum), std::move(inverse)};
}

}  // namespace pidigits
