// A formula as data: a tree of operations on reals. The operators below build it, so that a constant's
// definition reads like its mathematics. Rationals are worked out at once, and exactly.
#pragma once

#include <memory>
#include <optional>

#include "formula/algorithm.hpp"
#include "series/polynomial.hpp"

namespace pidigits {

// Each constant has two independent formulas. The primary one gives the digits, and the other checks them.
enum class Role { primary, check };

// Their numbers name steps in checkpoints, so new ones go at the end.
enum class Operation {
  rational,  // the number
  pi,
  series,  // of the polynomials p, q and r: see series/series.hpp
  euler,   // from log 2 and log 5
  gamma,   // of the number, which is in (0, 1), from 1/e
  add,
  multiply,
  divide,
  scale,  // times the number
  power,  // to the number
  agm,
  log,
  exp,
  sin,  // of the first operand. The second is pi, for a large angle
  cos,  // likewise
  tan,  // likewise
  atan,
  abs,
  zeta,  // of the number
};

inline bool is_circular(Operation operation) {
  return operation == Operation::sin || operation == Operation::cos || operation == Operation::tan;
}

// Whose series or method a part of a formula is, for the report.
struct Source {
  const char* name = nullptr;
  bool conjectured = false;  // then only another formula's agreement vouches for a digit
};

inline constexpr Source kBitBurst{"Brent's bit-burst method (1976)"};

struct Node;

// All of these throw InputError where a rational argument is outside the operation's domain.
class Value {
 public:
  static constexpr int kMaxDepth = 2000;
  // Arithmetic with longer rationals than this, ten million digits, is done with reals.
  static constexpr u64 kMaxExactBits = u64{1} << 25;

  explicit Value(Node node);
  Value(const mpq_class& number);
  Value(const mpz_class& number) : Value(mpq_class(number)) {}
  template <std::integral Integer>
  Value(Integer number) : Value(mpz_of(number)) {}

  const Node& node() const { return *node_; }
  // None where the value is not known to be rational.
  const mpq_class* rational() const;

  // Gives this place to all the nodes that have none yet.
  const Value& located(const std::string& where) const;

  // The same value, which also tells that it is `function` (exp or log) of the argument.
  Value known_as(Operation function, const Value& argument) const;

  // An odd root of a negative number is negative.
  friend Value pow(const Value& x, const mpq_class& exponent);

 private:
  std::shared_ptr<const Node> node_;
};

struct Node {
  Operation operation;
  std::vector<Value> operands = {};
  mpq_class number = 0;
  std::vector<Polynomial> polynomials = {};
  Role role = Role::primary;                    // for pi, euler, gamma and zeta
  Algorithm algorithm = Algorithm::chudnovsky;  // for pi
  Source source = {};

  const char* argument_name = "a logarithm's argument";  // for log, in messages
  std::shared_ptr<const Node> meaning = {};              // see Value::known_as

  std::vector<Value> named_with = {};  // further operands in its name in checkpoints, which are not computed

  int depth = 1;
  mutable std::string where = {};  // in the user's text, for messages: "column 7"
};

Value operator+(const Value& x, const Value& y);
Value operator*(const Value& x, const Value& y);
Value operator/(const Value& x, const Value& y);
inline Value operator-(const Value& x) { return x * -1; }
inline Value operator-(const Value& x, const Value& y) { return x + -y; }

mpz_class floor_of(const mpq_class& x);
// None where it is irrational, or too long to be kept exact.
std::optional<mpq_class> exact_power(const mpq_class& x, const mpq_class& exponent);

// Whether pow takes this exponent: its numerator and denominator are below 2^63.
bool is_short(const mpq_class& x);
inline Value root(const Value& x, i64 n) { return pow(x, mpq_class(1) / mpz_of(n)); }
inline Value sqrt(const Value& x) { return root(x, 2); }

Value absolute(const Value& x);
Value agm(const Value& x, const Value& y);

// The sum over k >= 1 of p(k) / q(k) times the product over j < k of r(j) / q(j).
Value series(const Polynomial& p, const Polynomial& q, const Polynomial& r,
             Source source = {"the formula's own series"});

Value pi_by(Algorithm algorithm, Role role);

// Of the numerator and the denominator together.
inline u64 bit_length(const mpq_class& x) { return bit_length(x.get_num()) + bit_length(x.get_den()); }

}  // namespace pidigits
