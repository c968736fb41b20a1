#include "series/sizes.hpp"

#include <cmath>

namespace pidigits {
namespace {

// The bits by which T can exceed Q, since T/Q is under twice its first term.
double t_excess(const Series& series, u64 last) {
  return std::max(std::log2(series.a(last)) + 1 - bits_per_term(series), 0.0);
}

}  // namespace

double bits_per_term(const Series& series) {
  return std::log2(static_cast<double>(series.scale) /
                   static_cast<double>(series.p[0].slope * series.p[1].slope * series.p[2].slope));
}

double log2_q(const Series& series, u64 first, u64 last) {
  int sign = 0;  // lgamma itself would write to a global
  const double log_product =
      lgamma_r(static_cast<double>(last), &sign) - lgamma_r(static_cast<double>(first), &sign);
  return static_cast<double>(last - first) * std::log2(series.scale) + 3 * log_product / std::log(2);
}

Sizes::Sizes(const Series& series, u64 first, u64 last, double cancelled) {
  const auto limbs = [](double bits) { return static_cast<u64>((bits + 1) / kLimbBits) + 1; };
  const double q_bits = log2_q(series, first, last) - cancelled;
  p = limbs(q_bits - bits_per_term(series) * static_cast<double>(last - first));
  q = limbs(q_bits + t_excess(series, last));
}

u64 terms_that_fit(const Series& series, u64 last, u64 limbs) {
  const double room = static_cast<double>(bits_of(limbs)) - 2 - t_excess(series, last);
  return 2 * static_cast<u64>(room / log2_q(series, last, last + 1) / 2);
}

u64 terms_for(const Series& series, u64 precision) {
  return static_cast<u64>(static_cast<double>(bits_of(precision + 1)) / bits_per_term(series)) + 2;
}

// Those terms enter the sum scaled by P/Q of the terms before them.
u64 precision_after(const Series& series, u64 first, u64 middle, u64 precision) {
  const double bits = static_cast<double>(middle - first) * bits_per_term(series);
  return precision - std::min(precision, static_cast<u64>(bits / kLimbBits));
}

}  // namespace pidigits
