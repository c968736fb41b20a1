#include <fmt/format.h>

#include "bigint/integer/mpz.hpp"
#include "formula/builtins.hpp"
#include "formula/zeta.hpp"
#include "platform/error.hpp"

namespace pidigits {
namespace {

// The product of slope k - offset, for each offset.
Polynomial factors(int slope, std::initializer_list<int> offsets) {
  Polynomial product = 1;
  for (const int offset : offsets) product = product * (slope * Polynomial::variable() - offset);
  return product;
}

// From the highest coefficient down, as polynomials are usually written.
Polynomial descending(std::initializer_list<i64> coefficients) {
  Polynomial f;
  for (const i64 coefficient : coefficients) f = f * Polynomial::variable() + coefficient;
  return f;
}

Value zeta_3(Role role) {
  const Polynomial k = Polynomial::variable();
  const Polynomial shared = factors(9, {1, 2, 4, 5, 7, 8}) * factors(10, {1, 3, 7, 9});
  if (role == Role::primary) {
    return series(
               descending({1565994397644288, -6719460725627136, 12632254526031264, -13684352515879536,
                           9451223531851808, -4348596587040104, 1352700034136826, -282805786014979,
                           38721705264979, -3292502315430, 156286859400, -3143448000}),
               270 * shared * factors(12, {1, 5, 7, 11}),
               -pow(k, 5) * pow(2 * k - 1, 3) * factors(3, {1, 2}) * factors(4, {1, 3}) * factors(6, {1, 5}),
               {"Zuniga's series 2023-vi"}) /
           48;
  }
  return series(descending({250765325100000, -1087318449630000, 2067749814046250, -2269551612681475,
                            1592180015776565, -746938801646725, 238210943593421, -51452348050672,
                            7352050259484, -660416507568, 33552610560, -731566080}),
                288 * shared * factors(8, {1, 3, 5, 7}),
                pow(k, 5) * (2 * k - 1) * factors(3, {1, 2}) * factors(4, {1, 3}) * factors(5, {1, 2, 3, 4}),
                {"Zuniga's series 2023-v"}) /
         24;
}

// Both series may be unproved, so their agreement is the evidence.
Value zeta_5(Role role, const Value& pi) {
  const Polynomial k = Polynomial::variable();
  if (role == Role::primary) {
    const Polynomial shared = pow(k, 3) * pow(2 * k - 1, 4);
    const Value sum = series(descending({560, -640, 408, -136, 17}), -3 * shared * factors(3, {1, 2}),
                             shared * k * k, {.name = "Zhi-Wei Sun's series", .conjectured = true});
    return (3 * sum + 56 * (pi * pi * zeta_3(role))) / 540;
  }
  return series(descending({5532, -5600, 2275, -425, 30}), 5 * pow(2 * k - 1, 5) * factors(5, {1, 2, 3, 4}),
                -32768 * pow(k, 9), {.name = "Y. Zhao's series", .conjectured = true}) *
         mpq_class(8, 93);
}

Value gamma_of_a_third(Role role, const Value& pi) {
  const Polynomial k = Polynomial::variable();
  if (role == Role::primary) {
    const Value sum = series(k * k * (9108 * k - 8829), 1024000 * k * k, -factors(12, {7, 11}),
                             {"Guillera's series (2023)"});
    return root(pi * root(810, 4) / (3200 * sum), 3);
  }
  const Value sum =
      series(k * k * descending({4097152, -4097536, 1024535}), 4195483730944 * pow(k * (2 * k - 1), 2),
             factors(24, {5, 11, 17, 23}), {"Brown's series (2011)"});
  return root(49158912 * (pi * pi * root(54648, -6) * sum), 3);
}

// x (x + 1) ... (x + count - 1)
mpq_class rising_product(const mpq_class& x, int count) {
  if (count <= 1) return count == 0 ? 1 : x;
  return rising_product(x, count / 2) * rising_product(x + count / 2, count - count / 2);
}

}  // namespace

const mpq_class& rational_argument(const Value& x, const char* function) {
  if (x.rational() == nullptr) throw InputError(fmt::format("{} takes only a rational argument", function));
  return *x.rational();
}

Value Builtins::pi() const {
  return pi_by(is_primary() ? Algorithm::chudnovsky : Algorithm::ramanujan, role_);
}

Value Builtins::e() const { return exp_by_series(1); }

Value Builtins::phi() const { return is_primary() ? (1 + sqrt(Value(5))) / 2 : (5 + sqrt(Value(125))) / 10; }

Value Builtins::euler() const {
  const Value log_5 = log(5);
  // The primary and the check formulas for log 5 and log 10 share their series.
  return Value({.operation = Operation::euler,
                .operands = {log(10) - log_5, log_5},
                .role = role_,
                .source = {is_primary() ? "Brent and McMillan's refined series (1980)"
                                        : "Brent and McMillan's series (1980)"}});
}

Value Builtins::catalan() const {
  const Polynomial k = Polynomial::variable();
  const Polynomial shared = pow(k, 3) * (2 * k - 1);
  if (is_primary())
    return series(descending({580, -184, 15}), 9 * pow(factors(6, {1, 5}), 2), 32 * shared,
                  {"the Hessami Pilehroods' series (2010)"}) /
           2;
  return series(descending({43203456, -92809152, 76613904, -30494304, 6004944, -536620, 17325}),
                5 * factors(10, {1, 3, 7, 9}) * factors(12, {1, 5, 7, 11}),
                -128 * shared * factors(3, {1, 2}) * factors(6, {1, 5}), {"Zuniga's series (2023)"}) /
         6;
}

Value Builtins::lemniscate() const {
  const Polynomial k = Polynomial::variable();
  if (is_primary())
    return root(1043320250, -4) / series(32 * k * k * (1728 * k - 1673), 1658944 * k * k, factors(8, {3, 7}),
                                         {"Zuniga's series 2023-x"});
  return pi() * root(1288, -4) *
         series(66357760 * k * k * descending({6636032, -6636192, 1659109}),
                11008380780544 * pow(k * (2 * k - 1), 2), factors(16, {3, 7, 11, 15}),
                {"Ebisu's series (2016)"});
}

Value Builtins::zeta(const Value& s) const {
  constexpr int kMaxBits = 50, kMaxByPi = 2000;
  const mpq_class* n = s.rational();
  if (n == nullptr || n->get_den() != 1 || *n < 2 || bit_length(n->get_num()) > kMaxBits)
    throw InputError("zeta takes an integer from 2 to 10^15");
  if (*n == 3) return zeta_3(role_);
  if (*n == 5) return zeta_5(role_, pi());
  if (n->get_num() % 2 == 0 && *n <= kMaxByPi)
    return pow(pi(), *n) * zeta_over_pi_power(low_limb(n->get_num()));
  return Value({.operation = Operation::zeta,
                .number = *n,
                .role = role_,
                .source = {"Borwein's series for zeta (2000)"}});
}

Value Builtins::factorial(const Value& n) const {
  constexpr int kLargest = 1'500'000;  // whose factorial is still kept exact
  const mpq_class* count = n.rational();
  if (count == nullptr || count->get_den() != 1 || *count < 0 || *count > kLargest)
    throw InputError("n! takes an integer from 0 to 1,500,000");
  return gmp_result(mpz_fac_ui, gmp_count(low_limb(count->get_num())));
}

// Thirds, quarters and sixths follow from two values, by the reflection and duplication formulas.
Value Builtins::gamma_below_one(const mpq_class& x) const {
  const auto gamma_of = [&](int numerator, int denominator) {
    return gamma_below_one({numerator, denominator});
  };
  if (x == mpq_class(1, 2)) return sqrt(pi());
  if (x == mpq_class(1, 3)) return gamma_of_a_third(role_, pi());
  if (x == mpq_class(2, 3)) return 2 * pi() / (sqrt(Value(3)) * gamma_of(1, 3));
  if (x == mpq_class(1, 4)) return sqrt(lemniscate() * sqrt(2 * pi()));
  if (x == mpq_class(3, 4)) return sqrt(Value(2)) * pi() / gamma_of(1, 4);
  if (x == mpq_class(1, 6)) return pow(gamma_of(1, 3), 2) * sqrt(3 / pi()) * root(2, -3);
  if (x == mpq_class(5, 6)) return 2 * pi() / gamma_of(1, 6);
  return Value({.operation = Operation::gamma,
                .operands = {exp_by_series(-1)},
                .number = x,
                .role = role_,
                .source = {"the incomplete gamma function's series"}});
}

Value Builtins::gamma(const Value& x) const {
  constexpr int kLargest = 100'000;
  const mpq_class& argument = rational_argument(x, "gamma");
  if (abs(argument) > kLargest) throw InputError("gamma takes arguments between -100000 and 100000");
  if (abs(argument) * mpz_of(bit_length(argument)) > mpz_of(Value::kMaxExactBits))
    throw InputError("gamma's argument is too long for its size");
  const mpz_class whole = floor_of(argument);
  const mpq_class fraction = argument - whole;
  if (fraction == 0 && whole <= 0) throw InputError("gamma has a pole there");
  const auto steps = static_cast<int>(low_limb(whole));
  if (fraction == 0) return rising_product(1, steps - 1);
  return whole >= 0 ? gamma_below_one(fraction) * rising_product(fraction, steps)
                    : gamma_below_one(fraction) / rising_product(argument, steps);
}

}  // namespace pidigits
