// The constants of a product by remainders, modulo one prime. Block j has the modulus x^L - v(j), with
// v(j) = g^(j L/8) for a generator g. At least 102 of those differ.
//
// Wrapping around is the transpose of evaluation and interpolation. The longer operand's K blocks are written
// as a sum of K sequences, of which the j-th repeats after L coefficients, divided by v(j). Such a sequence
// times the shorter operand repeats in the same way, and is their product modulo x^L - v(j). So the sum of
// those products is right in every column that sees only the K blocks.
#pragma once

#include <vector>

#include "kernels/remainders/operations.hpp"

namespace pidigits {

class RemainderTables {
 public:
  // Weights by row and column.
  using Weights = std::vector<std::vector<u32>>;

  // The limbs that the twists and one matrix take on a device.
  static u64 size(u64 blocks);

  RemainderTables(int prime, int stages, u64 blocks, bool wraps);

  const std::vector<ntt::Twist>& twists() const { return twists_; }

  // From an operand's first blocks to its remainders.
  Weights evaluation(u64 blocks) const;
  // The same for the operand that wraps around.
  Weights wrapped_evaluation() const;
  // From the remainders of a product to the residues of some of its blocks.
  Weights interpolation(u64 first_block, u64 blocks) const;

 private:
  ntt::Field f_;
  bool wraps_;
  std::vector<ntt::Twist> twists_;
  std::vector<u32> moduli_;  // v(j)
  std::vector<u32> points_;  // of the interpolation: v(j), or 1 / v(j) where the product wraps
  Weights lagrange_;         // row j is the polynomial that is 1 at point j, and 0 at the others
  u32 residue_factor_;
};

// Sets the primes of a sum of columns, with their cofactors and their product.
void set_primes(ntt::ColumnPlan& plan, int first_prime, int primes);

}  // namespace pidigits
