// An external tier against GMP, with several calculators on threads in the place of ranks.
#include <atomic>
#include <barrier>
#include <cstring>

#include "bigint/external/external_backend.hpp"
#include "bigint/integer/natural.hpp"
#include "bigint/multiply/remainders.hpp"
#include "bigint/multiply/schoenhage.hpp"
#include "bigint/multiply/shared_transform.hpp"
#include "bigint/multiply/strips.hpp"
#include "bigint/radix/digits.hpp"
#include "engine/orders.hpp"
#include "platform/error.hpp"
#include "support/products.hpp"
#include "support/program.hpp"

namespace pidigits::test {
namespace {

constexpr u64 kSmallPieceBytes = (512 << 10) + kPieceSlackBytes;

constexpr u64 kStripeBytes = 200'000;  // longer than a sum's piece

bool has_cpu_transform() {
  return device().kind == DeviceKind::cpu && settings().multiplier->name() == "ntt";
}

class FakeRanks {
 public:
  FakeRanks(u64 count, u64 device_limbs, u64 pool_limbs, u64 host_limbs = 0)
      : pool_(pool_limbs * sizeof(u64), std::byte{0xa5}),
        sent_(count),
        meeting_(static_cast<std::ptrdiff_t>(count)) {
    for (u64 rank = 0; rank < count; ++rank) {
      CalculatorSettings chosen = settings();
      const u64 bytes = device_limbs * sizeof(u64);
      chosen.tiers = {{.bytes = bytes, .reserve = bytes / 2, .planned = bytes},
                      {.bytes = pool_.size(), .byte_seconds = 1e-10, .piece_bytes = kSmallPieceBytes}};
      if (host_limbs != 0)
        chosen.tiers.insert(chosen.tiers.begin() + 1,
                            {.bytes = host_limbs * sizeof(u64), .byte_seconds = 1e-11});
      chosen.pooling = {rank, count, 2000, pool_.size(), kStripeBytes};
      chosen.pooling.has_cpu_transform = has_cpu_transform();
      ranks_.push_back(std::make_unique<Calculator>(
          chosen, [this, rank] { return std::make_unique<Store>(*this, rank); }));
    }
  }

  Calculator& operator[](std::size_t rank) { return *ranks_[rank]; }
  std::span<std::byte> pool() { return pool_; }
  // Of the transfers since the last call, the bytes of stripes that another rank holds.
  u64 take_remote_bytes() { return remote_bytes_.exchange(0); }

 private:
  struct Store final : ExternalStore {
    Store(FakeRanks& all, u64 own) : team(all), rank(own) {}

    // As late as it may be, so that a missing wait shows.
    std::future<void> start(Transfer transfer, std::vector<Extent> extents) override {
      return std::async(std::launch::deferred, [this, transfer, extents] {
        for (const auto& [offset, bytes] : extents) {
          if (offset + bytes.size() > team.pool_.size()) throw std::logic_error("beyond the store");
          for (u64 at = offset, size = 0; at < offset + bytes.size(); at += size) {
            size = std::min(kStripeBytes - at % kStripeBytes, offset + bytes.size() - at);
            if (at / kStripeBytes % team.ranks_.size() != rank) team.remote_bytes_ += size;
          }
          std::byte* place = team.pool_.data() + offset;
          transfer == Transfer::read ? std::copy_n(place, bytes.size(), bytes.data())
                                     : std::copy_n(bytes.data(), bytes.size(), place);
        }
      });
    }

    StepAnswers share(const StepOrder& order, const std::function<StepAnswers()>& own_part) override {
      std::vector<std::future<StepAnswers>> others;
      for (u64 other = 1; other < team.ranks_.size(); ++other)
        others.push_back(
            std::async(std::launch::async, [&, other] { return execute_order(team[other], order); }));
      StepAnswers answers = own_part();
      const std::size_t each = answers.size();
      for (auto& other : others) std::ranges::copy(other.get(), std::back_inserter(answers));
      REQUIRE(answers.size() == each * team.ranks_.size());
      return answers;
    }

    std::future<void> exchange(const Parcels& sent, const Parcels& received) override {
      return std::async(std::launch::deferred, [&] { meet(sent, received); });
    }

