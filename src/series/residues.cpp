#include "series/residues.hpp"

#include <numeric>
#include <vector>

#include "platform/parallel.hpp"

namespace pidigits {
namespace {

// A polynomial's values at k, k + 1 and so on, by its table of differences: additions alone.
class Differences {
 public:
  // With `lowest` = 1, those of the polynomial over k.
  Differences(const PackedPolynomial& f, u64 k, bool negated = false, int lowest = 0)
      : table_(std::max(f.degree - lowest, 0) + 1, Residue(0)) {
    for (int power = f.degree; power >= lowest; --power) {
      const Residue coefficient = coefficient_of(f, power);
      for (std::size_t i = 0; i < table_.size(); ++i)
        table_[i] = table_[i] * Residue(k + i) + (negated ? -coefficient : coefficient);
    }
    for (std::size_t order = 1; order < table_.size(); ++order) {
      for (std::size_t i = table_.size() - 1; i >= order; --i) table_[i] = table_[i] - table_[i - 1];
    }
  }

  Residue next() {
    const Residue value = table_.front();
    for (auto entry = table_.begin(), last = table_.end() - 1; entry != last; ++entry)
      *entry = *entry + entry[1];
    return value;
  }

 private:
  static Residue coefficient_of(const PackedPolynomial& f, int power) {
    const std::span limbs = std::span(f.limbs).subspan(static_cast<std::size_t>(power) * f.width, f.width);
    Residue value = -Residue(limbs.back() >> (kLimbBits - 1));  // two's complement
    for (std::size_t i = limbs.size(); i-- > 0;) value = value * Residue::limb_base() + Residue(limbs[i]);
    return value;
  }

  std::vector<Residue> table_;
};

// Where the terms alternate, r has a minus sign here.
SumResidues signed_residues(const SeriesTerms& terms, u64 first, u64 last) {
  Differences p_at(terms.p, first), q_at(terms.q, first), q_over_k_at(terms.q, first, false, 1);
  Differences r_at(terms.r, first, terms.signs != kAllPositive);
  Residue r(1), q(1), t(0), dq(0), dt(0);
  for (u64 k = first; k < last; ++k) {
    const Residue q_of_k = q_at.next();
    if (terms.harmonic) {
      const Residue q_over_k = q_over_k_at.next();
      dt = dt * q_of_k + t * q_over_k;
      dq = dq * q_of_k + q * q_over_k;
    }
    t = t * q_of_k + r * p_at.next();
    r = r * r_at.next();
    q = q * q_of_k;
  }
  return {{r, q, t, dq, dt}};
}

}  // namespace

SumResidues residues_of_terms(const SeriesTerms& terms, u64 first, u64 last, int threads) {
  constexpr u64 kTermsOfTask = 1 << 12;
  std::vector<SumResidues> parts(ceil_div(last - first, kTermsOfTask));
  parallel_ranges(threads, last - first, kTermsOfTask, [&](u64 start, u64 end) {
    parts[start / kTermsOfTask] = signed_residues(terms, first + start, first + end);
  });
  SumResidues sum = std::accumulate(parts.begin() + 1, parts.end(), parts.front(), merged);
  auto& [r, q, t, dq, dt] = sum.numbers;
  const bool odd = (last - first) % 2 != 0;
  if (terms.signs != kAllPositive && odd) r = -r;
  if (terms.signs == kLastPositive && !odd) t = -t;
  // The term at which a finite series ends is a range of its own, and has no others to hide.
  sum.conclusive = q != Residue(0) && (r != Residue(0) || last - first == 1);
  return sum;
}

SumResidues merged(const SumResidues& left, const SumResidues& right) {
  const auto& [r1, q1, t1, dq1, dt1] = left.numbers;
  const auto& [r2, q2, t2, dq2, dt2] = right.numbers;
  return {{r1 * r2, q1 * q2, t1 * q2 + r1 * t2, dq1 * q2 + q1 * dq2, dt1 * q2 + r1 * dt2 + t1 * dq2},
          left.conclusive && right.conclusive};
}

}  // namespace pidigits
