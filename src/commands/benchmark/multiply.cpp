#include "commands/benchmark/multiply.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <random>

#include "bigint/calculator.hpp"
#include "bigint/integer/mpz.hpp"
#include "bigint/integer/natural.hpp"
#include "kernels/limbs/residue.hpp"
#include "platform/error.hpp"
#include "platform/host.hpp"
#include "platform/threads.hpp"

namespace pidigits::bench {
namespace {

constexpr u64 kMaxBits = std::bit_floor(kMaxGmpBits) / 2;  // of each operand
constexpr u64 kHostBytesPerBit = 3;     // the operands, both products, and GMP's transforms
constexpr u64 kHostBytesPerOwnBit = 1;  // without GMP's product
constexpr double kGmpBitsPerSecond = 1e8;

mpz_class random_number(u64 bits, u64 seed) {
  mpz_class x;
  const auto size = gmp_size(ceil_div(bits, 64));
  std::generate_n(mpz_limbs_write(x.get_mpz_t(), size), size, std::mt19937_64(seed));
  mpz_limbs_finish(x.get_mpz_t(), size);
  mpz_tdiv_r_2exp(x.get_mpz_t(), x.get_mpz_t(), gmp_count(bits));
  mpz_setbit(x.get_mpz_t(), gmp_count(bits - 1));
  return x;
}

struct PlannedProduct {
  CalculatorSettings settings;
  double seconds;  // an estimate
};

// With the peak known from a dry run, the memory is allocated once, and not while it is timed.
PlannedProduct plan_product(const DeviceInfo& device, const Settings& settings, u64 bits) {
  Calculator dry_run(
      CalculatorSettings::of(device, settings.multiplier, settings.threads, device.free_memory / 16 * 15),
      Calculator::Mode::dry_run);
  const Buffer x = dry_run.allocate(ceil_div(bits, 64));
  const Buffer y = dry_run.allocate(ceil_div(bits, 64));
  natural::multiply(dry_run, x, y);
  return {dry_run.planned_settings(), dry_run.totals().seconds};
}

Residue residue_by_gmp(const mpz_class& x) { return Residue(mod_limb(x.get_mpz_t(), Residue::kPrime)); }

}  // namespace

std::vector<Row> multiply_rows(const DeviceInfo& device, const Settings& settings, u64 bits) {
  const mpz_class x = random_number(bits, 1);
  const mpz_class y = random_number(bits, 2);

  Calculator calculator(plan_product(device, settings, bits).settings);
  const Buffer device_x = from_mpz(calculator, x);
  const Buffer device_y = from_mpz(calculator, y);
  Buffer ours;
  const auto trial = [&] {
    ours = {};
    return seconds_of([&] {
      ours = natural::multiply(calculator, device_x, device_y);
      calculator.backend().synchronize();
    });
  };
  const std::string multiplier(calculator.settings().multiplier->name());
  Row our_row{bits, "pidigits", multiplier, thread_count(settings.threads), measure(trial, settings.runs),
              false};
  if (!settings.with_gmp) {
    our_row.agrees = residue_by_gmp(to_mpz(calculator, ours)) == residue_by_gmp(x) * residue_by_gmp(y);
    return {our_row};
  }

  mpz_class theirs;
  const Timing their_time = measure([&] { return seconds_of([&] { theirs = x * y; }); }, settings.runs);
  our_row.agrees = to_mpz(calculator, ours) == theirs;
  return {our_row, {bits, "gmp", "gmp", 1, their_time, our_row.agrees}};
}

double multiply_seconds(const DeviceInfo& device, const Settings& settings, u64 bits) {
  const u64 bytes_per_bit = settings.with_gmp ? kHostBytesPerBit : kHostBytesPerOwnBit;
  const u64 maximum = std::min(describe_host().free_memory / bytes_per_bit, kMaxBits);
  if (bits > maximum) {
    throw ResourceError(fmt::format("{} bits are too many for this benchmark: here it takes at most {}",
                                    fmt::group_digits(bits), fmt::group_digits(maximum)));
  }
  const double gmp_seconds = static_cast<double>(bits) / kGmpBitsPerSecond;
  return seconds_to_measure(plan_product(device, settings, bits).seconds, settings.runs) +
         (settings.with_gmp ? seconds_to_measure(gmp_seconds, settings.runs) : 0);
}

}  // namespace pidigits::bench