    void meet(const Parcels& sent, const Parcels& received) {
      team.sent_[rank] = &sent;
      team.meeting_.arrive_and_wait();
      for (u64 other = 0; other < team.sent_.size(); ++other) {
        const Parcels& theirs = *team.sent_[other];
        std::copy_n(theirs.limbs + theirs.starts[rank], theirs.sizes[rank],
                    received.limbs + received.starts[other]);
      }
      team.meeting_.arrive_and_wait();
    }

    FakeRanks& team;
    u64 rank;
  };

  std::vector<std::byte> pool_;
  std::vector<const Parcels*> sent_;
  std::barrier<> meeting_;
  std::atomic<u64> remote_bytes_ = 0;
  std::vector<std::unique_ptr<Calculator>> ranks_;
};

Buffer placed(Calculator& calculator, const mpz_class& x, u64 size, bool in_pool) {
  Buffer out =
      in_pool ? calculator.memory().allocate_in_pool(size) : calculator.memory().allocate_on_device(size);
  std::vector<u64> limbs(size);
  std::copy_n(mpz_limbs_read(x.get_mpz_t()), mpz_size(x.get_mpz_t()), limbs.begin());
  calculator.backend().upload(out, limbs.data());
  return out;
}

TEST_CASE("Sums of local and external numbers carry across pieces and ranks", "[device]") {
  Numbers numbers(41);
  for (const u64 count : {1, 3}) {
    FakeRanks ranks(count, 400'000, 400'000);
    Calculator& calculator = ranks[0];
    for (int round = 0; round < trials(50); ++round) {
      const auto size = [&] {
        return round % 3 == 0 ? numbers.size(100'000) : numbers.between(50'000, 100'000);
      };
      const auto in_pool = [&] { return numbers.between(0, 3) != 0; };
      const auto factor = [&] {
        return (numbers.between(0, 1) == 0 ? 1 : -1) *
               static_cast<i64>(round % 2 == 0 ? 1 : numbers.size(u64{1} << 61));
      };
      const auto shift = [&] {
        return static_cast<i64>(numbers.size(3'000'000)) * (static_cast<i64>(numbers.between(0, 2)) - 1);
      };
      const u64 x_size = size(), y_size = size();
      const mpz_class x = numbers.number(x_size, numbers.pattern()),
                      y = numbers.number(y_size, numbers.pattern());
      const Buffer a = placed(calculator, x, x_size, in_pool()), b = placed(calculator, y, y_size, in_pool());
      const Buffer room = placed(calculator, mpz_class(0), size(), in_pool());
      const bool in_place = round % 5 == 0;
      const Combination sum{
          in_place ? a : room, {a, factor(), in_place ? 0 : shift()}, {b, factor(), shift()}, factor()};
      calculator.combine(sum);
      const mpz_class expected =
          low_limbs(shifted(x, sum.a.shift) * mpz_class(sum.a.factor) +
                        shifted(y, sum.b.shift) * mpz_class(sum.b.factor) + mpz_class(sum.constant),
                    sum.out.size);
      CAPTURE(count, round);
      REQUIRE(to_mpz(calculator, sum.out) == expected);
      CHECK(calculator.backend().residue(sum.out).value() ==
            mpz_fdiv_ui(expected.get_mpz_t(), Residue::kPrime));
      CHECK(calculator.backend().bit_length(sum.out) ==
            (sgn(expected) == 0 ? 0 : mpz_sizeinbase(expected.get_mpz_t(), 2)));
    }
  }
}

TEST_CASE("A rank sums and checks the stripes that it holds", "[device]") {
  constexpr u64 kSize = 170'000;
  FakeRanks ranks(3, 100'000, 200'000);
  Calculator& calculator = ranks[0];
  const mpz_class x = Numbers(47).number(kSize);
  const Buffer whole = placed(calculator, x, kSize, true);
  const Limbs top = whole.from(1234);
  ranks.take_remote_bytes();
  calculator.combine({top, {top, 12345}});
  const Residue residue = calculator.backend().residue(top);
  CHECK(ranks.take_remote_bytes() < 1000);  // the carries
  const mpz_class expected = low_limbs(shifted(x, -bits_of(1234)) * 12345, top.size);
  CHECK(to_mpz(calculator, top) == expected);
  CHECK(residue.value() == mpz_fdiv_ui(expected.get_mpz_t(), Residue::kPrime));
}

TEST_CASE("Any window of a product of external numbers agrees with GMP", "[device][multiply][heavy]") {
  Numbers numbers(42);
  for (const u64 count : {1, 3}) {
    for (int round = 0; round < 12; ++round) {
      // From room for all of the remainders, down to a pool that forces a cut into parts.
      FakeRanks ranks(count, round % 3 == 0 ? 400'000 : 30'000, round % 4 == 3 ? 420'000 : 1'500'000);
      Calculator& calculator = ranks[0];
      const Operand x(calculator, numbers, numbers.between(30'000, 70'000), 1);
      const Operand y(calculator, numbers,
                      round % 6 == 1 ? numbers.size(1000) : numbers.between(30'000, 70'000), 1);
      const u64 size = x.limbs.size + y.limbs.size;
      const auto first = static_cast<i64>(round % 2 == 0 ? numbers.between(0, size - 1) : 0);
      const Buffer out = calculator.allocate(round % 4 < 2 ? numbers.between(1, size - first) : size - first);
      const bool with_square = round % 5 == 0;
      calculator.multiply(
          {{out, {{x.limbs, y.limbs}, with_square ? Term{y.limbs, y.limbs} : Term{}}, first}});
      CAPTURE(count, round, x.limbs.size, y.limbs.size, first, out.size);
      REQUIRE(is_window(to_mpz(calculator, out), (with_square ? x[0] + y[0] : x[0]) * y[0], first, out.size));
    }
  }
}

TEST_CASE("Strips give any window, at any width of coefficient, with carries across them",
          "[device][multiply]") {
  Numbers numbers(46);
  // So many that some get no strip.
  FakeRanks ranks(device().kind == DeviceKind::cpu ? GENERATE(3, 18) : 3, 400'000, 200'000);
  Calculator& calculator = ranks[0];
  for (int round = 0; round < trials(30); ++round) {
    const u64 x_size = numbers.between(1, 30'000), y_size = numbers.between(1, x_size);
    const mpz_class x = numbers.number(x_size, numbers.pattern()),
                    y = numbers.number(y_size, numbers.pattern());
    const Buffer a = placed(calculator, x, x_size, true), b = placed(calculator, y, y_size, round % 3 != 0);
    const auto first = static_cast<i64>(round % 2 == 0 ? numbers.between(0, x_size + y_size - 1) : 0);
    const Buffer out = placed(calculator, 0, numbers.between(1, x_size + y_size - first), round % 4 != 0);
    const Product product{out, {{a, b}}, first};
    RemainderCut cut{static_cast<int>(numbers.between(60, 64)),
                     ntt::kRowStages + round % 3,
                     0,
                     {},
                     static_cast<int>(numbers.between(1, 5))};
    if (cut.primes_at_once == ntt::kPrimes || round % 5 == 1)
      cut.primes_at_once = cut.primes_in_slots = ntt::kPrimes;
    const auto columns_of = [&](u64 size) { return static_cast<i64>(ceil_div(bits_of(size), cut.bits)); };
    i64 columns = columns_of(x_size) + columns_of(y_size) + 2;
    if (round % 4 == 2) {
      cut.wrap_start = ((bits_of(first) / cut.bits & -64) - columns_of(y_size)) & -64;
      columns = columns_of(first + out.size) + 1 - cut.wrap_start.value_or(0);
    }
    cut.blocks = ceil_div(columns, remainders::kLeaf << cut.stages);
    CAPTURE(round, x_size, y_size, first, out.size, cut.bits, cut.stages, cut.primes_at_once,
            cut.primes_in_slots);
    multiply_by_remainders(calculator, {&product, 1}, plan_strips(calculator, {&product, 1}, cut));
    REQUIRE(is_window(to_mpz(calculator, out), x * y, first, out.size));
  }
}

TEST_CASE("A shared transform gives any windows of a merge, however it is cut", "[multiply]") {
  if (!has_cpu_transform()) return;
  Numbers numbers(48);
  const u64 count = GENERATE(2, 3, 7);
  FakeRanks ranks(count, 3'000'000, 1'000'000);
  Calculator& calculator = ranks[0];
  for (int round = 0; round < trials(16); ++round) {
    // From blocks that are one row, and leave some ranks no strip, to those with a pass of their own.
    const u64 size = round % 4 == 3 ? numbers.between(30'000, 60'000) : numbers.between(1000, 12'000);
    std::array<mpz_class, 4> x;
    std::array<Buffer, 4> limbs;
    for (std::size_t i = 0; i < x.size(); ++i) {
      const u64 own = i < 2 ? size : numbers.between(1, size);
      x[i] = numbers.number(own, round % 5 == 0 ? Pattern::all_ones : numbers.pattern());
      limbs[i] = placed(calculator, x[i], own, i == 0 || round % 3 != 0);
    }
    const auto& [a, b, c, d] = limbs;
    const auto first = static_cast<i64>(round % 2 == 0 ? numbers.between(0, size) : 0);
    const Buffer one = placed(calculator, 0, numbers.between(1, 2 * size - first), round % 4 != 0),
                 other = placed(calculator, 0, numbers.between(1, size + c.size - first), true),
                 square = placed(calculator, 0, 2 * d.size, true);
    const Product merge[] = {{one, {{a, b}}, first}, {other, {{c, b}, {d, a}}, first}, {square, {{d, d}}}};
    const Products products = std::span(merge).first(numbers.between(1, 3));
    REQUIRE(plan_shared_transform(calculator, products, calculator.memory().arenas()));
    const int most = std::min(static_cast<int>(std::bit_width(size)) - 10, 8);
    const TransformCut cut{static_cast<int>(numbers.between(1, std::max(most, 1)))};
    CAPTURE(count, round, size, c.size, d.size, first, one.size, other.size, products.size(), cut.stages);
    share_products(calculator, products, cut);
    const mpz_class expected[] = {x[0] * x[1], x[2] * x[1] + x[3] * x[0], x[3] * x[3]};
    for (std::size_t i = 0; i < products.size(); ++i)
      REQUIRE(is_window(to_mpz(calculator, products[i].out), expected[i], products[i].first,
                        products[i].out.size));
  }
}

TEST_CASE("Schoenhage's points may be external, fetched in groups or shared by ranks", "[device][multiply]") {
  constexpr u64 kSize = 20'000;
  Numbers numbers(47);
  const auto [count, inner_stages] =
      GENERATE(std::pair{1, 1}, std::pair{1, 2}, std::pair{3, 2}, std::pair{3, 4});
  FakeRanks ranks(count, 300'000, 600'000);
  Calculator& calculator = ranks[0];
  const mpz_class x = numbers.number(kSize), y = numbers.number(kSize);
  const Buffer a = placed(calculator, x, kSize, true), b = placed(calculator, y, kSize, true);
  const Buffer out = placed(calculator, 0, 2 * kSize, true);
  const Product product{out, {{a, b}}};
  const auto plan = plan_schoenhage(calculator, product, calculator.memory().arenas(), 4, inner_stages, 1);
  REQUIRE(plan);
  if (!plan) return;
  const Totals before = calculator.totals();
  multiply_by_schoenhage(calculator, product, *plan);
  CAPTURE(count, inner_stages);
  CHECK(to_mpz(calculator, out) == x * y);
  if (!plan->is_one_group())
    CHECK((calculator.totals() - before).external_bytes == Approx(plan->sums.external_bytes).epsilon(0.05));
}

TEST_CASE("Tiers fill in order, and only long single numbers go to an external one", "[device]") {
  FakeRanks ranks(1, 60'000, 100'000, 50'000);
  Memory& memory = ranks[0].memory();
  std::vector<Buffer> numbers;
  // The second would reach into the device's reserve.
  for (const auto& [size, tier] : {std::pair<u64, u64>{25'000, 0}, {10'000, 1}, {45'000, 2}, {30'000, 1}})
    CHECK(memory.tier_of(numbers.emplace_back(memory.allocate(size))) == tier);
  CHECK_THROWS_AS(memory.allocate(20'000, 2), ResourceError);
  CHECK(memory.tier_of(memory.allocate(40'000)) == 2);
}

TEST_CASE("A product's result, remainders and residues may lie in any tiers", "[device][multiply]") {
  Numbers numbers(45);
  FakeRanks ranks(1, 600'000, 600'000, 600'000);
  Calculator& calculator = ranks[0];
  const Operand x(calculator, numbers, 35'000, 1), y(calculator, numbers, 25'000, 1);
  Product product{{nullptr, 60'000}, {{x.limbs, y.limbs}}};
  RemainderPlan plan =
      plan_remainders(calculator, {&product, 1}, calculator.memory().arenas()).value_or(RemainderPlan{});
  REQUIRE(plan.primes_at_once == ntt::kPrimes);
  for (std::size_t tier = 0; tier < 3; ++tier) {
    for (plan.residue_tier = 0; plan.residue_tier < 3; ++plan.residue_tier) {
      for (plan.remainder_tier = 0; plan.remainder_tier <= plan.residue_tier; ++plan.remainder_tier) {
        CAPTURE(tier, plan.remainder_tier, plan.residue_tier);
        plan.sizes.fetched = plan.remainder_tier == 1 ? plan.sizes.remainders / plan.blocks : 0;
        const Buffer out = calculator.memory().allocate_in(tier, product.out.size);
        calculator.zero(out);
        product.out = out;
        multiply_by_remainders(calculator, {&product, 1}, plan);
        REQUIRE(to_mpz(calculator, out) == x[0] * y[0]);
      }
    }
  }
}

TEST_CASE("Ranks share the work of a long product, and of a conversion", "[device]") {
  constexpr u64 kSize = 60'000, kDigits = 1'000'000;
  FakeRanks ranks(4, 100'000, 1'500'000);
  Numbers numbers(43);
  const mpz_class x = numbers.number(kSize);
  const Buffer limbs = placed(ranks[0], x, kSize, true);
  CHECK(to_mpz(ranks[0], natural::multiply(ranks[0], limbs, limbs)) == x * x);
  for (int rank = 1; rank < 4; ++rank) CHECK(ranks[rank].own_work() > ranks[0].own_work() / 2);
  for (const int base : {10, 16}) {
    const u64 count = base == 10 ? kDigits : kDigits / 2;
    Digits digits(ranks[0], limbs, count, base);
    const DigitTally shared = digits.tally(count);
    std::string text;
    const DigitTally read = digits.read(count, [&](std::string_view piece) { text += piece; });
    DigitTally expected;
    tally_text(expected, text, base);
    for (const DigitTally& tally : {shared, read}) {
      CHECK(tally.hash == expected.hash);
      CHECK(tally.counts == expected.counts);
    }
    mpz_class power;
    mpz_ui_pow_ui(power.get_mpz_t(), base, count);
    CHECK((text == text_of(shifted(x * power, -bits_of(kSize)), base, count)));
  }
  for (int rank = 1; rank < 4; ++rank) CHECK(ranks[rank].own_work() > ranks[0].own_work() / 2);
}

TEST_CASE("Damage to the digits that wait in a pool is noticed") {
  if (device().kind != DeviceKind::cpu) return;
  constexpr u64 kSize = 6000, kDigits = 100'000;
  FakeRanks ranks(3, 100'000, 200'000);
  const Buffer limbs = placed(ranks[0], Numbers(49).number(kSize), kSize, true);
  Digits digits(ranks[0], limbs, kDigits, 10);
  const DigitTally tally = digits.tally(kDigits);
  CHECK(digits.read(kDigits).hash == tally.hash);
  const std::string some = digits.excerpt(kDigits / 2, kDigits / 2 + 40);
  const auto found = std::ranges::search(ranks.pool(), std::as_bytes(std::span(some)));
  REQUIRE(!found.empty());
  found.front() ^= std::byte{1};
  CHECK_THROWS_AS(digits.read(kDigits), CheckError);
}

}  // namespace
}  // namespace pidigits::test
