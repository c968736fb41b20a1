#include "bbp/digits.hpp"

#include <gmp.h>

#include <algorithm>
#include <random>

#include "bbp/reading.hpp"
#include "bbp/sums.hpp"
#include "kernels/bbp/head.hpp"
#include "platform/error.hpp"
#include "support/test.hpp"

using namespace pidigits;
using namespace pidigits::bbp;

namespace {

struct Integer {
  mpz_t z;
  explicit Integer(u64 value = 0) { mpz_init_set_ui(z, value); }
  Integer(const Integer&) = delete;
  Integer& operator=(const Integer&) = delete;
  ~Integer() { mpz_clear(z); }
};

// Hex places 1 to `places`, by Machin's formula.
std::string machin_digits(u64 places) {
  Integer sum;
  Integer term;
  for (const auto& [weight, x] : {std::pair{16, 5U}, std::pair{-4, 239U}}) {
    Integer power;
    mpz_set_si(power.z, weight);
    mpz_mul_2exp(power.z, power.z, 4 * places + 128);
    mpz_tdiv_q_ui(power.z, power.z, x);
    for (u64 n = 1; mpz_sgn(power.z) != 0; n += 2) {
      mpz_tdiv_q_ui(term.z, power.z, n);
      mpz_add(sum.z, sum.z, term.z);
      mpz_tdiv_q_ui(power.z, power.z, x * x);
      mpz_neg(power.z, power.z);
    }
  }
  std::string text(places + 40, '\0');
  return std::string(mpz_get_str(text.data(), 16, sum.z)).substr(1, places);
}

const std::string& reference() {
  static const std::string digits = machin_digits(21'000);
  return digits;
}

// The sum of terms of the head by GMP, every quotient cut to the full width of a Sum.
Sum gmp_sum(u64 skipped, Terms terms) {
  Sum sum{};
  for (u64 k = terms.begin; k < terms.end; ++k) {
    for (int j = 0; j < kQuotients; ++j) {
      const Integer modulus(denominator(quotient(j), k));
      Integer x(2);
      mpz_powm_ui(x.z, x.z, exponent(skipped, k) + quotient(j).shift, modulus.z);
      mpz_mul_2exp(x.z, x.z, u64{64} * kWideLimbs);
      mpz_fdiv_q(x.z, x.z, modulus.z);
      Sum part{};
      for (int i = 0; i < kWideLimbs; ++i) part.limb[i] = mpz_getlimbn(x.z, kWideLimbs - 1 - i);
      sum.add(part, quotient(j).negative != (k % 2 == 1));
    }
  }
  return sum;
}

// Whether x and y differ by at most `units` of the last of `limbs` limbs, modulo 1.
bool is_within(const Sum& x, const Sum& y, int limbs, u64 units) {
  Sum slack{};
  slack.limb[limbs - 1] = units;
  const Sum gap = x - y + slack;
  return std::all_of(gap.limb, gap.limb + limbs - 1, [](u64 limb) { return limb == 0; }) &&
         gap.limb[limbs - 1] <= 2 * units;
}

Sum from_hex(const std::string& digits) {
  Sum sum{};
  for (u64 i = 0; i < kWideLimbs && 16 * i < digits.size(); ++i) {
    sum.limb[i] = std::stoull((digits + std::string(16, '0')).substr(16 * i, 16), nullptr, 16);
  }
  return sum;
}

}  // namespace

TEST_CASE("BBP agrees with Machin's formula on any range", "[bbp][device]") {
  std::vector<std::pair<u64, u64>> ranges = {{1, 1}, {2, 1}, {3, 16}, {13, 14}, {20'159, 16}, {1, 21'000}};
  for (const u64 count : {38, 39, 40, 41, 182, 183, 184, 185})
    ranges.emplace_back(100, count);  // a window's end
  std::mt19937_64 random(1);
  for (int i = 0; i < 40; ++i)
    ranges.emplace_back(1 + random() % 20'000, 1 + random() % (i % 2 == 0 ? 30 : 900));
  for (const auto& [from, count] : ranges) {
    CAPTURE(from, count);
    REQUIRE(bbp_digits(test::device(), static_cast<int>(from % 4), from, count) ==
            reference().substr(from - 1, count));
  }
}

TEST_CASE("BBP finds published digits, also before runs of f and 0", "[bbp][device][long][heavy]") {
  CHECK(bbp_digits(test::device(), 0, 1'000'000, 16) == "26c65e52cb459350");
  CHECK(bbp_digits(test::device(), 0, 2'443'001, 22) == "7f63da81d2a26e76ffffff");
  CHECK(bbp_digits(test::device(), 0, 15'303'798, 16) == "165a1d8fba25495f");
}

TEST_CASE("BBP reaches far places and long ranges on a GPU", "[bbp][.][card]") {
  CHECK(bbp_digits(test::device(), 0, 1'000'000'000, 16) == "85895585a0428b56");
  CHECK(bbp_digits(test::device(), 0, 1, 1'000'015).substr(999'999) == "26c65e52cb459350");  // two batches
}

TEST_CASE("Each arithmetic agrees with GMP up to its largest denominators", "[bbp][device]") {
  const Arithmetic arithmetic = GENERATE(Arithmetic::doubles, Arithmetic::words32, Arithmetic::words64);
  const int limbs = GENERATE(kNarrowLimbs, kWideLimbs);
  if (arithmetic == Arithmetic::doubles && test::device().kind == DeviceKind::opencl) {
    CHECK_THROWS_AS(sum_head(test::device(), 0, arithmetic, {.limbs = limbs}, {0, 1}), std::invalid_argument);
    return;
  }
  const u64 farthest = 4 * (kBbpFarthestPlace + kBbpMostDigits);
  std::mt19937_64 random(2);
  for (const u64 wanted : {u64{0}, u64{4140}, terms_under(26) + 40, terms_under(31) + 40,
                           terms_under(32) + 40, terms_under(32) * 5 / 2 + 40, terms_under(34) + 40,
                           terms_under(40), terms_under(49) + 40, head_terms(farthest)}) {
    const u64 end = std::clamp<u64>(wanted, 83, term_limit(arithmetic));
    const Terms terms{end - 83, end};
    // Exponents near 0, of any size, and the largest.
    for (const u64 skipped : {10 * end - 4, 10 * end + (random() >> (13 + random() % 40)), farthest}) {
      CAPTURE(arithmetic, limbs, end, skipped);
      const Sum sum =
          sum_head(test::device(), 0, arithmetic, {.first_skipped = skipped, .limbs = limbs}, terms)[0];
      REQUIRE(is_within(sum, gmp_sum(skipped, terms), limbs,
                        kQuotients * terms.size() * (limbs == kWideLimbs ? 2 : 1)));
    }
  }
}

TEST_CASE("A partial sum changes its arithmetic where the denominators outgrow one", "[bbp][device]") {
  const u64 limit = term_limit(GENERATE(Arithmetic::doubles, Arithmetic::words32));
  const Terms terms{limit - 50, limit + 50};
  const Windows window{.first_skipped = 4 * kBbpFarthestPlace};
  const Sum sum = partial_sums(test::device(), 0, window, terms)[0];
  CHECK(is_within(sum, gmp_sum(window.first_skipped, terms), window.limbs, kQuotients * terms.size()));
}

TEST_CASE("Partial sums from any cuts and devices keep the error bound", "[bbp][device]") {
  const Windows windows{40'000, 1'004, 5, GENERATE(kNarrowLimbs, kWideLimbs)};
  const u64 terms = term_count(windows);
  std::vector<Sum> sums(windows.count);
  u64 begin = 0;
  for (const u64 end : {u64{1}, u64{1}, u64{2'001}, u64{4'005}, terms - 3, terms}) {
    const auto parts = partial_sums(end % 2 == 0 ? Device{} : test::device(), 0, windows, {begin, end});
    for (u64 i = 0; i < windows.count; ++i) sums[i] += parts[i];
    begin = end;
  }
  for (u64 i = 0; i < windows.count; ++i) {
    CHECK(is_within(sums[i], from_hex(reference().substr(windows.skipped(i) / 4)), windows.limbs,
                    error_bound(windows)));
  }
}

TEST_CASE("A run of f or 0 that outlasts the sum is settled by the following digit", "[bbp]") {
  const auto [digits, filler] = GENERATE(table<std::string, char>(
      {{"00a7", 'f'}, {"00a8", '0'}, {"0fff", 'f'}, {"1000", '0'}, {"ffff", 'f'}, {"0000", '0'}}));
  Sum drift{};
  drift.limb[kNarrowLimbs - 1] = 900;
  const Sum truth = from_hex(digits + std::string(44, filler));
  for (const Sum& sum : {truth - drift, truth, truth + drift}) {
    CHECK(read_digits({sum, kNarrowLimbs, 1000}, 4, [next = filler] { return next; }) == digits);
  }
}

TEST_CASE("A run that ends within the sum costs no more work", "[bbp]") {
  int asked = 0;
  const Estimate estimate{from_hex("00a7" + std::string(36, 'f') + "8"), kNarrowLimbs, 1000};
  CHECK(read_digits(estimate, 4, [&] { return ++asked, '0'; }) == "00a7");
  CHECK(asked == 0);
}

TEST_CASE("Neighbouring windows expose a faulty sum", "[bbp]") {
  const auto window = [](const std::string& digits) {
    return Estimate{from_hex(digits), kNarrowLimbs, 1000};
  };
  CHECK(continues(window("243f6a88"), 4, window("6a8885a3")));
  CHECK(continues(window("243fffff"), 4, window("00000000")));
  CHECK_FALSE(continues(window("243f6a88"), 4, window("6a8a85a3")));
}

TEST_CASE("BBP reports its progress and can be cancelled at the farthest place",
          "[bbp][device][long][heavy]") {
  std::vector<double> heard;
  bbp_digits(test::device(), 0, 1'000, 20'000, [&](double done) { heard.push_back(done); });
  CHECK(heard.size() > 1);
  CHECK(std::is_sorted(heard.begin(), heard.end()));
  CHECK(heard.front() > 0);
  CHECK(heard.back() == 1);

  struct Cancelled : std::exception {};
  CHECK_THROWS_AS(bbp_digits(test::device(), 0, kBbpFarthestPlace, 16, [](double) { throw Cancelled{}; }),
                  Cancelled);
}

TEST_CASE("BBP refuses what lies outside its limits", "[bbp]") {
  CHECK_THROWS_AS(bbp_digits({}, 0, 0, 16), InputError);
  CHECK_THROWS_AS(bbp_digits({}, 0, 1, 0), InputError);
  CHECK_THROWS_AS(bbp_digits({}, 0, kBbpFarthestPlace + 1, 16), InputError);
  CHECK_THROWS_AS(bbp_digits({}, 0, 1, kBbpMostDigits + 1), InputError);
}
