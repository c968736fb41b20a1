#include "bigint/integer/natural.hpp"
#include "bigint/multiply/fft_plan.hpp"
#include "bigint/multiply/ntt_plan.hpp"
#include "platform/error.hpp"
#include "support/products.hpp"
#include "support/test.hpp"

namespace pidigits::test {

TEST_CASE("Products of every pair of patterns agree with GMP", "[device][multiply]") {
  const auto multiplier = GENERATE(from_range(multipliers()));
  Calculator calculator(settings(multiplier));
  Numbers numbers(1);
  for (const auto& [x_size, y_size] :
       {std::pair<u64, u64>{1, 1}, {1, 5000}, {17, 17}, {9000, 130}, {3000, 2500}}) {
    for (const Pattern x_pattern : kPatterns) {
      for (const Pattern y_pattern : kPatterns) {
        CAPTURE(multiplier, x_size, y_size, x_pattern, y_pattern);
        REQUIRE(product_agrees(calculator, numbers.number(x_size, x_pattern), x_size,
                               numbers.number(y_size, y_pattern), y_size));
      }
    }
  }
}

TEST_CASE("Any window of a product agrees with GMP", "[device][multiply]") {
  const auto multiplier = GENERATE(from_range(multipliers()));
  Calculator calculator(settings(multiplier));
  Numbers numbers(2);
  for (int trial = 0; trial < trials(300); ++trial) {
    const Operand x(calculator, numbers, numbers.size(20'000), 1);
    const Operand y(calculator, numbers, numbers.between(1, 2 * x.limbs.size), 1);
    const i64 first = static_cast<i64>(numbers.between(0, x.limbs.size + y.limbs.size + 4)) - 2;
    const Buffer out = calculator.allocate(numbers.between(1, x.limbs.size + y.limbs.size));
    calculator.multiply({{out, {{x.limbs, y.limbs}}, first}});
    CAPTURE(multiplier, x.limbs.size, y.limbs.size, first, out.size);
    REQUIRE(is_window(to_mpz(calculator, out), x[0] * y[0], first, out.size));
  }
}

TEST_CASE("Batches of sums of products with shared operands agree with GMP", "[device][multiply]") {
  const auto multiplier = GENERATE(from_range(multipliers()));
  CAPTURE(multiplier);
  Calculator calculator(settings(multiplier));
  Numbers numbers(3);
  for (int trial = 0; trial < trials(100); ++trial) {
    const u64 size = numbers.size(20'000);
    try_group(calculator, numbers, size, numbers.size(std::min<u64>(200, 60'000 / size)));
  }
}

TEST_CASE("Products are cut to fit the memory", "[device][multiply]") {
  const auto multiplier = GENERATE(from_range(multipliers()));
  CAPTURE(multiplier);
  constexpr u64 kSize = 12'000;
  Calculator calculator(settings(multiplier, 20 * kSize * sizeof(u64)));
  Numbers numbers(4);
  for (int trial = 0; trial < 12; ++trial)
    try_group(calculator, numbers, kSize / (1 + trial % 3), 1 + trial % 3);
  REQUIRE(product_agrees(calculator, numbers.number(3 * kSize, Pattern::all_ones), 3 * kSize,
                         numbers.number(3 * kSize, Pattern::all_ones), 3 * kSize));
  REQUIRE_THROWS_AS(product_agrees(calculator, mpz_class(1), 6 * kSize, mpz_class(1), 6 * kSize),
                    ResourceError);
  REQUIRE(product_agrees(calculator, mpz_class(2), kSize, mpz_class(3), kSize));
}

TEST_CASE("Any window of a sum of products in many parts agrees with GMP", "[device][multiply]") {
  const auto multiplier = GENERATE(from_range(multipliers()));
  constexpr u64 kSize = 40'000;
  Numbers numbers(5);
  for (int trial = 0; trial < trials(40); ++trial) {
    // The numbers take up to six times kSize, and leave the rest for parts or for remainders.
    Calculator calculator(settings(multiplier, numbers.between(7 * kSize, 12 * kSize) * sizeof(u64)));
    const auto operand = [&] { return Operand(calculator, numbers, numbers.between(kSize / 8, kSize), 1); };
    const Operand a = operand(), b = operand(), c = operand(), d = operand();
    const auto first = static_cast<i64>(trial % 2 == 0 ? 0 : numbers.between(0, kSize));
    const Buffer out = calculator.allocate(numbers.between(1, 2 * kSize + 1));
    calculator.multiply({{out, {{a.limbs, b.limbs}, {c.limbs, d.limbs}}, first}});
    CAPTURE(multiplier, trial);
    REQUIRE(is_window(to_mpz(calculator, out), a[0] * b[0] + c[0] * d[0], first, out.size));
  }
}

TEST_CASE("The exact multiplier is right on both sides of every length", "[.][gpu][multiply]") {
  Calculator calculator(settings(MultiplierChoice::ntt));
  Numbers numbers(5);
  // The shorter range reaches every kernel, the middle pass too.
  const u64 longest = is_card() ? ntt::kMaxLength : 5 << 17;
  for (u64 length = 40; length <= longest; length = ntt::Shape::holding(length + 1).length()) {
    for (const u64 size : {length, length + 1}) {
      CAPTURE(size);
      REQUIRE(all_ones_product_is_right(calculator, size / 2, size - size / 2));
      const Buffer x = long_random_number(calculator, numbers, size / 2);
      const Buffer y = long_random_number(calculator, numbers, size - size / 2);
      const Buffer product = natural::multiply(calculator, x, y);
      REQUIRE(calculator.backend().residue(product) ==
              calculator.backend().residue(x) * calculator.backend().residue(y));
      if (size <= 1 << 19)
        REQUIRE(to_mpz(calculator, product) == to_mpz(calculator, x) * to_mpz(calculator, y));
    }
  }
}

TEST_CASE("The shorter products of a group are right with any eighths of the spectrum",
          "[.][gpu][multiply]") {
  Calculator calculator(settings(MultiplierChoice::ntt));
  Numbers numbers(8);
  for (u64 length = 1 << 13; length <= (is_card() ? ntt::kMaxLength : 1 << 15); length *= 2) {
    const Buffer x = long_random_number(calculator, numbers, length / 4 * 3);
    const Buffer y = long_random_number(calculator, numbers, length / 4);
    const Buffer whole = calculator.allocate(length);
    for (u64 eighths = 3; eighths < ntt::kEighths; ++eighths) {
      for (const u64 size :
           {eighths * length / 8 + 1, eighths * length / 8 + 2}) {  // the columns are one fewer
        CAPTURE(length, size);
        const Limbs part = x.low(size - y.size);
        const Buffer shorter = calculator.allocate(size);
        calculator.multiply({{shorter, {{part, y}}}, {whole, {{x, y}}}});
        Backend& backend = calculator.backend();
        REQUIRE(backend.residue(shorter) == backend.residue(part) * backend.residue(y));
        REQUIRE(backend.residue(whole) == backend.residue(x) * backend.residue(y));
      }
    }
  }
}

TEST_CASE("Carries pass from tile to tile, in a batch that gives a block several", "[.][gpu][multiply]") {
  constexpr u64 kSize = 3072, kCount = 1024,
                kFirst = 145;  // three tiles, and a window from the second segment
  Calculator calculator(settings(MultiplierChoice::ntt));
  Numbers numbers(7);
  std::vector<mpz_class> values(kCount);
  for (mpz_class& value : values) value = numbers.number(kSize, numbers.pattern());
  const mpz_class ones = numbers.number(kSize, Pattern::all_ones);
  const Buffer x = upload(calculator, values, kSize), y = from_mpz(calculator, ones, kSize);
  const Buffer out = calculator.allocate(2 * kSize - 3 * kFirst, kCount);
  calculator.multiply({{out, {{x, y}}, kFirst}});
  for (u64 i = 0; i < kCount; ++i)
    REQUIRE(is_window(to_mpz(calculator, out.items(i, 1)), shifted(values[i], bits_of(kSize)) - values[i],
                      kFirst, out.size));
}

TEST_CASE("The two multipliers agree on both sides of every length of cuFFT's", "[cuda][multiply]") {
  Calculator exact(settings(MultiplierChoice::ntt));
  Calculator floating(settings(MultiplierChoice::cufft));
  Numbers numbers(6);
  const auto points_for = [](u64 size) {
    const Product product{{nullptr, 2 * size}, {{{nullptr, size}, {nullptr, size}}}};
    return FftPlan({&product, 1}).shape.points;
  };
  for (u64 last = 129; last < 1 << 26; ++last) {
    for (u64 step = std::bit_ceil(last), points = points_for(last); step != 0; step /= 2) {
      if (points_for(last + step) == points) last += step;
    }
    for (const u64 size : {last, last + 1}) {
      CAPTURE(size);
      const Buffer x = long_random_number(exact, numbers, size);
      const Buffer y = long_random_number(exact, numbers, size);
      exact.backend().synchronize();  // each has a stream of its own
      const Buffer by_cufft = natural::multiply(floating, x, y);
      floating.backend().synchronize();
      REQUIRE(std::is_eq(natural::compare(exact, natural::multiply(exact, x, y), by_cufft)));
    }
  }
}

TEST_CASE("cuFFT's products survive words that repeat just under half range", "[cuda][multiply]") {
  Calculator calculator(settings(MultiplierChoice::cufft));
  Numbers numbers(7);
  for (const u64 size : {2'000, 300'000}) {
    for (int bits = 12; bits <= 22; ++bits) {
      CAPTURE(size, bits);
      const mpz_class x = numbers.number(size, Pattern::under_half_range, bits);
      REQUIRE(product_agrees(calculator, x, size, x, size));
    }
  }
}

TEST_CASE("Columns at the primes' bound, and products past 2^32 bits, are exact", "[.][card][multiply]") {
  Calculator calculator(settings(MultiplierChoice::ntt));
  for (const u64 size : {ntt::kMaxColumnTerms, ntt::kMaxColumnTerms + 1}) {
    // One transform holds the middle of the square, B^2size - 2 B^size + 1, with its longest column.
    const Buffer ones = calculator.allocate(size);
    calculator.combine({ones, {}, {}, -1});
    const Buffer middle = calculator.allocate(1000);
    calculator.multiply({{middle, {{ones, ones}}, static_cast<i64>(size - 500)}});
    REQUIRE(
        is_window(to_mpz(calculator, middle), shifted(1, bits_of(1001)) - shifted(2, bits_of(501)), 1, 1000));
    REQUIRE(all_ones_product_is_right(calculator, size, size));
  }
}

TEST_CASE("Residues and bit lengths agree with GMP", "[device]") {
  Calculator calculator(settings());
  Numbers numbers(8);
  for (const u64 size : {1, 31, 257, 1'200'000}) {
    for (const Pattern pattern : kPatterns) {
      CAPTURE(size, pattern);
      const mpz_class x = numbers.number(size, pattern);
      const Buffer limbs = from_mpz(calculator, x, size);
      REQUIRE(calculator.backend().residue(limbs) == Residue(mpz_fdiv_ui(x.get_mpz_t(), Residue::kPrime)));
      REQUIRE(calculator.backend().bit_length(limbs) == (x == 0 ? 0 : mpz_sizeinbase(x.get_mpz_t(), 2)));
    }
  }
}

}  // namespace pidigits::test
