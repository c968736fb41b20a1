// The value of a whole series, with a proven error bound.
#pragma once

#include "bigint/real/real.hpp"
#include "series/ranges.hpp"
#include "series/series.hpp"

namespace pidigits {

// The residues' prime divides a term's q or r, so that only a second computation can check the series.
struct InconclusiveError : CheckError {
  using CheckError::CheckError;
};

// Both have an error of about B^-size times the series' largest product of r / q.
Real sum_series(const SeriesContext& context, const Series& series, u64 size);

struct HarmonicSums {
  Real plain;
  Real weighted;  // with term k times 1 + 1/2 + ... + 1/k
};
HarmonicSums sum_harmonic_series(const SeriesContext& context, const Series& series, u64 size);

}  // namespace pidigits
