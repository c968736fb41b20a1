// The CPU's transform, on every vector unit that this machine has.
#include <cfenv>

#include "bigint/multiply/cpu_ntt_multiplier.hpp"
#include "bigint/multiply/cpu_ntt_plan.hpp"
#include "support/products.hpp"

namespace pidigits::test {
namespace {

CalculatorSettings on_unit(const cpu_ntt::Kernels& kernels, int threads) {
  CalculatorSettings chosen = settings(MultiplierChoice::ntt, 0, threads);
  chosen.multiplier = std::make_shared<CpuNttMultiplier>(kernels, threads);
  return chosen;
}

}  // namespace

TEST_CASE("The CPU multiplies by its transform wherever it has the instructions", "[multiply]") {
  const bool vectors = !cpu_ntt::usable_kernels().empty();
  CHECK(settings().multiplier->name() == (vectors ? "ntt" : "gmp"));
  CHECK(settings(MultiplierChoice::gmp).multiplier->name() == "gmp");
}

TEST_CASE("The CPU's lengths are at most a quarter apart", "[multiply]") {
  for (u64 length = 256; length < u64{1} << 38;) {
    REQUIRE(cpu_ntt::Shape::holding(length).length() == length);
    const u64 next = cpu_ntt::Shape::holding(length + 1).length();
    REQUIRE((next > length && next <= length / 4 * 5));
    length = next;
  }
}

TEST_CASE("Every vector unit is right on both sides of every length", "[multiply]") {
  Numbers numbers(41);
  for (const cpu_ntt::Kernels* kernels : cpu_ntt::usable_kernels()) {
    for (u64 length = 256; length <= 1 << 17; length = cpu_ntt::Shape::holding(length + 1).length()) {
      const int threads = static_cast<int>(numbers.size(9));
      Calculator calculator(on_unit(*kernels, threads));
      for (const u64 size : {length, length + 1}) {
        CAPTURE(kernels->name(), threads, size);
        const u64 half = size / 2;
        REQUIRE(all_ones_product_is_right(calculator, half, size - half));
        REQUIRE(
            product_agrees(calculator, numbers.number(half), half, numbers.number(size - half), size - half));
      }
    }
  }
}

TEST_CASE("Every vector unit runs schedules of shared operands, sums and windows", "[multiply]") {
  Numbers numbers(42);
  for (const cpu_ntt::Kernels* kernels : cpu_ntt::usable_kernels()) {
    for (int trial = 0; trial < trials(40); ++trial) {
      const int threads = static_cast<int>(numbers.size(40));
      CAPTURE(kernels->name(), threads);
      Calculator calculator(on_unit(*kernels, threads));
      const u64 size = 300 + numbers.size(40'000);
      try_group(calculator, numbers, size, numbers.size(std::min<u64>(20, 100'000 / size)));
    }
  }
}

TEST_CASE("Every vector unit truncates a product to any share of its group's length", "[multiply]") {
  Numbers numbers(46);
  for (const cpu_ntt::Kernels* kernels : cpu_ntt::usable_kernels()) {
    // Single rows, and a first pass.
    for (const u64 length : {5U << 8, 7U << 11, 6U << 12}) {
      Calculator calculator(on_unit(*kernels, length == 6U << 12 ? 2 : 1));
      for (u64 size = length / 130; size < length / 2; size += length / 67) {
        CAPTURE(kernels->name(), length, size);
        const Operand x(calculator, numbers, size, 1), y(calculator, numbers, size, 1);
        const Operand z(calculator, numbers, length - size, 1);
        const Buffer sum = calculator.allocate(2 * size + 1), longest = calculator.allocate(length);
        // The factor of the square is held for the longest product too.
        const Product products[] = {{sum, {{x.limbs, x.limbs}, {y.limbs, x.limbs}}},
                                    {longest, {{z.limbs, x.limbs}}}};
        calculator.multiply_uncut(products, calculator.estimate_uncut(products).value_or(Estimate{}));
        REQUIRE(is_window(to_mpz(calculator, sum), x[0] * (x[0] + y[0]), 0, sum.size));
        REQUIRE(is_window(to_mpz(calculator, longest), x[0] * z[0], 0, length));
      }
    }
  }
}

TEST_CASE("A merge's shorter products take less of its transforms", "[multiply]") {
  const auto number = [](u64 size) { return Limbs{nullptr, size}; };
  const Limbs r1 = number(100'000), r2 = number(100'001), q2 = number(250'000), t1 = number(250'001);
  const Product products[] = {{number(500'002), {{t1, q2}, {number(250'002), r1}}},
                              {number(200'001), {{r2, r1}}}};
  const CpuNttPlan plan(products, 1);
  const u64 of_t = plan.extents.results[plan.schedule.results[0]],
            of_r = plan.extents.results[plan.schedule.results[1]];
  CHECK((of_t >= 500'002 && of_t < 510'000));
  CHECK((of_r >= 200'001 && of_r < 210'000));
}

TEST_CASE("Every vector unit multiplies batches of short numbers in its lanes", "[multiply]") {
  Numbers numbers(45);
  for (const cpu_ntt::Kernels* kernels : cpu_ntt::usable_kernels()) {
    Calculator calculator(on_unit(*kernels, 1));
    cpu_ntt::Workspace& workspace = workspaces_of(calculator.backend()).front();
    for (int trial = 0; trial < trials(1000); ++trial) {
      // The first trial has the longest numbers.
      const auto size_below = [&](u64 limit) { return trial == 0 ? limit - 1 : numbers.size(limit - 1); };
      const u64 count = numbers.size(kernels->lanes());
      const u64 x_size = size_below(cpu_ntt::kMaxSchoolbookLimbs - 1);
      const u64 y_size = size_below(cpu_ntt::kMaxSchoolbookLimbs - x_size);
      const Operand x(calculator, numbers, x_size, count), y(calculator, numbers, y_size, count);
      const Operand shared(calculator, numbers, numbers.size(y_size), 1);
      const u64 first = trial % 2 == 0 ? 0 : numbers.size(x_size + y_size);
      const Buffer out = calculator.allocate(size_below(x_size + y_size + 2 - first), count);
      CAPTURE(kernels->name(), count, x_size, y_size, first, out.size);
      kernels->multiply_short({out, {{x.limbs, y.limbs}, {shared.limbs, x.limbs}}, static_cast<i64>(first)},
                              0, workspace);
      for (u64 i = 0; i < count; ++i) {
        REQUIRE(is_window(to_mpz(calculator, out.items(i, 1)), x[i] * (y[i] + shared[0]),
                          static_cast<i64>(first), out.size));
      }
    }
  }
}

TEST_CASE("Two passes over the columns, and columns at the bound of three primes, are exact",
          "[multiply][long]") {
  Numbers numbers(43);
  for (const cpu_ntt::Kernels* kernels : cpu_ntt::usable_kernels()) {
    Calculator calculator(on_unit(*kernels, 2));
    for (const u64 size : {cpu_ntt::kMaxTermsOfThreePrimes, cpu_ntt::kMaxTermsOfThreePrimes + 1}) {
      CAPTURE(kernels->name(), size);
      REQUIRE(all_ones_product_is_right(calculator, size, size));
    }
    REQUIRE(random_product_is_right(calculator, numbers, 4'200'000, 4'300'000));
  }
}

TEST_CASE("The bound of three primes is the largest that holds", "[multiply]") {
  const mpz_class primes =
      mpz_class(cpu_ntt::kPrimes[0]) * mpz_class(cpu_ntt::kPrimes[1]) * mpz_class(cpu_ntt::kPrimes[2]);
  CHECK(shifted(primes, -2 * kLimbBits) == mpz_class(cpu_ntt::kMaxTermsOfThreePrimes));
  const mpz_class largest_column = shifted(mpz_class(cpu_ntt::kMaxTermsOfThreePrimes), 2 * kLimbBits);
  const mpz_class top_digit = largest_column / cpu_ntt::kPrimes[0] / cpu_ntt::kPrimes[1];
  CHECK(top_digit < cpu_ntt::kPrimes[2] - 2 * cpu_ntt::kTopDigitSlack);
}

TEST_CASE("One long product gives work to many threads", "[multiply]") {
  const Limbs half{nullptr, 1 << 20};
  const Product product{{nullptr, 1 << 21}, {{half, half}}};
  for (const int threads : {2, 16, 128}) {
    const CpuNttPlan plan({&product, 1}, threads);
    CHECK(plan.threads_in_an_item == threads);
    CHECK(1 << CpuNttPlan::pass_stages(plan.shape.stages, threads) >= 2 * threads);
  }
}

TEST_CASE("A program's rounding mode neither spoils a product nor is changed", "[multiply]") {
  Calculator calculator(settings(MultiplierChoice::ntt, 0, 1));
  Numbers numbers(44);
  std::fesetround(FE_UPWARD);
  const bool agrees =
      product_agrees(calculator, numbers.number(20'000), 20'000, numbers.number(20'000), 20'000);
  const int mode = std::fegetround();
  std::fesetround(FE_TONEAREST);
  CHECK(agrees);
  CHECK(mode == FE_UPWARD);
}

}  // namespace pidigits::test
