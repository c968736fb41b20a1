// The series' leaves in the lanes of every vector unit that this machine has.
#include "bigint/integer/mpz.hpp"
#include "kernels/ntt/cpu/kernels.hpp"
#include "support/numbers.hpp"

namespace pidigits::test {
namespace {

// Up to the term `last`, its values are not negative and leave a bit of their limbs to spare. Some have the
// factor last - k, and so coefficients of both signs.
struct RandomPolynomial {
  std::vector<mpz_class> coefficients;
  PackedPolynomial packed{};

  RandomPolynomial(Numbers& numbers, int limbs, u64 last) {
    const i64 room = bits_of(limbs) - 1, k_bits = std::bit_width(last);
    const auto degree = static_cast<int>(numbers.between(0, std::min<i64>((room - 4) / k_bits, 7)));
    const auto below = [&](i64 bits) { return shifted(numbers.number(limbs), bits - bits_of(limbs)); };
    const bool vanishes = degree > 0 && numbers.between(0, 3) == 0;
    coefficients.resize(degree + 1);
    for (int power = 0; power <= degree - (vanishes ? 1 : 0); ++power) {
      const mpz_class c =
          below(room - std::bit_width(static_cast<unsigned>(degree)) - (power + (vanishes ? 1 : 0)) * k_bits);
      coefficients[power] += vanishes ? c * mpz_of(last) : c;
      if (vanishes) coefficients[power + 1] -= c;
    }
    packed.degree = degree;
    packed.width = limbs;
    for (int power = 0; power <= degree; ++power) {
      const mpz_class twos_complement = low_limbs(coefficients[power], limbs);
      mpz_export(&packed.limbs[static_cast<u64>(power) * limbs], nullptr, -1, sizeof(u64), 0, 0,
                 twos_complement.get_mpz_t());
    }
  }

  mpz_class operator()(u64 k) const {
    mpz_class value;
    for (u64 power = coefficients.size(); power-- != 0;) value = value * mpz_of(k) + coefficients[power];
    return value;
  }
};

}  // namespace

TEST_CASE("Every vector unit sums leaves as their definition says, modulo their size", "[series]") {
  Numbers numbers(47);
  Calculator calculator(CalculatorSettings::of({}, MultiplierChoice::ntt, 1, u64{1} << 26));
  for (const cpu_ntt::Kernels* kernels : cpu_ntt::usable_kernels()) {
    for (int trial = 0; trial < trials(500); ++trial) {
      const ValueWidths widths{static_cast<int>(numbers.between(1, cpu_ntt::kMaxWidthsInLanes.wide)),
                               static_cast<int>(numbers.between(1, cpu_ntt::kMaxWidthsInLanes.narrow))};
      const u64 count = numbers.between(1, kernels->lanes()), terms = numbers.size(40);
      const u64 first = trial % 4 == 0 ? kMaxTerms - count * terms : numbers.size(kMaxTerms / 2);
      const u64 last = first + count * terms - 1 + (trial % 2 == 0 ? 0 : 1),
                size = numbers.between(1, kSeriesLeafLimbs);
      const RandomPolynomial p(numbers, widths.wide, last), q(numbers, widths.wide, last),
          r(numbers, widths.narrow, last);
      const auto signs = static_cast<Signs>(trial % 3);
      const Buffer out[] = {calculator.allocate(size, count), calculator.allocate(size, count),
                            calculator.allocate(size, count)};
      kernels->sum_leaves(
          {{p.packed, q.packed, r.packed, signs, 0}, widths, first, terms, out[0], out[1], out[2], {}, {}},
          0);
      for (u64 leaf = 0; leaf < count; ++leaf) {
        CAPTURE(kernels->name(), trial, leaf);
        mpz_class exact[] = {1, 1, 0};  // R, Q and T
        for (u64 i = 0, k = first + leaf * terms; i < terms; ++i, ++k) {
          const bool is_negative =
              signs != kAllPositive && (signs == kFirstPositive ? i : terms - 1 - i) % 2 != 0;
          exact[2] = exact[2] * q(k) + (is_negative ? -1 : 1) * exact[0] * p(k);
          exact[1] *= q(k);
          exact[0] *= r(k);
        }
        for (int i = 0; i < 3; ++i)
          REQUIRE((to_mpz(calculator, out[i].items(leaf, 1)) == low_limbs(exact[i], size)));
      }
    }
  }
}

}  // namespace pidigits::test
