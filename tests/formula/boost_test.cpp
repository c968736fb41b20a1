// Boost.Multiprecision shares no code with GMP or with this project.
#include <boost/multiprecision/cpp_bin_float.hpp>

#include "bigint/integer/natural.hpp"
#include "checkpoint/checkpoints.hpp"
#include "engine/run.hpp"
#include "formula/pi.hpp"
#include "pidigits/boost.hpp"
#include "support/numbers.hpp"
#include "support/test.hpp"
#include "support/worst_multiplier.hpp"

namespace pidigits::test {
namespace {

using boost::multiprecision::cpp_int;
using BoostFloat =
    boost::multiprecision::number<boost::multiprecision::cpp_bin_float<6000>, boost::multiprecision::et_off>;

cpp_int to_cpp_int(Calculator& calculator, const Limbs& x) {
  return pidigits::to_cpp_int(Integer::from_limbs(download(calculator, x), false));
}

// Boost's constants::pi would be computed at the start of every test's process, which takes half a second.
const BoostFloat& reference_pi() {
  static BoostFloat pi;
  if (pi == 0)
    boost::multiprecision::default_ops::calc_pi(pi.backend(), std::numeric_limits<BoostFloat>::digits);
  return pi;
}

}  // namespace

TEST_CASE("Each formula is within its error bound of Boost's pi", "[device][boost]") {
  const auto algorithm = GENERATE(Algorithm::chudnovsky, Algorithm::ramanujan, Algorithm::brent_salamin);
  Calculator calculator(GENERATE(from_range(best_and_worst())));
  CAPTURE(calculator.settings().multiplier->name());
  // Brent-Salamin's steps only just suffice at 10, 19, 37, 73, 145 and 290 limbs.
  for (const u64 size : {8, 9, 10, 11, 19, 37, 73, 129, 145, 250, 290, 300}) {
    CAPTURE(algorithm, size);
    Observer nobody;
    Checkpoints none(nullptr, size, calculator, nobody);
    const Buffer pi =
        multiply_out(calculator, pi_factors({calculator, nobody, none, nullptr}, algorithm, size));
    const auto point = static_cast<int>(bits_of(size - 1));
    const cpp_int found = to_cpp_int(calculator, pi.top(size));
    const cpp_int error = abs(found - static_cast<cpp_int>(ldexp(reference_pi(), point)));
    REQUIRE(((error >> (bits_of(kErrorLimbs) - 16)) == 0));
  }
}

TEST_CASE("The decimal digits are Boost's", "[device][boost]") {
  std::string digits;
  run({.digits = 5900, .device = device()}, [&](std::string_view piece) { digits += piece; });
  REQUIRE((digits == reference_pi().str(5950).substr(2, 5900)));
}

TEST_CASE("Integers travel to and from cpp_int, and their roots are Boost's", "[device][boost]") {
  for (const unsigned exponent : {0, 1, 40, 41, 1000, 12'000}) {
    CAPTURE(exponent);
    const cpp_int x = pow(cpp_int(3), exponent) - 1;
    const Integer ours = from_cpp_int(x, device_id(device()));
    REQUIRE((pidigits::to_cpp_int(ours) == x));
    REQUIRE((pidigits::to_cpp_int(isqrt(ours)) == sqrt(x)));
  }
}

}  // namespace pidigits::test
