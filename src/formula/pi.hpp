// The formulas for pi. Each stops short of its last product, which the engine computes and checks.
#pragma once

#include "bigint/calculator.hpp"
#include "bigint/observer.hpp"
#include "formula/algorithm.hpp"

namespace pidigits {

class Checkpoints;
class SeriesTeam;

// The low limbs of a fixed-point pi that its error may reach.
inline constexpr u64 kErrorLimbs = 2;

// Fixed-point numbers whose product is pi, to within B^kErrorLimbs / 2^16 of their ulps.
struct Factors {
  Buffer x, y;
};

// pi = numerator / (sqrt(radicand) sum)
struct SeriesFormula {
  Series series;
  u64 numerator;
  u64 radicand;
};

// 14.18 digits a term (D. and G. Chudnovsky, 1988). The scale is 640320^3 / 24.
inline constexpr SeriesFormula kChudnovsky{
    {{{6, -5}, {2, -1}, {6, -1}}, u64{640320} * 640320 * 640320 / 24, {545140134, 13591409}, true},
    u64{426880} * 10005,
    10005};

// 7.98 digits a term (Ramanujan, 1914).
inline constexpr SeriesFormula kRamanujan{
    {{{4, -3}, {2, -1}, {4, -1}}, u64{396} * 396 * 396 * 396 / 8, {26390, 1103}, false}, 9801, 8};

// Each returns `size` limbs, at least fixed::kLeastSize.
Factors series_pi(Calculator& calculator, const SeriesFormula& formula, u64 size, Observer& observer,
                  Checkpoints& checkpoints, SeriesTeam* team);
Factors brent_salamin_pi(Calculator& calculator, u64 size, Observer& observer, Checkpoints& checkpoints);

inline const SeriesFormula& series_of(Algorithm algorithm) {
  return algorithm == Algorithm::ramanujan ? kRamanujan : kChudnovsky;
}

// What the limit on a series' terms allows, to three figures.
u64 most_digits_by(Algorithm algorithm, int base);

// The team may be none. Each step of Brent-Salamin needs the one before it, so that has no use for one.
inline Factors pi_factors(Calculator& calculator, Algorithm algorithm, u64 size, Observer& observer,
                          Checkpoints& checkpoints, SeriesTeam* team) {
  if (algorithm == Algorithm::brent_salamin) return brent_salamin_pi(calculator, size, observer, checkpoints);
  return series_pi(calculator, series_of(algorithm), size, observer, checkpoints, team);
}

}  // namespace pidigits
