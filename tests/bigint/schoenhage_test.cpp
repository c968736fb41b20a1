#include "bigint/multiply/schoenhage.hpp"

#include <set>

#include "support/products.hpp"
#include "support/worst_multiplier.hpp"

namespace pidigits::test {
namespace {

// Sizes are in limbs. All long numbers spill.
CalculatorSettings with_host(u64 device, u64 host) {
  CalculatorSettings chosen = settings(MultiplierChoice::ntt);
  chosen.tiers = {{.bytes = device * sizeof(u64), .reserve = device * sizeof(u64)},
                  {.bytes = host * sizeof(u64), .byte_seconds = 0.021e-9}};
  return chosen;
}

// It takes only short products, and needs no room on the device.
class ShortMultiplier final : public Multiplier {
 public:
  std::string_view name() const override { return "short"; }
  std::optional<Estimate> estimate(Products products) const override {
    if (products.front().full_size() > 2500) return std::nullopt;
    return Estimate{.seconds = 1e-8 * work_of(products)};
  }
  Kernel load(Backend& backend) const override { return WorstMultiplier().load(backend); }
};

}  // namespace

TEST_CASE("Any window of a product by Schoenhage's method agrees with GMP, in any number of passes",
          "[device][multiply]") {
  Calculator calculator(with_host(300'000, 300'000));
  Numbers numbers(37);
  std::set<int> passes;
  for (int trial = 0; trial < 8 + trials(150); ++trial) {
    // All ones give the largest columns.
    const auto pattern = [&] {
      return trial % 5 == 0 ? Pattern::all_ones : trial % 2 == 0 ? numbers.pattern() : Pattern::random;
    };
    const bool is_square = trial % 7 == 3;
    const u64 x_size = numbers.size(5000), y_size = is_square ? x_size : numbers.between(1, 2 * x_size);
    const mpz_class x = numbers.number(x_size, pattern()),
                    y = is_square ? x : numbers.number(y_size, pattern());
    const Buffer a = from_mpz(calculator, x, x_size), b = from_mpz(calculator, y, y_size);
    const u64 size = x_size + y_size;
    const auto first = static_cast<i64>(trial % 3 == 0 ? 0 : numbers.between(0, size - 1));
    const Buffer out = calculator.allocate(trial % 4 < 2 ? size - first : numbers.between(1, size - first));
    const Product product{out, {{a, is_square ? a : b}}, first};
    const auto stages = static_cast<int>(numbers.between(3, device().kind == DeviceKind::cpu ? 8 : 5));
    const int inner_stages = stages / (1 + trial % 4);
    CAPTURE(trial, x_size, y_size, first, out.size, stages, inner_stages);
    const auto plan = plan_schoenhage(calculator, product, calculator.memory().arenas(), stages, inner_stages,
                                      numbers.between(0, 1));
    REQUIRE(plan);
    if (!plan) return;
    multiply_by_schoenhage(calculator, product, *plan);
    REQUIRE(is_window(to_mpz(calculator, out), x * y, first, out.size));
    passes.insert(plan->outer_passes());
  }
  CHECK(passes.size() == 4);
}

// The device has no room for remainders, so short numbers behave as very long ones do.
TEST_CASE("The planner takes Schoenhage's method where halving is slower, and its dry run counts the same",
          "[multiply]") {
  constexpr u64 kSize = 60'000, kDevice = 256;
  Numbers numbers(38);
  const mpz_class x = numbers.number(kSize), y = numbers.number(kSize);
  const auto totals_of = [&](u64 y_size, bool two_terms, u64 host, Calculator::Mode mode) {
    CalculatorSettings chosen = with_host(kDevice, host);
    chosen.multiplier = std::make_shared<ShortMultiplier>();
    Calculator calculator(chosen, mode);
    const Buffer a = from_mpz(calculator, x, kSize), b = from_mpz(calculator, y, kSize);
    const Buffer out = calculator.allocate(2 * kSize + 1);
    calculator.multiply({{out, {{a, b.low(y_size)}, two_terms ? Term{b, b} : Term{}}}});
    if (mode == Calculator::Mode::real)
      REQUIRE(to_mpz(calculator, out) == x * low_limbs(y, y_size) + (two_terms ? y * y : mpz_class(0)));
    return std::tuple(calculator.totals(), calculator.memory().peak_bytes(0),
                      calculator.memory().peak_bytes(1));
  };
  constexpr u64 kAmple = 30 * kSize, kTight = 7 * kSize;
  for (const bool two_terms : {false, true}) {
    const auto [done, device_peak, host_peak] = totals_of(kSize, two_terms, kAmple, Calculator::Mode::real);
    const auto [planned, device_planned, host_planned] =
        totals_of(kSize, two_terms, kAmple, Calculator::Mode::dry_run);
    CHECK(planned.work == Approx(done.work).epsilon(1e-9));
    CHECK(device_planned == device_peak);
    CHECK(host_planned == host_peak);
    CHECK(done.work < std::get<0>(totals_of(kSize, two_terms, kTight, Calculator::Mode::dry_run)).work / 3);
  }
  // Halving is linear where one operand is short.
  CHECK(std::get<0>(totals_of(200, false, kAmple, Calculator::Mode::real)).work ==
        Approx(std::get<0>(totals_of(200, false, kTight, Calculator::Mode::dry_run)).work));
}

}  // namespace pidigits::test
