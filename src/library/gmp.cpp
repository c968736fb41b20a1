#include "pidigits/gmp.hpp"

#include <atomic>

#include "bigint/integer/mpz.hpp"
#include "bigint/multiply/cpu_ntt_multiplier.hpp"
#include "library/operands.hpp"
#include "platform/host.hpp"

namespace pidigits {
namespace {

using library::Number;
using library::SharedDevice;

// Rough costs on an H100 and one core of its host, from bench/drop_in.cpp. Sizes are in limbs.
constexpr double kGpuStartupSeconds = 0.3;
constexpr double kGpuProductSeconds = 80e-6;
constexpr double kGpuLimbSeconds = 1.8e-9;
constexpr u64 kMinTransformLimbs = CpuNttMultiplier::kMinWinningLimbs;

// Like mpz_mul, the drop-in product keeps to the calling thread, so callers' own threads do not wait for each
// other.
Calculator& own_calculator() {
  static const DeviceInfo host = describe_host();
  thread_local Calculator calculator(
      CalculatorSettings::of(host, MultiplierChoice::automatic, 1, host.free_memory));
  return calculator;
}

// Unlike mpz_mul alone, this throws where memory runs out.
void multiply_with_gmp(mpz_ptr out, mpz_srcptr x, mpz_srcptr y) {
  require_room_for_gmp(library::kGmpLinearRoom * (mpz_size(x) + mpz_size(y)));
  mpz_mul(out, x, y);
}

// A program that makes only a few products is better off without the GPU's start-up. So the GPU is opened
// once it would have saved that much, which at worst doubles the loss.
bool gpu_wins(const Term& term) {
  const Product product{{nullptr, term.size()}, {term}};
  const std::optional<Estimate> on_cpu = own_calculator().settings().multiplier->estimate({&product, 1});
  const double saving = on_cpu.value_or(Estimate{}).seconds - kGpuProductSeconds -
                        kGpuLimbSeconds * static_cast<double>(term.size());
  static std::atomic<double> saved = 0;
  return (kHasCuda || kHasOpenCl) && saving > 0 && (saved += saving) > kGpuStartupSeconds;
}

// `out` may be an operand, and stays as it was if this throws.
void multiply_on_cpu(mpz_ptr out, const Term& term, bool negative) {
  mpz_class product;
  u64* const limbs = writable_limbs(product.get_mpz_t(), term.size());
  thread_local library::MemoryGauge gauge;
  gauge.update(own_calculator(), term.size());
  own_calculator().multiply({{{limbs, term.size()}, {term}}});
  const auto size = gmp_size(term.size());
  mpz_limbs_finish(product.get_mpz_t(), negative ? -size : size);
  mpz_swap(out, product.get_mpz_t());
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
  return Number::from_limbs(SharedDevice::named(device), {mpz_limbs_read(x), mpz_size(x)}, mpz_sgn(x) < 0);
}

void to_mpz(mpz_ptr out, const Integer& x) {
  const Number& value = Number::of(x);
  if (value.is_on_host()) return mpz_swap(out, value.to_mpz().get_mpz_t());
  const library::DeviceLock held(value.device);
  to_mpz(held.calculator(), out, value.limbs(held));  // into pages that `out` may have touched already
  if (value.negative) mpz_neg(out, out);
}

void multiply(mpz_ptr out, mpz_srcptr x, mpz_srcptr y) {
  const Term term{limbs_of(x), limbs_of(y)};
  if (term.size() < 2 * kMinTransformLimbs) return multiply_with_gmp(out, x, y);
  if (const auto product = gpu_wins(term) ? product_on_gpu(x, y) : std::nullopt) return to_mpz(out, *product);
  if (term.shorter() < kMinTransformLimbs) return multiply_with_gmp(out, x, y);
  multiply_on_cpu(out, term, mpz_sgn(x) != mpz_sgn(y));
}

}  // namespace pidigits
