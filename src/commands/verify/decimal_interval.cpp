#include "commands/verify/decimal_interval.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "bigint/integer/mpz.hpp"
#include "bigint/integer/natural.hpp"
#include "bigint/radix/from_decimal.hpp"
#include "digits/words.hpp"
#include "platform/error.hpp"

namespace pidigits {
namespace {

constexpr u64 kWordsAtOnce = 1 << 16;
constexpr u64 kHexPerDecimal = 0xd49a784bcd1b8afe;  // log16(10) 2^64, rounded down
constexpr u64 kShownDigits = 32;

// Fills `words` with the file's first `count` digits, 19 to a limb, the last digits in the lowest limb.
void upload_words(Calculator& calculator, const Limbs& words, const DigitFile& file, u64 count) {
  PlaceReader reader(file);
  std::string text(words.size * kDecimalsPerLimb - count, '0');
  std::vector<u64> limbs;
  for (u64 left = words.size, place = 1; left != 0; text.clear()) {
    limbs.resize(std::min(left, kWordsAtOnce));
    while (text.size() < limbs.size() * kDecimalsPerLimb) {
      const std::string_view digits = reader.read(place, limbs.size() * kDecimalsPerLimb - text.size());
      text += digits;
      place += digits.size();
    }
    for (u64 i = 0; i < limbs.size(); ++i)
      limbs[limbs.size() - 1 - i] = pack_word<10>(&text[i * kDecimalsPerLimb]);
    left -= limbs.size();
    calculator.backend().upload(words.from(left).low(limbs.size()), limbs.data());
  }
}

// Truncated decimals put hex places 1 to H, as an integer, in [low, low + above]. Decimals that were rounded
// up put them up to half a unit of the last decimal lower: in [low - below, low].
struct Bounds {
  mpz_class low;  // at least its limbs within the window
  mpz_class above;
  mpz_class below;
};

Bounds bounds_of(Calculator& calculator, u64 decimals, PlaceRange window,
                 const std::function<void(const Limbs&)>& fill) {
  Buffer value = calculator.allocate(ceil_div(decimals, kDecimalsPerLimb));
  fill(value);
  from_decimal(calculator, value);

  // The last decimal's unit is 16^H / 10^N = 2^shift / divisor, in lowest terms.
  const u64 twos = std::min(4 * window.last, decimals);
  const auto shift = static_cast<i64>(4 * window.last - twos);
  value = natural::shift(calculator, value, shift);
  const Buffer divisor =
      natural::shift(calculator, natural::power(calculator, 5, decimals), static_cast<i64>(decimals - twos));
  const auto [low, remainder] = natural::divide(calculator, value, divisor);

  value = natural::power(calculator, 2, 0);
  const Buffer span = calculator.allocate(std::max<u64>(divisor.size, shift / kLimbBits) + 2);
  Bounds bounds;
  bounds.low = to_mpz(calculator, low.low(ceil_div(4 * window.count(), kLimbBits)));
  // above = floor((remainder + 2^shift - 1) / divisor), and below = ceil((2^shift / 2 - remainder) /
  // divisor).
  calculator.combine({span, {value, 1, shift}, {remainder}, -1});
  bounds.above = to_mpz(calculator, natural::divide(calculator, span, divisor).quotient);
  calculator.combine({span, {value, 1, shift}, {natural::subtract(calculator, divisor, remainder), 2}, -1});
  bounds.below =
      to_mpz(calculator, natural::divide(calculator, natural::shift(calculator, span, -1), divisor).quotient);
  return bounds;
}

// The work of the conversion. Throws ResourceError where it does not fit.
double plan_by_dry_run(const Calculator& calculator, const DigitFile& file, u64 decimals, PlaceRange window) {
  Calculator dry_run(calculator.settings(), Calculator::Mode::dry_run);
  try {
    bounds_of(dry_run, decimals, window, [](const Limbs&) {});
  } catch (const ResourceError&) {
    throw ResourceError(
        fmt::format("{} MiB of free memory are too few to convert {} decimals of {} to binary",
                    calculator.settings().tiers.front().bytes >> 20, decimals, file.name));
  }
  return dry_run.totals().work;
}

// x modulo 16^count, as that many digits.
std::string hex_text(mpz_class x, u64 count) {
  mpz_fdiv_r_2exp(x.get_mpz_t(), x.get_mpz_t(), gmp_count(4 * count));
  std::string text(count + 2, '\0');
  mpz_get_str(text.data(), 16, x.get_mpz_t());
  text.resize(text.find('\0'));
  return std::string(count - text.size(), '0') + text;
}

Difference first_difference(PlaceRange window, std::string_view expected, std::string_view found) {
  const u64 at = std::mismatch(expected.begin(), expected.end(), found.begin()).first - expected.begin();
  const u64 start = at - std::min(at, kShownDigits / 2);
  return {16,
          window.first + start,
          window.first + at,
          std::string(expected.substr(start, kShownDigits)),
          std::string(found.substr(start, kShownDigits)),
          ""};
}

// Whether x - y, modulo 16^count, is at most `limit`.
bool exceeds_by_at_most(const mpz_class& x, const mpz_class& y, u64 count, const mpz_class& limit) {
  return gmp_result(mpz_fdiv_r_2exp, mpz_class(x - y), gmp_count(4 * count)) <= limit;
}

}  // namespace

u64 hex_places_within(u64 decimals) { return multiply_high(decimals, kHexPerDecimal); }

u64 decimals_for(u64 hex_places) { return static_cast<u64>((u128{hex_places} << 64) / kHexPerDecimal) + 41; }

Finding judge_decimals(const DigitFile& file, PlaceRange window,
                       const std::function<std::string()>& pi_digits, const DeviceInfo& device, int threads,
                       const std::function<void(double)>& progress) {
  const u64 decimals = std::min(file.places, decimals_for(window.last));
  Calculator calculator(
      CalculatorSettings::of(device, MultiplierChoice::automatic, threads, device.free_memory));
  const double work = plan_by_dry_run(calculator, file, decimals, window);
  calculator.on_work([&] { progress(std::min(calculator.totals().work / work, 1.0)); });
  const Bounds bounds = bounds_of(calculator, decimals, window, [&](const Limbs& words) {
    upload_words(calculator, words, file, decimals);
  });

  const std::string expected = pi_digits();
  mpz_class pi;
  if (pi.set_str(expected.c_str(), 16) != 0) throw CheckError("BBP returned no hex digits");
  if (exceeds_by_at_most(pi, bounds.low, window.count(), bounds.above)) return {};
  if (decimals == file.places && exceeds_by_at_most(bounds.low, pi, window.count(), bounds.below)) {
    return {Verdict::rounded, std::nullopt};
  }
  return {Verdict::wrong, first_difference(window, expected, hex_text(bounds.low, window.count()))};
}

}  // namespace pidigits
