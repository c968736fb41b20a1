#include "support/numbers.hpp"

#include <fmt/format.h>

namespace pidigits::test {

u64 Numbers::size(u64 maximum) {
  return between(1, std::min(maximum, u64{1} << between(0, std::bit_width(maximum))));
}

mpz_class Numbers::number(u64 size, Pattern pattern, int word_bits) {
  std::vector<u64> limbs(size,
                         pattern == Pattern::all_ones || pattern == Pattern::under_half_range ? ~u64{0} : 0);
  if (pattern == Pattern::random) std::ranges::generate(limbs, std::ref(random_));
  if (pattern == Pattern::single_bit) limbs[between(0, size - 1)] = u64{1} << between(0, kLimbBits - 1);
  if (pattern == Pattern::long_runs) {
    for (u64 place = 0, run = 0; place < size; place += run) {
      run = std::min(this->size(size), size - place);
      std::fill_n(&limbs[place], run, 0 - between(0, 1));
      limbs[place] += between(0, 2) - 1;
    }
  }
  if (pattern == Pattern::under_half_range) {
    for (u64 bit = word_bits - 1; bit < size * kLimbBits; bit += word_bits) {
      limbs[bit / kLimbBits] ^= u64{1} << bit % kLimbBits;
    }
  }
  mpz_class x;
  mpz_import(x.get_mpz_t(), size, -1, sizeof(u64), 0, 0, limbs.data());
  return x;
}

std::vector<MultiplierChoice> multipliers() {
  if (device().kind == DeviceKind::cpu) return {MultiplierChoice::ntt, MultiplierChoice::gmp};
  if (device().kind == DeviceKind::opencl) return {MultiplierChoice::ntt};
  return {MultiplierChoice::ntt, MultiplierChoice::cufft};
}

CalculatorSettings settings(MultiplierChoice multiplier, u64 memory, int threads) {
  const DeviceInfo info = open_device(device());
  auto chosen = CalculatorSettings::of(info, multiplier, threads, info.free_memory);
  if (memory != 0) chosen.tiers.front().bytes = memory;
  return chosen;
}

std::string text_of(const mpz_class& x, int base, std::size_t width) {
  const std::string text = x.get_str(base);
  return std::string(width - std::min(width, text.size()), '0') + text;
}

Buffer upload(Calculator& calculator, const std::vector<mpz_class>& numbers, u64 size) {
  std::vector<u64> limbs(numbers.size() * size);
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    std::copy_n(mpz_limbs_read(numbers[i].get_mpz_t()), mpz_size(numbers[i].get_mpz_t()), &limbs[i * size]);
  }
  Buffer batch = calculator.allocate(size, numbers.size());
  calculator.backend().upload({batch.data, limbs.size()}, limbs.data());
  return batch;
}

mpz_class shifted(const mpz_class& x, i64 bits) {
  return bits >= 0 ? mpz_class(x << bits) : mpz_class(x >> -bits);
}

mpz_class low_limbs(const mpz_class& x, u64 size) {
  mpz_class out;
  mpz_fdiv_r_2exp(out.get_mpz_t(), x.get_mpz_t(), bits_of(size));
  return out;
}

bool fits(const mpz_class& x, u64 bits) { return shifted(x, -static_cast<i64>(bits)) == 0; }

std::string length_and_ends(const mpz_class& x) {
  const auto size = static_cast<mp_size_t>(mpz_size(x.get_mpz_t()));
  return fmt::format("{} limbs, {:016x}...{:016x}", size, mpz_getlimbn(x.get_mpz_t(), size - 1),
                     mpz_getlimbn(x.get_mpz_t(), 0));
}

}  // namespace pidigits::test
