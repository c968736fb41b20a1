#include "library/number.hpp"

#include <bit>
#include <climits>

#include "kernels/limbs/cpu.hpp"
#include "platform/error.hpp"

namespace pidigits::library {
namespace {

// Bounds further apart than this would waste more work than a wait costs.
constexpr u64 kMaxSlackBits = 1 << 22;
// The spectra of a longer divisor are kept only for a Modulus: they take a dozen times its own memory.
constexpr u64 kMaxRecurringLimbs = 1 << 20;

}  // namespace

MpzView::MpzView(const Limbs& magnitude, bool negative) {
  if (magnitude.size > kMaxGmpBits / kLimbBits) throw LimitError("the number is too long for GMP");
  const auto size = gmp_size(magnitude.size);
  mpz_roinit_n(view_, magnitude.data, negative ? -size : size);
}

Number::~Number() {
  if (on_device_) device.discard(std::move(on_device_));
}

const Number& Number::of(const Integer& x) {
  if (x.value_) return *x.value_;
  static const Integer& zero = *new Integer(0);
  return *zero.value_;
}

Integer Number::wrap(std::shared_ptr<const Number> value) {
  Integer x;
  x.value_ = std::move(value);
  return x;
}

void Number::set_host_limbs(const Limbs& limbs) {
  const u64 bits = cpu::bit_length(limbs);
  host_ = limbs.low(ceil_div(bits, kLimbBits));
  min_bits_.store(bits, std::memory_order_relaxed);
  max_bits_.store(bits, std::memory_order_relaxed);
}

Integer Number::from_word(SharedDevice& device, u64 magnitude, bool negative) {
  auto value = std::make_shared<Number>(device, negative);
  value->word_ = magnitude;
  value->set_host_limbs({&value->word_, 1});
  return wrap(std::move(value));
}

Integer Number::from_limbs(SharedDevice& device, std::span<const u64> magnitude, bool negative) {
  const Limbs source{const_cast<u64*>(magnitude.data()), magnitude.size()};
  const u64 bits = cpu::bit_length(source);
  const u64 size = ceil_div(bits, kLimbBits);
  if (size <= 1) return from_word(device, source.limb(0, 0), negative);
  if (size <= device.short_limbs()) {
    require_room_for_gmp(size);
    return from_mpz(device, mpz_class(MpzView(source.low(size), negative)));
  }
  const DeviceLock held(device, size);
  Buffer limbs = held.calculator().allocate(size);
  held.calculator().backend().upload(limbs, source.data);
  return from_result(held, std::move(limbs), negative, BitBounds{bits, bits});
}

Integer Number::from_mpz(SharedDevice& device, mpz_class x) {
  const Limbs limbs = limbs_of(x.get_mpz_t());
  const bool negative = x < 0;
  if (device.is_gpu() && limbs.size > device.short_limbs())
    return from_limbs(device, {limbs.data, limbs.size}, negative);
  auto value = std::make_shared<Number>(device, negative);
  value->set_host_limbs(limbs_of(value->mpz_.emplace(std::move(x)).get_mpz_t()));
  return wrap(std::move(value));
}

Integer Number::from_result(const DeviceLock& held, Buffer magnitude, bool negative,
                            std::optional<BitBounds> bounds) {
  SharedDevice& device = held.device();
  Calculator& calculator = held.calculator();
  if (!bounds || !device.is_gpu() || bounds->maximum - bounds->minimum > kMaxSlackBits) {
    const u64 bits = magnitude.size == 0 ? 0 : calculator.backend().bit_length(magnitude);
    bounds = {bits, bits};
  }
  const Limbs used = magnitude.low(ceil_div(bounds->maximum, kLimbBits));
  if (used.size <= device.short_limbs()) {
    mpz_class x = pidigits::to_mpz(calculator, used);
    if (negative) x = -x;
    return from_mpz(device, std::move(x));
  }
  // A short difference of long numbers must not hold on to their room.
  if (magnitude.size > 2 * used.size) {
    magnitude = natural::shift(calculator, used, 0);
  } else {
    magnitude.keep(used);
  }
  calculator.memory().detach(magnitude);
  auto value = std::make_shared<Number>(device, negative);
  value->on_host_ = !device.is_gpu();
  if (value->on_host_) value->host_ = magnitude;
  value->min_bits_ = bounds->minimum;
  value->max_bits_ = std::min<u64>(bounds->maximum, bits_of(magnitude.size));
  value->on_device().limbs = std::move(magnitude);
  return wrap(std::move(value));
}

u64 Number::bit_length() const {
  if (min_bits_ != max_bits_) {
    const DeviceLock held(device);
    const u64 bits = max_bits_ == 0 ? 0 : held.calculator().backend().bit_length(limbs(held));
    max_bits_ = bits;
    min_bits_ = bits;
  }
  return max_bits_;
}

mpz_class Number::to_mpz() const {
  mpz_class x;
  if (on_host_) {
    std::copy_n(host_.data, host_.size, writable_limbs(x.get_mpz_t(), host_.size + 1));
    mpz_limbs_finish(x.get_mpz_t(), gmp_size(host_.size));
  } else {
    const DeviceLock held(device);
    x = pidigits::to_mpz(held.calculator(), limbs(held));
  }
  if (negative) x = -x;
  return x;
}

std::vector<u64> Number::to_limbs() const {
  if (on_host_) return {host_.data, host_.data + host_.size};
  const DeviceLock held(device);
  return download(held.calculator(), limbs(held).low(ceil_div(bit_length(), kLimbBits)));
}

std::optional<u64> Number::word() const {
  return on_host_ && host_.size <= 1 ? std::optional(host_.limb(0, 0)) : std::nullopt;
}

Number::OnDevice& Number::on_device() const {
  if (!on_device_) on_device_ = std::make_shared<OnDevice>();
  return *on_device_;
}

Limbs Number::limbs(const DeviceLock& held) const {
  if (!device.is_gpu() || (on_host_ && host_.size == 0)) return host_;
  Buffer& limbs = on_device().limbs;
  if (limbs.size == 0) {
    Buffer sent = pidigits::from_mpz(held.calculator(), view());
    held.calculator().memory().detach(sent);
    limbs = std::move(sent);
  }
  return limbs.low(max_limbs());
}

natural::Barrett& Number::as_modulus(const DeviceLock& held) const {
  std::optional<natural::Barrett>& modulus = on_device().modulus;
  const u64 size = ceil_div(bit_length(), kLimbBits);
  return modulus ? *modulus : modulus.emplace(held.calculator(), limbs(held).low(size));
}

bool Number::recurs_as_divisor(const DeviceLock& /*held*/) const {
  OnDevice& state = on_device();
  return state.modulus || (std::exchange(state.has_divided, true) && max_limbs() <= kMaxRecurringLimbs);
}

Integer on(SharedDevice& device, const Integer& x) {
  const Number& value = Number::of(x);
  if (&value.device == &device) return x;
  return Number::from_limbs(device, value.to_limbs(), value.negative);
}

}  // namespace pidigits::library
