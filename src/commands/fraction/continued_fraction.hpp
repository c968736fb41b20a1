// The continued fraction a0 + 1 / (a1 + 1 / (a2 + ...)) of any constant, with every term proven.
#pragma once

#include <gmpxx.h>

#include <map>
#include <span>

#include "engine/run.hpp"

namespace pidigits {

// Nearly all terms are small, and take four bytes.
class FractionTerms {
 public:
  void add(const mpz_class& term);
  void add(std::span<const u64> limbs);

  u64 size() const { return small_.size(); }
  void keep_first(u64 count) { small_.resize(std::min(count, size())); }

  // Calls `visit` with each term, as a u32 or an mpz_class.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (u64 i = 0; i < size(); ++i) small_[i] != 0 ? visit(small_[i]) : visit(others_.at(i));
  }

 private:
  std::vector<u32> small_;  // 0 for one of the others
  std::map<u64, mpz_class> others_;
};

struct ContinuedFraction {
  FractionTerms terms;  // fewer than were asked for, where a rational's end
  DeviceInfo device;
};

// The first `count` terms of the job's constant, on its device and with its threads and budgets. Throws as
// `run` does.
ContinuedFraction continued_fraction(u64 count, const Job& job, const ProgressListener& progress = {});

}  // namespace pidigits
