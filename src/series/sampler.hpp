// Keeps the dry run of a very long series short. Ranges of about one size cost about the same, so only the
// first of each size is gone through: some for each level of the tree. The top of the tree is never left out,
// since it sets the peak of the memory.
#pragma once

#include <array>
#include <functional>
#include <map>

#include "bigint/calculator.hpp"
#include "series/segment.hpp"

namespace pidigits {

struct PartialSum;

class Sampler {
 public:
  // For ranges within [first, last). It does nothing unless the calculator samples so long a series.
  Sampler(Calculator& calculator, const Segment& segment, u64 first, u64 last);

  // What `compute` gives for the terms [first, last), or numbers of those sizes.
  PartialSum sum(u64 first, u64 last, u64 precision, const std::function<PartialSum()>& compute);

 private:
  // For each term.
  struct Sample {
    Totals cost;
    double cancelled;
  };

  Calculator& calculator_;
  Segment segment_;
  u64 max_terms_;  // of a range that may be left out
  std::map<std::array<int, 3>, Sample> samples_;
};

}  // namespace pidigits
