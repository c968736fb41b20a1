// The far tier against GMP, with several calculators that take turns in the place of ranks.
#include <unistd.h>

#include <cstring>

#include "bigint/far/obey.hpp"
#include "bigint/far/swap_store.hpp"
#include "bigint/radix/digits.hpp"
#include "platform/error.hpp"
#include "support/products.hpp"
#include "support/program.hpp"

namespace pidigits::test {
namespace {

constexpr u64 kSmallStageBytes = (512 << 10) + kStageSlackBytes;

class FakeRanks {
 public:
  FakeRanks(u64 count, u64 near_limbs, u64 far_limbs) : far_(far_limbs * sizeof(u64), std::byte{0xa5}) {
    for (u64 rank = 0; rank < count; ++rank) {
      CalculatorSettings chosen = settings();
      const TierBytes bytes{near_limbs * sizeof(u64), rank == 0 ? far_.size() : 0};
      chosen.memory = {bytes, bytes.device / 2, bytes, {kSmallStageBytes, rank, count, 2000, 1e-10}};
      ranks_.push_back(
          std::make_unique<Calculator>(chosen, [this] { return std::make_unique<Store>(*this); }));
    }
  }

  Calculator& operator[](std::size_t rank) { return *ranks_[rank]; }

 private:
  struct Store final : FarStore {
    explicit Store(FakeRanks& all) : team(all) {}

    // As late as it may be, so that a missing wait shows.
    std::future<void> start(Transfer transfer, std::vector<FarRun> runs) override {
      return std::async(std::launch::deferred, [this, transfer, runs] {
        for (const auto& [offset, bytes] : runs) {
          if (offset + bytes.size() > team.far_.size()) throw std::logic_error("beyond the store");
          std::byte* place = team.far_.data() + offset;
          transfer == Transfer::read ? std::copy_n(place, bytes.size(), bytes.data())
                                     : std::copy_n(bytes.data(), bytes.size(), place);
        }
      });
    }

    std::vector<FarAnswer> share(const FarOrder& order, const std::function<FarAnswer()>& own_part) override {
      std::vector<FarAnswer> answers(team.ranks_.size());
      for (u64 rank = answers.size(); --rank > 0;) answers[rank] = obey_far_order(team[rank], order);
      answers[0] = own_part();
      return answers;
    }

    FakeRanks& team;
  };

  std::vector<std::byte> far_;
  std::vector<std::unique_ptr<Calculator>> ranks_;
};

Buffer placed(Calculator& calculator, const mpz_class& x, u64 size, bool far) {
  Buffer out =
      far ? calculator.memory().allocate_spilled(size) : calculator.memory().allocate_on_device(size);
  std::vector<u64> limbs(size);
  std::copy_n(mpz_limbs_read(x.get_mpz_t()), mpz_size(x.get_mpz_t()), limbs.begin());
  calculator.backend().upload(out, limbs.data());
  return out;
}

TEST_CASE("Sums of near and far numbers carry across pieces and ranks", "[device]") {
  Numbers numbers(41);
  for (const u64 count : {1, 3}) {
    FakeRanks ranks(count, 400'000, 400'000);
    Calculator& calculator = ranks[0];
    for (int round = 0; round < trials(50); ++round) {
      const auto size = [&] {
        return round % 3 == 0 ? numbers.size(100'000) : numbers.between(50'000, 100'000);
      };
      const auto is_far = [&] { return numbers.between(0, 3) != 0; };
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
      const Buffer a = placed(calculator, x, x_size, is_far()), b = placed(calculator, y, y_size, is_far());
      const Buffer room = placed(calculator, mpz_class(0), size(), is_far());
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

TEST_CASE("Any window of a product of far numbers agrees with GMP", "[device][multiply]") {
  Numbers numbers(42);
  for (const u64 count : {1, 3}) {
    for (int round = 0; round < 12; ++round) {
      // From room for all of the remainders, down to a far tier that forces a cut into blocks.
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

TEST_CASE("Ranks share the work of a long product, and of a conversion", "[device]") {
  constexpr u64 kSize = 60'000, kDigits = 1'000'000;
  FakeRanks ranks(4, 100'000, 1'500'000);
  Numbers numbers(43);
  const mpz_class x = numbers.number(kSize);
  const Buffer limbs = placed(ranks[0], x, kSize, true);
  for (const int base : {10, 16}) {
    const u64 count = base == 10 ? kDigits : kDigits / 2;
    std::string text;
    Digits(ranks[0], limbs, count, base).read(count, [&](std::string_view piece) { text += piece; });
    mpz_class power;
    mpz_ui_pow_ui(power.get_mpz_t(), base, count);
    CHECK((text == text_of(shifted(x * power, -bits_of(kSize)), base, count)));
  }
  for (int rank = 1; rank < 4; ++rank) CHECK(ranks[rank].own_work() > ranks[0].own_work() / 2);
}

TEST_CASE("A swap file gives back any bytes, and notices any damage") {
  constexpr u64 kBytes = 3'000'001;
  const Scratch folder;
  SwapTraffic traffic;
  SwapStore store(folder.path(""), kBytes, 3, traffic);
  CHECK(folder.names().empty());
  Numbers numbers(44);
  std::vector<std::byte> expected(kBytes);
  const auto move = [&](FarStore::Transfer transfer, u64 offset, std::span<std::byte> bytes) {
    store.start(transfer, {{offset, bytes}}).get();
  };
  move(FarStore::Transfer::write, 0, expected);
  for (int round = 0; round < 100; ++round) {
    const u64 size = numbers.size(kBytes / 2), offset = numbers.between(0, kBytes - size);
    const std::span part = std::span(expected).subspan(offset, size);
    std::vector<std::byte> found(size);
    move(FarStore::Transfer::read, offset, found);
    REQUIRE(std::memcmp(found.data(), part.data(), size) == 0);
    for (u64 i = 0; i < size; i += 1 + i / 100) part[i] = static_cast<std::byte>(numbers.between(0, 255));
    move(FarStore::Transfer::write, offset, part);
  }
  CHECK(traffic.written > kBytes);

  for (const auto& open : std::filesystem::directory_iterator("/proc/self/fd")) {
    std::error_code closed;
    if (!std::filesystem::read_symlink(open, closed).string().starts_with(folder.path(""))) continue;
    const File file(dup(std::stoi(open.path().filename())), "a swap file", "open");
    std::byte byte[1];
    file.read(byte, 5000);
    byte[0] ^= std::byte{1};
    file.write(byte, 5000);
    break;
  }
  CHECK_THROWS_AS(move(FarStore::Transfer::read, 0, expected), CheckError);
}

}  // namespace
}  // namespace pidigits::test
