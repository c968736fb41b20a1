// Bits, conversions, and the numbers that only a device's calculator handles.
#include <iomanip>
#include <sstream>
#include <unordered_set>

#include "library/oracle.hpp"

namespace pidigits::test {
namespace {

mpz_class short_or_long(Numbers& numbers) {
  if (numbers.between(0, 2) == 0) return signed_number(numbers, 3);
  const mpz_class x = numbers.number(long_limbs() + numbers.between(0, 2), numbers.pattern());
  return numbers.between(0, 1) == 0 ? x : -x;
}

TEST_CASE("bitwise operators agree with GMP's, on short and long numbers", "[device]") {
  Numbers numbers(11);
  for (int round = 0; round < trials(60); ++round) {
    const mpz_class a = short_or_long(numbers);
    const mpz_class b = short_or_long(numbers);
    const Integer x = from_mpz(a.get_mpz_t(), here());
    const Integer y = from_mpz(b.get_mpz_t(), round % 5 == 0 ? "cpu" : here());
    const u64 place = numbers.size(80 * long_limbs()) - 1;
    CAPTURE(a, b, x.sign(), y.sign(), place);
    CHECK(mpz(x & y) == gmp_result(mpz_and, a, b));
    CHECK(mpz(x | y) == gmp_result(mpz_ior, a, b));
    CHECK(mpz(x ^ y) == gmp_result(mpz_xor, a, b));
    CHECK(mpz(~x) == gmp_result(mpz_com, a));
    CHECK(mpz(abs(x)) == gmp_result(mpz_abs, a));
    CHECK(mpz(x >> place) == gmp_result(mpz_fdiv_q_2exp, a, place));
    CHECK(x.bit(place) == (mpz_tstbit(a.get_mpz_t(), place) != 0));
    CHECK(std::hash<Integer>()(x) ==
          static_cast<u64>(x.sign() * static_cast<i64>(mpz_tdiv_ui(a.get_mpz_t(), Residue::kPrime))));
  }
}

// On a card each result is only queued, with bounds on its length, when the next operation takes it.
TEST_CASE("chains of operations agree with GMP's, without a look at the steps", "[device]") {
  Numbers numbers(12);
  for (int chain = 0; chain < (is_card() ? 150 : 6); ++chain) {
    const mpz_class m = numbers.number(long_limbs(), numbers.pattern()) + 1;
    const Integer modulus = from_mpz(m.get_mpz_t(), here());
    mpz_class a = short_or_long(numbers);
    Integer x = from_mpz(a.get_mpz_t(), here());
    for (int step = 0; step < 8; ++step) {
      const mpz_class b = short_or_long(numbers);
      const Integer y = from_mpz(b.get_mpz_t(), here());
      const u64 bits = numbers.size(1000);
      const auto both = [&](const mpz_class& expected, const Integer& found) {
        std::tie(a, x) = std::pair(expected, found);
      };
      const std::function<void()> steps[] = {
          [&] { both(a + b, x + y); },
          [&] { both(b - a, y - x); },
          [&] { both(gmp_result(mpz_tdiv_r, mpz_class(a * b), m), x * y % modulus); },
          [&] { both(gmp_result(mpz_tdiv_q, mpz_class(a * b), m), x * y / modulus); },
          [&] { both(mpz_class(0), x * modulus % modulus); },
          [&] { both(gmp_result(mpz_tdiv_q_ui, a, bits), x / bits); },
          [&] { both(shifted(a, static_cast<i64>(bits)), x << bits); },
          [&] { both(shifted(a, -static_cast<i64>(bits)), x >> bits); },
          [&] { both(gmp_result(mpz_and, a, b), x & y); },
          [&] { both(gmp_result(mpz_xor, a, b), x ^ y); },
      };
      steps[numbers.between(0, std::size(steps) - 1)]();
    }
    CAPTURE(chain);
    CHECK(mpz(x) == a);
    CHECK(x.sign() == sgn(a));
    CHECK(x.bit_length() == (x.sign() == 0 ? 0 : mpz_sizeinbase(a.get_mpz_t(), 2)));
  }
}

TEST_CASE("a long number is divided by one limb", "[device]") {
  Numbers numbers(13);
  for (const u64 d : {u64{1}, u64{2}, u64{10}, Residue::kPrime, u64{1} << 63, UINT64_MAX}) {
    for (const Pattern pattern : kPatterns) {
      const mpz_class a = numbers.number(long_limbs() + numbers.size(100'000), pattern);
      const auto [quotient, remainder] = divmod(-from_mpz(a.get_mpz_t(), here()), d);
      CAPTURE(a, d);
      CHECK(mpz(-quotient) == gmp_result(mpz_tdiv_q_ui, a, d));
      CHECK(mpz(-remainder) == gmp_result(mpz_tdiv_r_ui, a, d));
    }
  }
}

TEST_CASE("an Integer converts to built-in numbers that can hold it") {
  CHECK(Integer(INT64_MIN).to<i64>() == INT64_MIN);
  CHECK(Integer(UINT64_MAX).to<u64>() == UINT64_MAX);
  CHECK(Integer(-128).to<signed char>() == -128);
  CHECK(Integer().to<int>() == 0);
  CHECK_THROWS_AS(Integer(128).to<signed char>(), InputError);
  CHECK_THROWS_AS(Integer(-1).to<u64>(), InputError);
  CHECK_THROWS_AS((Integer(1) << 63).to<i64>(), InputError);

  const Integer half_way = ((Integer(1) << 53) + 1) << 100;
  CHECK(half_way.to<double>() == 0x1p153);
  CHECK((-half_way - 1).to<double>() == -0x1.0000000000001p153);
  CHECK(Integer(3).to<float>() == 3);
  CHECK_THROWS_AS(((Integer(1) << 1024) - 1).to<double>(), InputError);
}

TEST_CASE("an Integer counts, prints and serves as a key", "[device]") {
  Integer x(254, here());
  CHECK(x++ == 254);
  CHECK(--(++(++x)) == 256);
  CHECK(x-- == 256);
  std::ostringstream text;
  text << std::setw(5) << -x << ' ' << std::hex << x;
  CHECK(text.str() == " -255 ff");
  CHECK((((x &= 0xf0) |= 3) ^= 1) == 0xf2);
  CHECK(std::unordered_set<Integer>{x, 0xf2, -x, Integer(), 0}.size() == 3);
}

TEST_CASE("many Integers are held at once, long ones too", "[device]") {
  std::vector<Integer> held;
  for (int i = 0; i < 40'000; ++i)
    held.push_back(Integer(i, here()) << (i % 1000 == 0 ? 64 * long_limbs() : 0));
  for (int i = 0; i < 40'000; i += 500) CHECK(held[i] >> (i % 1000 == 0 ? 64 * long_limbs() : 0) == i);
}

namespace own {  // as a program may have had to write them

std::ostream& operator<<(std::ostream& out, const Integer& /*x*/) { return out << "mine"; }
int abs(const Integer& /*x*/) { return 7; }

TEST_CASE("a program's own functions win over the header's") {
  std::ostringstream text;
  text << Integer(1) << abs(Integer(1));
  CHECK(text.str() == "mine7");
}

}  // namespace own
}  // namespace
}  // namespace pidigits::test
