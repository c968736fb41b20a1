// The Baillie-PSW test: a strong Fermat test to base 2, and an extra strong Lucas test (Baillie, Fiori and
// Wagstaff, "Strengthening the Baillie-PSW primality test"). No composite number is known to pass both.
// It costs about three modular products for each bit of the number.
#pragma once

#include <gmpxx.h>

#include "bigint/calculator.hpp"

namespace pidigits::natural {

// Each half by itself, for an odd n above 2.
bool is_strong_probable_prime(Calculator& calculator, const mpz_class& n);
bool is_lucas_probable_prime(Calculator& calculator, const mpz_class& n);

// Both, after a search for small factors.
bool is_probable_prime(Calculator& calculator, const mpz_class& n);

}  // namespace pidigits::natural
