// A range's sums modulo 2^61 - 1, straight from its terms and on the host. That costs a few products of
// single limbs a term, and shares nothing with binary splitting but the polynomials.
#pragma once

#include <array>

#include "bigint/integer/checker.hpp"
#include "kernels/series/terms.h"

namespace pidigits {

inline constexpr Check kSeriesCheck{"series_residues", "each series' exact sums with its terms",
                                    "a sum's residues are not those of its terms"};

struct SumResidues {
  std::array<Residue, 5> numbers{};  // of R, Q, T, Q' and T'
  // False where the prime divides q or r at some term, which hides the faults of the terms around it.
  bool conclusive = true;
};

// Of the terms [first, last), as kernels/series/terms.h defines them.
SumResidues residues_of_terms(const SeriesTerms& terms, u64 first, u64 last, int threads);

// What a merge of two neighbouring ranges gives, before any limb is dropped.
SumResidues merged(const SumResidues& left, const SumResidues& right);

}  // namespace pidigits
