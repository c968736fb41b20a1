#include "commands/benchmark/multiply.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "bigint/calculator.hpp"
#include "bigint/integer/mpz.hpp"
#include "bigint/integer/natural.hpp"
#include "platform/error.hpp"
#include "platform/host.hpp"
#include "platform/threads.hpp"

namespace pidigits::bench {
namespace {

constexpr u64 kMostBits = u64{1} << 35;  // GMP's integers end just short of 2^37 bits
constexpr u64 kHostBytesPerBit = 3;      // the operands, both products, and GMP's transforms
constexpr double kGmpBitsPerSecond = 1e8;

Mpz random_number(u64 bits, u64 seed) {
  Mpz x;
  const auto size = static_cast<mp_size_t>(ceil_div(bits, 64));
  std::generate_n(mpz_limbs_write(x, size), size, std::mt19937_64(seed));
  mpz_limbs_finish(x, size);
  mpz_tdiv_r_2exp(x, x, bits);
  mpz_setbit(x, bits - 1);
  return x;
}

// With the peak known from a rehearsal, the memory is allocated once, and not while it is timed.
CalculatorSettings settings_for(const DeviceInfo& device, int threads, u64 bits) {
  Calculator rehearsal(
      CalculatorSettings::of(device, MultiplierChoice::automatic, threads, device.free_memory / 16 * 15),
      Calculator::Mode::rehearsal);
  const Buffer x = rehearsal.allocate(ceil_div(bits, 64));
  const Buffer y = rehearsal.allocate(ceil_div(bits, 64));
  natural::multiply(rehearsal, x, y);
  return rehearsal.planned_settings();
}

}  // namespace

std::vector<Row> multiply_rows(const DeviceInfo& device, int threads, u64 bits) {
  const Mpz x = random_number(bits, 1);
  const Mpz y = random_number(bits, 2);

  Calculator calculator(settings_for(device, threads, bits));
  const Buffer device_x = from_mpz(calculator, x);
  const Buffer device_y = from_mpz(calculator, y);
  Buffer ours;
  const Timing our_time = measure([&] {
    ours = {};
    return seconds_of([&] {
      ours = natural::multiply(calculator, device_x, device_y);
      calculator.backend().synchronize();
    });
  });

  Mpz theirs;
  const Timing their_time = measure([&] { return seconds_of([&] { mpz_mul(theirs, x, y); }); });
  const bool agrees = to_mpz(calculator, ours) == theirs;
  return {{bits, "pidigits", thread_count(threads), our_time, agrees}, {bits, "gmp", 1, their_time, agrees}};
}

double multiply_seconds(const DeviceInfo& device, int threads, u64 bits) {
  const u64 most = std::min(describe_host().free_memory / kHostBytesPerBit, kMostBits);
  if (bits > most) {
    throw ResourceError(fmt::format("{} bits are too many for this benchmark: here it takes at most {}",
                                    fmt::group_digits(bits), fmt::group_digits(most)));
  }
  const CalculatorSettings settings = settings_for(device, threads, bits);
  const double seconds = static_cast<double>(bits) / kGmpBitsPerSecond;
  return seconds_to_measure(seconds) * (settings.device.kind == DeviceKind::cpu ? 2 : 1);
}

}  // namespace pidigits::bench
