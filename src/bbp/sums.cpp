#include "bbp/sums.hpp"

#include <chrono>

#include "kernels/bbp/head.hpp"
#include "platform/parallel.hpp"
#include "platform/threads.hpp"

namespace pidigits::bbp {
namespace {

// The head goes to the device in portions that grow until one takes this long. They then outweigh a launch,
// yet keep progress moving and stay clear of a display's watchdog.
constexpr std::chrono::milliseconds kPortionTime{40};
constexpr u64 kFirstPortion = u64{1} << 22;  // terms, over all windows

// After these, a quotient's power of two is under half a unit of the last limb even with its shift of 8. All
// further terms then add up to less than (362/256) (1/2) (1024/1023) < 1 unit.
u64 terms_reaching(u64 skipped, int limbs) { return head_terms(skipped + u64{64} * limbs + 8); }

// 2^e / m mod 1, cut to `limbs` limbs, for e < 64.
Sum power_over(i64 e, u64 m, int limbs) {
  Sum result{};
  u64 remainder = e >= 0 ? (u64{1} << e) % m : 0;
  for (int i = 0; i < limbs; ++i) {
    const i64 bit = e + i64{64} * (i + 1);
    if (bit < 0) continue;
    const u128 dividend = u128{remainder} << 64 | (bit < 64 ? u64{1} << bit : 0);
    result.limb[i] = static_cast<u64>(dividend / m);
    remainder = static_cast<u64>(dividend) - result.limb[i] * m;
  }
  return result;
}

Sum sum_tail(u64 skipped, int limbs, Terms terms) {
  Sum sum{};
  const u64 end = std::min(terms.end, terms_reaching(skipped, limbs));
  for (u64 k = std::max(terms.begin, head_terms(skipped)); k < end; ++k) {
    for (int j = 0; j < kQuotients; ++j) {
      const Quotient q = quotient(j);
      sum.add(power_over(exponent(skipped, k) + q.shift, denominator(q, k), limbs),
              q.negative != (k % 2 == 1));
    }
  }
  return sum;
}

}  // namespace

u64 term_count(const Windows& windows) {
  return terms_reaching(windows.skipped(windows.count - 1), windows.limbs);
}

std::vector<Sum> partial_sums(Device device, int threads, const Windows& windows, Terms terms,
                              const std::function<void(u64 term)>& reached) {
  std::vector<Sum> sums(windows.count);
  parallel_for(windows.count > 64 ? thread_count(threads) : 1, windows.count,
               [&](u64 i, int /*worker*/) { sums[i] = sum_tail(windows.skipped(i), windows.limbs, terms); });

  Terms left = terms.below(head_terms(windows.skipped(windows.count - 1)));
  u64 length = ceil_div(kFirstPortion, windows.count);
  while (left.size() > 0) {
    const auto start = std::chrono::steady_clock::now();
    const Arithmetic arithmetic = quickest_arithmetic(device, left.begin);
    const Terms portion = left.below(left.begin + length).below(term_limit(arithmetic));
    const std::vector<Sum> parts = sum_head(device, threads, arithmetic, windows, portion);
    for (u64 i = 0; i < windows.count; ++i) sums[i] += parts[i];
    if (portion.size() == length && std::chrono::steady_clock::now() - start < kPortionTime) length *= 4;
    left.begin = portion.end;
    if (reached) reached(left.begin);
  }
  return sums;
}

}  // namespace pidigits::bbp
