#include "pidigits/gmp.hpp"

#include <atomic>
#include <cmath>

#include "bigint/integer/mpz.hpp"
#include "library/value.hpp"

namespace pidigits {
namespace {

using library::SharedDevice;
using library::Value;

// Rough costs on an H100 and one core of its host, from bench/drop_in.cpp. Sizes are in limbs.
constexpr double kGpuStartupSeconds = 0.3;

double gpu_seconds(double longer, double shorter) { return 85e-6 + 2.6e-9 * (longer + shorter); }

double gmp_seconds(double longer, double shorter) {
  return longer * std::min({1.05e-9 * shorter, 4.9e-9 * std::sqrt(shorter), 400e-9});
}

// A program that makes only a few products is better off without the GPU's start-up. So the GPU is opened
// once it would have saved that much, which at worst doubles the loss.
bool gpu_wins(mpz_srcptr x, mpz_srcptr y) {
  const auto longer = static_cast<double>(std::max(mpz_size(x), mpz_size(y)));
  const auto shorter = static_cast<double>(std::min(mpz_size(x), mpz_size(y)));
  const double saving = gmp_seconds(longer, shorter) - gpu_seconds(longer, shorter);
  static std::atomic<double> saved = 0;
  return kHasCuda && saving > 0 && (saved += saving) > kGpuStartupSeconds;
}

// None where the card lacks the room, which the host may have.
std::optional<Integer> product_on_gpu(mpz_srcptr x, mpz_srcptr y) try {
  if (!SharedDevice::named("auto").is_gpu()) return std::nullopt;
  const Integer first = from_mpz(x, "auto");
  return first * (x == y ? first : from_mpz(y, "auto"));
} catch (const ResourceError&) {
  return std::nullopt;
}

}  // namespace

Integer from_mpz(mpz_srcptr x, std::string_view device) {
  return Value::upload(SharedDevice::named(device), {mpz_limbs_read(x), mpz_size(x)}, mpz_sgn(x) < 0);
}

void to_mpz(mpz_ptr out, const Integer& x) {
  const Value& value = Value::of(x);
  to_mpz(library::DeviceLock(value.device).calculator(), out, value.limbs);
  if (value.negative) mpz_neg(out, out);
}

void multiply(mpz_ptr out, mpz_srcptr x, mpz_srcptr y) {
  if (const auto product = gpu_wins(x, y) ? product_on_gpu(x, y) : std::nullopt) return to_mpz(out, *product);
  mpz_mul(out, x, y);
}

}  // namespace pidigits
