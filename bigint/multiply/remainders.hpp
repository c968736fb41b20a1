// Long products: those past the longest transform, or past the memory for its spectra.
//
// Operands are cut into coefficients of 60 to 64 bits, few enough for five primes to hold any column. Modulo
// one prime at a time, the product is found from its remainders modulo x^L - v(j), for K different v(j):
//   1. An operand's remainders are its blocks of L coefficients, as a polynomial in x^L, evaluated at v(j).
//   2. Each of the K products of remainders is independent of the others, and takes a transform of length L.
//   3. Interpolation gives the product's blocks.
//   4. The prime's share of the Chinese remainder theorem is added to the result.
// Nothing is padded, so the transforms cost what one of length K L would. The v(j) need only be L/8-th
// powers, and not roots of unity of order K, which the primes lack. Steps 1 and 3 are K-by-K matrices, but
// for usual K they take no longer than reading the blocks. Only one prime's remainders exist at a time: half
// a limb for a coefficient, where five spectra take two and a half. Even they may spill, and step 2 then
// fetches a block at a time. In an external tier every step goes by pieces. Ranks share the steps as
// strips.hpp describes.
//
// For n = K L coefficients the cost is O(n (log L + K)).
#pragma once

#include <optional>

#include "bigint/calculator.hpp"
#include "bigint/multiply/schedule.hpp"
#include "kernels/remainders/operations.hpp"

namespace pidigits {

struct RemainderPlan : RemainderCut {
  // Where a product's window lies among the columns.
  struct Window {
    u64 first_column, columns;  // that have residues
    int bits_below;             // of the first one, below the window
    u64 first_block, blocks;    // that hold them
  };
  // Of the buffers, in limbs.
  struct Sizes {
    u64 tables, carries;
    u64 remainders;  // of all slots
    u64 fetched;     // blocks of every slot, where the remainders lie in a card's host or in strips
    u64 residues;    // of the primes that wait for step 4
    u64 fractions;
    u64 operands, results;  // copies on the device of those that have spilled
  };

  u64 ranks = 1;  // that each take a strip. All their buffers then lie on their devices
  std::size_t remainder_tier = Memory::kDevice;
  std::size_t residue_tier = Memory::kDevice;  // with the fractions; never before the remainders'
  bool copies_operands = false, copies_results = false;

  Sizes sizes{};
  Totals cost{};

  u64 length() const { return u64{remainders::kLeaf} << stages; }
  u64 slot_blocks() const { return primes_in_slots * blocks; }
  // In which the ranks multiply them, one each.
  u64 rounds() const { return ceil_div(slot_blocks(), ranks); }
  // From one block of a slot to the next. A strip has some zeros after it.
  u64 pitch() const {
    using remainders::kLengthUnit;
    return ranks == 1 ? length() : ceil_div(length() / kLengthUnit, ranks) * kLengthUnit + kLimbBits;
  }
  // The limbs of an operand's or a result's copy, which spans so many blocks.
  u64 copy_size(const Limbs& x, u64 its_blocks) const {
    return ranks == 1 ? x.size : its_blocks * pitch() / kLimbBits * bits;
  }
  bool wraps(Products products, const Limbs& x) const {
    return wrap_start && x == products.front().terms[0].x;
  }
  Window window_of(const Product& product) const;
  // The blocks that an operand fills, unless it wraps around.
  u64 blocks_of(const Limbs& x) const {
    return std::min(ceil_div(ceil_div(bits_of(x.size), bits), length()), blocks);
  }
};

// The fastest plan for products of single numbers that fits what is free in `room`.
std::optional<RemainderPlan> plan_remainders(const Calculator& calculator, Products products,
                                             const Arenas& room);

// The plan by which each of the ranks does its strip. That of a lone process is the whole.
RemainderPlan plan_strips(Calculator& calculator, Products products, const RemainderCut& cut);

void multiply_by_remainders(Calculator& calculator, Products products, const RemainderPlan& plan);

// A rank's strip of products that rank 0 has shared. Returns its carries.
StepAnswers multiply_strip(Calculator& calculator, Products products, const RemainderCut& cut, Portion part);

}  // namespace pidigits
