#include "bigint/multiply/remainders.hpp"

#include <set>

#include "support/products.hpp"
#include "support/test.hpp"

namespace pidigits::test {
namespace {

// Sizes are in limbs. Numbers spill where they would reach into the reserve.
CalculatorSettings with_tiers(u64 device, u64 host, u64 reserve) {
  CalculatorSettings chosen = settings();
  chosen.tiers = {
      {.bytes = device * sizeof(u64), .reserve = reserve * sizeof(u64), .planned = device * sizeof(u64)},
      {.bytes = host * sizeof(u64), .byte_seconds = 0.021e-9}};
  return chosen;
}

RemainderPlan required_plan(Calculator& calculator, Products products) {
  const auto plan = plan_remainders(calculator, products, calculator.memory().arenas());
  REQUIRE(plan);
  return plan.value_or(RemainderPlan{});
}

// Only operands of 10^8 limbs and more call for narrow coefficients, so the tests impose them. That takes a
// few more blocks, which a plan for longer operands has.
RemainderPlan plan_with_bits(Calculator& calculator, const Product& product, int bits) {
  Product longer = product;
  for (Limbs* x : {&longer.out, &longer.terms[0].x, &longer.terms[0].y}) x->size += x->size / 14 + 2;
  RemainderPlan plan = required_plan(calculator, {&longer, 1});
  plan.bits = bits;
  if (plan.wrap_start) {
    plan.wrap_start = bits_of(product.first) / bits + 1 -
                      static_cast<i64>(ceil_div(bits_of(product.terms[0].y.size), bits));
  }
  plan.sizes.residues = plan.sizes.fractions = plan.sizes.remainders * 2;
  return plan;
}

}  // namespace

TEST_CASE("Any window of a product by remainders agrees with GMP, at every width", "[device][multiply]") {
  Calculator calculator(settings());
  Numbers numbers(31);
  int wrapped = 0;
  for (int trial = 0; trial < 60; ++trial) {
    const Operand x(calculator, numbers, trial < 10 ? numbers.size(3000) : numbers.between(1, 20'000), 1);
    const Operand y(calculator, numbers, numbers.between(1, x.limbs.size), 1);
    const u64 size = x.limbs.size + y.limbs.size;
    const auto first = static_cast<i64>(trial % 3 == 0 ? 0 : numbers.between(0, size - 1));
    const Buffer out = calculator.allocate(trial % 6 == 0 ? size : numbers.between(1, size - first));
    const Product product{out, {{x.limbs, y.limbs}}, first};
    RemainderPlan plan = plan_with_bits(calculator, product, 60 + trial % 5);
    plan.primes_at_once = static_cast<int>(numbers.between(1, 5));
    CAPTURE(trial, x.limbs.size, y.limbs.size, first, out.size, plan.blocks, plan.primes_at_once);
    multiply_by_remainders(calculator, {&product, 1}, plan);
    REQUIRE(is_window(to_mpz(calculator, out), x[0] * y[0], first, out.size));
    wrapped += plan.wrap_start ? 1 : 0;
  }
  CHECK(wrapped > 10);
  CHECK(wrapped < 50);
}

TEST_CASE("A merge by remainders is right however little room it has", "[device][multiply][heavy]") {
  constexpr u64 kSize = 16'000;
  Numbers numbers(32);
  std::set<int> primes_at_once;
  std::set<bool> spills, copies_operands, copies_results;
  int round = 0;
  for (u64 room = 13'000; room < 40 * kSize; room += room / 8) {
    Calculator calculator(with_tiers(room, 40 * kSize, room));
    const auto operand = [&] { return Operand(calculator, numbers, numbers.between(kSize / 2, kSize), 1); };
    const Operand a = operand(), b = operand(), c = operand(), d = operand();
    const auto first = static_cast<i64>(numbers.between(0, 1) * numbers.between(1, kSize / 2));
    const Buffer one = calculator.allocate(kSize / 2), other = calculator.allocate(kSize / 2);
    const Product products[] = {{one, {{a.limbs, b.limbs}}, first},
                                {other, {{c.limbs, b.limbs}, {d.limbs, d.limbs}}, first}};
    // In every other round that can do without the host, the primes' residues cannot wait there.
    Memory& memory = calculator.memory();
    const bool fills_host = room > 9 * kSize / 2 && ++round % 2 != 0;
    const Buffer filler = memory.allocate_in(1, fills_host ? memory.arenas()[1].room() : 1);
    const RemainderPlan plan = required_plan(calculator, products);
    CAPTURE(room, first, plan.blocks, plan.primes_at_once, plan.remainder_tier);
    multiply_by_remainders(calculator, products, plan);
    REQUIRE(is_window(to_mpz(calculator, one), a[0] * b[0], first, one.size));
    REQUIRE(is_window(to_mpz(calculator, other), c[0] * b[0] + d[0] * d[0], first, other.size));
    primes_at_once.insert(plan.primes_at_once);
    spills.insert(plan.remainder_tier != Memory::kDevice);
    copies_operands.insert(plan.copies_operands);
    copies_results.insert(plan.copies_results);
  }
  CHECK(primes_at_once.size() > 1);
  CHECK(spills.size() + copies_operands.size() + copies_results.size() == 6);
}

TEST_CASE("A product may be halved into hundreds of parts, and its dry run counts the same",
          "[device][multiply]") {
  constexpr u64 kSize = 9000;
  Numbers numbers(33);
  for (int trial = 0; trial < trials(24); ++trial) {
    const bool is_square = trial % 4 == 3;
    const u64 y_size = is_square ? kSize : numbers.between(kSize / 3, kSize);
    const mpz_class x = numbers.number(kSize, trial % 2 == 0 ? Pattern::all_ones : numbers.pattern());
    const mpz_class y =
        is_square ? x : numbers.number(y_size, trial < 8 ? Pattern::all_ones : numbers.pattern());
    const u64 first = trial % 3 == 0 ? 0 : numbers.between(1, kSize);
    const u64 size = trial % 5 == 0 ? kSize + y_size : numbers.between(kSize / 2, kSize + y_size);
    const u64 spare = numbers.between(2000, 6000);
    CAPTURE(trial, y_size, first, size, spare);
    const auto work_in = [&](Calculator::Mode mode) {
      Calculator calculator(settings(MultiplierChoice::ntt, (kSize + y_size + size + spare) * sizeof(u64)),
                            mode);
      const Buffer x_limbs = from_mpz(calculator, x, kSize), y_limbs = from_mpz(calculator, y, y_size);
      const Buffer out = calculator.allocate(size);
      const Product product{out, {{x_limbs, is_square ? x_limbs : y_limbs}}, static_cast<i64>(first)};
      calculator.multiply({product});
      if (mode == Calculator::Mode::real)
        REQUIRE(is_window(to_mpz(calculator, out), x * y, product.first, size));
      if (size == kSize + y_size && first == 0) CHECK(calculator.totals().work > 4 * work_of({&product, 1}));
      return std::pair(calculator.totals().work, calculator.peak_memory());
    };
    const auto [work, peak] = work_in(Calculator::Mode::real);
    const auto [planned_work, planned_peak] = work_in(Calculator::Mode::dry_run);
    CHECK(std::abs(planned_work / work - 1) < 1e-9);
    CHECK(planned_peak == peak);
  }
}

TEST_CASE("A product by one limb needs no room for a transform", "[device][multiply]") {
  constexpr u64 kSize = 9000, kSpare = 3000;
  Numbers numbers(36);
  Calculator calculator(settings(MultiplierChoice::ntt, (2 * kSize + kSpare) * sizeof(u64)));
  for (int trial = 0; trial < trials(40); ++trial) {
    const Operand x(calculator, numbers, kSize, 1), y(calculator, numbers, 1, 1);
    const auto first = static_cast<i64>(trial % 2 == 0 ? 0 : numbers.size(100));
    const Buffer out = calculator.allocate(kSize + 1 - first - trial % 3);
    CAPTURE(trial, first);
    calculator.multiply({{out, {{y.limbs, x.limbs}}, first}});
    REQUIRE(is_window(to_mpz(calculator, out), x[0] * y[0], first, out.size));
  }
}

TEST_CASE("Products by remainders are right at every length of a block", "[.][gpu][multiply]") {
  Calculator calculator(settings());
  Numbers numbers(34);
  for (int stages = ntt::kRowStages; stages <= (is_card() ? ntt::kMaxStages : 14); ++stages) {
    const u64 size = u64{remainders::kLeaf} << stages;
    const Buffer x = long_random_number(calculator, numbers, size),
                 y = long_random_number(calculator, numbers, size);
    const Buffer out = calculator.allocate(2 * size);
    const Product product{out, {{x, y}}};
    RemainderPlan plan = required_plan(calculator, {&product, 1});
    plan.stages = stages;
    plan.blocks = 3;
    plan.sizes.remainders = plan.sizes.fractions = 3 * size;
    plan.sizes.residues = 6 * size;
    multiply_by_remainders(calculator, {&product, 1}, plan);
    CAPTURE(stages);
    Backend& backend = calculator.backend();
    REQUIRE(backend.residue(out) == backend.residue(x) * backend.residue(y));
  }
}

// The matrices' shared memory grows with it.
TEST_CASE("Products by remainders are right with every number of blocks", "[.][gpu][multiply]") {
  constexpr u64 kLength = u64{remainders::kLeaf} << ntt::kRowStages;
  Calculator calculator(settings());
  Numbers numbers(36);
  for (u64 blocks = 2; blocks <= remainders::kMaxBlocks; blocks += is_card() ? 1 : 31) {
    const Buffer x = long_random_number(calculator, numbers, blocks * kLength - 200),
                 y = long_random_number(calculator, numbers, 100);
    const Buffer out = calculator.allocate(x.size + y.size);
    const Product product{out, {{x, y}}};
    multiply_by_remainders(calculator, {&product, 1},
                           plan_strips(calculator, {&product, 1}, {kLimbBits, ntt::kRowStages, blocks, {}}));
    CAPTURE(blocks);
    Backend& backend = calculator.backend();
    REQUIRE(backend.residue(out) == backend.residue(x) * backend.residue(y));
  }
}

// All-ones operands have the largest columns, and these sizes are the last at each width of coefficient.
TEST_CASE("Products up to and past 2^37 bits are exact", "[.][card][multiply]") {
  constexpr u64 kLongest = (u64{1} << 30) + 1'000'000;
  Calculator calculator(settings(MultiplierChoice::ntt));
  const u64 longest_here = calculator.settings().tiers.front().bytes / (8 * sizeof(u64));
  if (longest_here < kLongest) WARN("This card holds operands of only " << longest_here << " limbs.");
  Numbers numbers(35);
  for (const u64 size :
       std::set{std::min<u64>(230'000'000, longest_here), std::min<u64>(919'000'000, longest_here),
                std::min(kLongest, longest_here)}) {
    CAPTURE(size);
    REQUIRE(all_ones_product_is_right(calculator, size, size));
    REQUIRE(random_product_is_right(calculator, numbers, size, size));
  }
}

}  // namespace pidigits::test
