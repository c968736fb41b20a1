#include "bigint/radix/from_decimal.hpp"

#include "bigint/integer/natural.hpp"

namespace pidigits {

// Each level joins neighbours of `half` limbs: high 10^(19 half) + low.
void from_decimal(Calculator& calculator, const Limbs& x) {
  Buffer power = natural::power(calculator, 10, kDecimalsPerLimb);
  power.keep(power.low(1));
  for (u64 half = 1; half < x.size; half *= 2) {
    if (half != 1) power = natural::multiply(calculator, power, power);
    const auto join = [&](const Limbs& pairs) {
      calculator.combine(
          {pairs, {pairs.low(half)}, {natural::multiply(calculator, pairs.from(half), power)}});
    };
    const u64 full = x.size / (2 * half);
    if (full != 0) join(Limbs{x.data, 2 * half, full, static_cast<i64>(2 * half)}.items(0, full));
    if (const Limbs rest = x.from(full * 2 * half); rest.size > half) join(rest);
  }
}

}  // namespace pidigits
