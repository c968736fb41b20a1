// The shared library through its public headers, against GMP.
#include <cmath>
#include <future>

#include "library/oracle.hpp"
#include "pidigits/boost.hpp"
#include "pidigits/pi.hpp"

namespace pidigits::test {
namespace {

void check_arithmetic(const mpz_class& a, const mpz_class& b) {
  CAPTURE(a, b, sgn(a), sgn(b));
  const Integer x = from_mpz(a.get_mpz_t(), here());
  const Integer y = from_mpz(b.get_mpz_t(), here());
  CHECK(x.sign() == sgn(a));
  CHECK(x.bit_length() == (x.sign() == 0 ? 0 : mpz_sizeinbase(a.get_mpz_t(), 2)));
  CHECK(mpz(-x) == -a);
  CHECK(mpz(x + y) == a + b);
  CHECK(mpz(x - y) == a - b);
  CHECK(mpz(x * y) == a * b);
  CHECK((x - x).sign() == 0);
  const int order = cmp(a, b);
  CHECK((x == y) == (order == 0));
  CHECK((x != y) == (order != 0));
  CHECK((x < y) == (order < 0));
  CHECK((x <= y) == (order <= 0));
  CHECK((x > y) == (order > 0));
  CHECK((x >= y) == (order >= 0));
  if (y != 0) {
    CHECK(mpz(x / y) == gmp_result(mpz_tdiv_q, a, b));
    CHECK(mpz(x % y) == gmp_result(mpz_tdiv_r, a, b));
  }
  if (x >= 0) CHECK(mpz(isqrt(x)) == gmp_result(mpz_sqrt, a));
}

TEST_CASE("an Integer's arithmetic agrees with GMP's", "[device]") {
  for (int a = -4; a <= 4; ++a) {
    for (int b = -4; b <= 4; ++b) check_arithmetic(gmp_result(mpz_set_si, a), gmp_result(mpz_set_si, b));
  }
  Numbers numbers(1);
  for (int round = 0; round < trials(150); ++round) {
    const mpz_class a = signed_number(numbers, round % 10 == 0 ? 20'000 : 200);
    check_arithmetic(a, round % 4 == 0 ? a + signed_number(numbers, 2) : signed_number(numbers, 3000));
  }
}

TEST_CASE("an Integer's shifts and powers agree with GMP's", "[device]") {
  Numbers numbers(2);
  for (int round = 0; round < trials(200); ++round) {
    const mpz_class a = signed_number(numbers, 100);
    const Integer x = from_mpz(a.get_mpz_t(), here());
    const u64 bits = numbers.size(10'000) - 1;
    const u64 exponent = numbers.size(40) - 1;
    CAPTURE(a, x.sign(), bits, exponent);
    CHECK(mpz(x << bits) == gmp_result(mpz_mul_2exp, a, bits));
    CHECK(mpz(x >> bits) == gmp_result(mpz_fdiv_q_2exp, a, bits));
    CHECK(mpz(pow(x, exponent)) == gmp_result(mpz_pow_ui, a, exponent));
    CHECK((x >> UINT64_MAX) == (x < 0 ? -1 : 0));
  }
  CHECK((Integer(0, here()) << UINT64_MAX) == 0);
  CHECK(pow(Integer(0, here()), 0) == 1);
  CHECK(pow(Integer(-1, here()), UINT64_MAX) == -1);
}

TEST_CASE("an Integer converts to and from strings, GMP and Boost", "[device]") {
  Numbers numbers(3);
  for (int round = 0; round < trials(100); ++round) {
    const mpz_class a = signed_number(numbers, round % 10 == 0 ? 30'000 : 100);
    const Integer x = from_mpz(a.get_mpz_t(), here());
    CAPTURE(a, x.sign());
    for (const int base : {10, 16}) {
      CHECK((x.to_string(base) == text_of(a, base)));
      CHECK(mpz(Integer::from_string(text_of(a, base), base, here())) == a);
    }
    CHECK(mpz(from_cpp_int(to_cpp_int(x), here())) == a);
  }
  CHECK(to_cpp_int(-pow(Integer(10, here()), 30)).str() == "-1" + std::string(30, '0'));
  CHECK(Integer::from_string(std::string(1000, '9'), 10, here()) == pow(Integer(10), 1000) - 1);
  CHECK(Integer::from_string(" +0042\r\n", 10, here()) == 42);
  CHECK(Integer::from_string("-0XfF", 16, here()) == -255);
  CHECK(Integer::from_string("-0", 10, here()).to_string() == "0");
  CHECK(Integer::from_limbs({5, 0, 0}, true, here()).to_limbs() == std::vector<u64>{5});
  CHECK(Integer(INT64_MIN, here()).to_string() == "-9223372036854775808");
  CHECK(Integer(UINT64_MAX, here()).to_string(16) == "ffffffffffffffff");
  STATIC_REQUIRE(!std::is_convertible_v<double, Integer>);
}

TEST_CASE("an Integer is a value, and results stay on the device", "[device]") {
  const Integer seven(7, here());
  Integer x = seven;
  (((((((x += x) *= x) -= 6) /= 4) %= 25) <<= 3) >>= 1);
  CHECK(x == 88);
  CHECK(seven == 7);
  for (const Integer& result : {x, 1 + seven, seven - 7, Integer() * seven, -seven >> 9, pow(seven, 0)}) {
    CHECK(result.device() == here());
  }
  CHECK(seven.on("cpu").device() == "cpu");
  CHECK(Integer(-7).on(here()) == -seven);
  CHECK((Integer() + Integer()).to_string() == "0");
}

TEST_CASE("a refusal leaves the operands and the device usable", "[device]") {
  Integer x = pow(Integer(3, here()), 5000);
  CHECK_THROWS_AS(x /= 0, InputError);
  CHECK_THROWS_AS(x %= Integer(), InputError);
  CHECK_THROWS_AS(isqrt(-x), InputError);
  CHECK_THROWS_AS(x.to_string(2), InputError);
  CHECK_THROWS_AS(x.on("vulkan"), InputError);
  CHECK_THROWS_AS(x.on("opencl:999"), ResourceError);
  CHECK_THROWS_AS(x.on("cuda:999"), ResourceError);
  for (const u64 size : {u64{1} << 48, u64{1} << 63, UINT64_MAX}) {
    CHECK_THROWS_AS(x <<= size, ResourceError);
    CHECK_THROWS_AS(pow(x, size), ResourceError);
    CHECK_THROWS_AS(pow(Integer(3, here()), size), ResourceError);
  }
  for (const char* text : {"", " ", "-", "--1", "+-1", "- 1", "1 2", "1.0", "1e3", "0x10", "12a", "1-2"}) {
    CAPTURE(text);
    CHECK_THROWS_AS(Integer::from_string(text, 10, here()), InputError);
  }
  CHECK_THROWS_AS(Integer::from_string("0x", 16, here()), InputError);
  CHECK_THROWS_WITH(Integer::from_string(" -" + std::string(50, 'f') + "g0", 16, here()),
                    "character 53 of the number is not a digit in base 16");
  CHECK(mpz(x * x) == gmp_result(mpz_ui_pow_ui, 3U, 10'000U));
}

TEST_CASE("an exponent or a shift is a whole number that is not negative") {
  Integer x = 8;
  const auto refused = [&](auto count) {
    CHECK_THROWS_AS(pow(x, count), InputError);
    CHECK_THROWS_AS(x << count, InputError);
    CHECK_THROWS_AS(x >> count, InputError);
    CHECK_THROWS_AS(x <<= count, InputError);
    CHECK_THROWS_AS(x >>= count, InputError);
  };
  for (const double count : {0.5, 2.5, -0.5, -1.0, 0x1p64, HUGE_VAL, std::nan("")}) refused(count);
  enum Step { kBack = -1 };
  refused(kBack);
  refused(-1);
  refused(INT64_MIN);
  refused(0.5F);
  refused(1.5L);
  CHECK_THROWS_AS(pidigits::pow(9, 0.5), InputError);

  CHECK(x == 8);
  CHECK(pow(x, 1e3) == Integer(1) << 3000U);
  CHECK(pidigits::pow(2, 3) == x);
  CHECK(pidigits::pow(2, 3.0) == x);
  CHECK((x >> 0x1p63) == 0);
  CHECK((x >> INT64_MAX) == 0);
  CHECK((x <<= 2.0F) == 32);
  using ::pow;  // as in a program that says `using namespace pidigits`
  using pidigits::pow;
  static_assert(std::is_same_v<decltype(pow(2, 3)), double>);
  static_assert(std::is_same_v<decltype(pow(2, 0.5)), double>);
}

TEST_CASE("threads share Integers and hand them on", "[device]") {
  const Integer shared = pow(Integer(7, here()), 50'000);
  const auto work = [&](Integer x) {
    for (int round = 0; round < 10; ++round) x = (x * shared + round).on("cpu") / shared + shared;
    return x;
  };
  std::vector<std::future<Integer>> results;
  for (int start = 0; start < 6; ++start) results.push_back(std::async(std::launch::async, work, start));
  const mpz_class expected = gmp_result(mpz_ui_pow_ui, 7U, 50'000U) * 10;
  for (u64 start = 0; start < results.size(); ++start)
    CHECK(mpz(results[start].get()) == expected + mpz_class(start));
}

TEST_CASE("the drop-in product agrees with mpz_mul, in place and on several threads", "[device]") {
  // On a GPU the first product is long enough to be worth its start-up.
  const u64 longest = is_card() ? 1'500'000 : 20'000;
  const auto mistakes = [](u64 seed, u64 first_size) {
    Numbers numbers(seed);
    int count = 0;
    for (int round = 0; round < 30; ++round) {
      const mpz_class x = round == 0 ? numbers.number(first_size) : signed_number(numbers, 30'000);
      const mpz_class y = round == 0 ? numbers.number(first_size) : signed_number(numbers, 30'000);
      mpz_class apart, left = x, right = y, square = y;
      multiply(apart.get_mpz_t(), x.get_mpz_t(), y.get_mpz_t());
      multiply(left.get_mpz_t(), left.get_mpz_t(), y.get_mpz_t());
      multiply(right.get_mpz_t(), x.get_mpz_t(), right.get_mpz_t());
      multiply(square.get_mpz_t(), square.get_mpz_t(), square.get_mpz_t());
      count += apart != x * y || left != apart || right != apart || square != y * y;
    }
    return count;
  };
  CHECK(mistakes(4, longest) == 0);
  auto other = std::async(std::launch::async, mistakes, 5, 10'000);
  CHECK(mistakes(6, 10'000) == 0);
  CHECK(other.get() == 0);
}

std::string digits_of_pi(u64 places, int base, const PiOptions& options) {
  std::string digits;
  pi_digits(
      places, base, [&](std::string_view piece) { digits += piece; }, options);
  return digits;
}

TEST_CASE("the library gives pi's digits, to several threads at once", "[device]") {
  auto decimal = std::async(std::launch::async, digits_of_pi, 100'000, 10, PiOptions{here()});
  auto distant = std::async(std::launch::async, [] { return bbp_digits(49'991, 10, {here()}); });
  const std::string hex = digits_of_pi(50'000, 16, {here()});
  CHECK(hex.starts_with("243f6a8885a308d3"));
  CHECK(hex.substr(49'990) == distant.get());
  CHECK(decimal.get().substr(99'990) == "5493624646");

  CHECK_THROWS_AS(digits_of_pi(0, 10, {here()}), InputError);
  CHECK_THROWS_AS(digits_of_pi(10, 8, {here()}), InputError);
  CHECK_THROWS_AS(digits_of_pi(UINT64_MAX, 10, {here()}), ResourceError);
  CHECK_THROWS_AS(pi_digits(10, 10, nullptr), InputError);
  CHECK_THROWS_AS(bbp_digits(0, 1, {here()}), InputError);
}

TEST_CASE("a caller hears of progress, and cancels by throwing", "[device]") {
  std::vector<double> shares;
  digits_of_pi(100'000, 10, {here(), 2, [&](double done) { shares.push_back(done); }});
  REQUIRE(shares.size() > 2);
  CHECK(std::ranges::is_sorted(shares));
  CHECK(shares.front() >= 0);
  CHECK(shares.back() <= 1);

  struct Cancelled {};
  const PiOptions cancelling{here(), 2, [](double done) {
                               if (done > 0.3) throw Cancelled{};
                             }};
  CHECK_THROWS_AS(digits_of_pi(100'000, 10, cancelling), Cancelled);
  CHECK_THROWS_AS(bbp_digits(100'000, 8, cancelling), Cancelled);
  CHECK(digits_of_pi(5, 10, {here()}) == "14159");
}

}  // namespace
}  // namespace pidigits::test
