// Factorials and binomial coefficients from their prime factors, and Fibonacci numbers by doubling the index:
//   n! = the product over primes p of p^(floor(n/p) + floor(n/p^2) + ...),
//   F(2k) = F(k) (F(k) + 2 F(k - 1)).
// Each costs a few products of the result's length, and the first two also a sieve up to n. Results may have
// leading zero limbs.
#pragma once

#include "bigint/calculator.hpp"

namespace pidigits::natural {

// Above the true value by less than 10^-5, rounding aside.
double log2_factorial(u64 n);

// Upper bounds on the results' lengths.
double factorial_bits(u64 n);
double fibonacci_bits(u64 n);

Buffer factorial(Calculator& calculator, u64 n);
Buffer binomial(Calculator& calculator, u64 n, u64 k);  // k <= n
Buffer fibonacci(Calculator& calculator, u64 n);

}  // namespace pidigits::natural
