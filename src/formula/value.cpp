#include "formula/value.hpp"

#include <fmt/format.h>

#include "platform/error.hpp"

namespace pidigits {
namespace {

bool equals(const Value& x, int number) { return x.rational() != nullptr && *x.rational() == number; }

bool are_exact(const Value& x, const Value& y) {
  return x.rational() != nullptr && y.rational() != nullptr &&
         bit_length(*x.rational()) + bit_length(*y.rational()) <= Value::kMaxExactBits;
}

std::optional<mpz_class> exact_root(const mpz_class& x, u64 n) {
  if (abs(x) <= 1) return x;
  if (n > bit_length(x)) return std::nullopt;
  mpz_class root;
  return mpz_root(root.get_mpz_t(), x.get_mpz_t(), gmp_count(n)) != 0 ? std::optional(root) : std::nullopt;
}

// Of 0, 1 and -1 any power is short, and is that of an exponent of at most 2.
mpz_class integer_power(const mpz_class& x, u64 n) {
  if (abs(x) <= 1 && n > 2) n = 2 - n % 2;
  mpz_class power;
  mpz_pow_ui(power.get_mpz_t(), x.get_mpz_t(), gmp_count(n));
  return power;
}

}  // namespace

std::optional<mpq_class> exact_power(const mpq_class& x, const mpq_class& exponent) {
  if (!is_short(exponent)) return std::nullopt;
  const u64 n = low_limb(exponent.get_den());
  if (x < 0 && n % 2 == 0) throw InputError("a root's argument is negative");
  if (x == 0 && exponent < 0) throw InputError("division by zero");
  auto numerator = exact_root(x.get_num(), n);
  auto denominator = exact_root(x.get_den(), n);
  if (!numerator || !denominator) return std::nullopt;
  const u64 power = low_limb(exponent.get_num());
  const double bits = (x == 0 ? 0 : log2_of(*numerator)) + log2_of(*denominator);
  if (bits * static_cast<double>(power) > Value::kMaxExactBits) return std::nullopt;
  const mpq_class result(integer_power(*numerator, power), integer_power(*denominator, power));
  return exponent < 0 ? mpq_class(1 / result) : result;
}

Value::Value(Node node) {
  for (const Value& operand : node.operands) node.depth = std::max(node.depth, operand.node().depth + 1);
  if (node.depth > kMaxDepth)
    throw InputError(fmt::format("over {} operations depend on one another", kMaxDepth));
  node_ = std::make_shared<const Node>(std::move(node));
}

Value::Value(const mpq_class& number) : Value(Node{.operation = Operation::rational, .number = number}) {}

const mpq_class* Value::rational() const {
  return node_->operation == Operation::rational ? &node_->number : nullptr;
}

const Value& Value::located(const std::string& where) const {
  if (!node_->where.empty()) return *this;
  node_->where = where;
  for (const Value& operand : node_->operands) operand.located(where);
  return *this;
}

Value Value::known_as(Operation function, const Value& argument) const {
  if (rational() != nullptr) return *this;
  Node node = *node_;
  node.meaning = std::make_shared<const Node>(Node{function, {argument}});
  return Value(std::move(node));
}

Value operator+(const Value& x, const Value& y) {
  if (are_exact(x, y)) return mpq_class(*x.rational() + *y.rational());
  if (equals(x, 0) || equals(y, 0)) return equals(x, 0) ? y : x;
  return Value({Operation::add, {x, y}});
}

// Zero times x is kept, since x may be undefined.
Value operator*(const Value& x, const Value& y) {
  if (are_exact(x, y)) return mpq_class(*x.rational() * *y.rational());
  if (x.rational() == nullptr && y.rational() == nullptr) return Value({Operation::multiply, {x, y}});
  if (y.rational() == nullptr) return y * x;
  return equals(y, 1) ? x : Value({Operation::scale, {x}, *y.rational()});
}

Value operator/(const Value& x, const Value& y) {
  if (equals(y, 0)) throw InputError("division by zero");
  if (y.rational() != nullptr) return x * mpq_class(1 / *y.rational());
  return Value({Operation::divide, {x, y}});
}

mpz_class floor_of(const mpq_class& x) {
  mpz_class whole;
  mpz_fdiv_q(whole.get_mpz_t(), x.get_num_mpz_t(), x.get_den_mpz_t());
  return whole;
}

bool is_short(const mpq_class& x) {
  return std::max(bit_length(x.get_num()), bit_length(x.get_den())) < kLimbBits;
}

Value pow(const Value& x, const mpq_class& exponent) {
  if (!is_short(exponent)) throw InputError("the exponent is too long");
  if (x.rational() != nullptr) {
    if (const std::optional<mpq_class> exact = exact_power(*x.rational(), exponent)) return *exact;
  }
  if (exponent == 0) return 0 * x + 1;
  return exponent == 1 ? x : Value({Operation::power, {x}, exponent});
}

Value absolute(const Value& x) {
  return x.rational() != nullptr ? Value(mpq_class(abs(*x.rational()))) : Value({Operation::abs, {x}});
}

Value agm(const Value& x, const Value& y) {
  for (const Value& argument : {x, y}) {
    if (argument.rational() != nullptr && *argument.rational() < 0)
      throw InputError("an argument of agm is negative");
  }
  if (equals(x, 0) || equals(y, 0)) return x * y;
  if (are_exact(x, y) && *x.rational() == *y.rational()) return x;
  return Value({Operation::agm, {x, y}});
}

Value series(const Polynomial& p, const Polynomial& q, const Polynomial& r, Source source) {
  return Value({.operation = Operation::series, .polynomials = {p, q, r}, .source = source});
}

Value pi_by(Algorithm algorithm, Role role) {
  const char* name = algorithm == Algorithm::chudnovsky  ? "the Chudnovskys' series (1988)"
                     : algorithm == Algorithm::ramanujan ? "Ramanujan's series (1914)"
                                                         : "Brent and Salamin's iteration (1976)";
  return Value({.operation = Operation::pi, .role = role, .algorithm = algorithm, .source = {name}});
}

}  // namespace pidigits
