// Products to try on a calculator, and ways to judge them.
#pragma once

#include "support/numbers.hpp"

namespace pidigits::test {

// Whether `found` is the window of `sum` that Product promises.
bool is_window(const mpz_class& found, const mpz_class& sum, i64 first, u64 size);

bool product_agrees(Calculator& calculator, const mpz_class& x, u64 x_size, const mpz_class& y, u64 y_size);

// A batch with its values on the host.
struct Operand {
  Operand(Calculator& calculator, Numbers& numbers, u64 size, u64 count);
  const mpz_class& operator[](u64 index) const { return values[index % values.size()]; }

  std::vector<mpz_class> values;
  Buffer limbs;
};

// Requires that the three products of a merge in binary splitting are right, with random sizes and windows.
void try_group(Calculator& calculator, Numbers& numbers, u64 max_size, u64 count);

// For sizes at which GMP would take too long: a closed form, and residues.
bool all_ones_product_is_right(Calculator& calculator, u64 m, u64 n);
bool random_product_is_right(Calculator& calculator, Numbers& numbers, u64 m, u64 n);

// Random limbs, made on the device from a few that are uploaded.
Buffer long_random_number(Calculator& calculator, Numbers& numbers, u64 size);

}  // namespace pidigits::test
