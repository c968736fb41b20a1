#include "series/sampler.hpp"

#include <cmath>

#include "series/splitting.hpp"

namespace pidigits {
namespace {

constexpr u64 kTopRanges = 8;

// Four to each power of two.
int size_class(u64 size) { return static_cast<int>(4 * std::log2(static_cast<double>(size + 1))); }

}  // namespace

Sampler::Sampler(Calculator& calculator, const Segment& segment, u64 first, u64 last)
    : calculator_(calculator),
      segment_(segment),
      max_terms_(calculator.is_dry_run() && calculator.samples(Sizes(segment, first, last).q)
                     ? (last - first) / kTopRanges
                     : 0) {}

PartialSum Sampler::sum(u64 first, u64 last, u64 precision, const std::function<PartialSum()>& compute) {
  if (last - first > max_terms_) return compute();
  const auto terms = static_cast<double>(last - first);
  const u64 size = Sizes(segment_, first, last).q;
  const std::array key{size_class(last - first), size_class(size), size_class(std::min(size, precision))};
  if (const auto known = samples_.find(key); known != samples_.end()) {
    calculator_.count_left_out(known->second.cost * terms);
    return allocate_standard_sum(calculator_, segment_, first, last, precision,
                                 known->second.cancelled * terms);
  }
  const Totals before = calculator_.totals();
  PartialSum sum = compute();
  samples_[key] = {(calculator_.totals() - before) * (1 / terms), sum.cancelled / terms};
  return sum;
}

}  // namespace pidigits
