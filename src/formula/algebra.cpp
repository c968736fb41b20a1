#include "formula/algebra.hpp"

#include "formula/value.hpp"

namespace pidigits {
namespace {

using Form = Algebra::Form;
using Monomial = Algebra::Monomial;

constexpr std::size_t kMaxFormTerms = 64;
// In operations on short numbers: about a second.
constexpr u64 kMaxAlgebraWork = u64{1} << 20;
// Higher powers of a bracket are not multiplied out.
constexpr int kMaxExpandedPower = 16;

Monomial times(Monomial x, const Monomial& y) {
  for (const auto& [id, exponent] : y) x[id] += exponent;
  return x;
}

Form alone(Algebra::AtomId id) { return {{Monomial{{id, 1}}, 1}}; }

}  // namespace

Form Algebra::constant(const mpq_class& x) { return x == 0 ? Form{} : Form{{Monomial{}, x}}; }

Form Algebra::unknown(bool is_positive) {
  atoms_.push_back({is_positive ? Kind::positive_unknown : Kind::unknown, {}});
  return alone(atoms_.size() - 1);
}

Algebra::AtomId Algebra::atom(Kind kind, const Form& argument) {
  const auto [entry, is_new] = ids_.emplace(std::pair(kind, argument), atoms_.size());
  if (is_new) atoms_.push_back({kind, argument});
  return entry->second;
}

void Algebra::charge(const mpq_class& number) {
  work_ += 1 + bit_length(number) / 1024;
  if (work_ > kMaxAlgebraWork) throw GaveUp{};
}

void Algebra::add_to(Form& sum, const Form& x) {
  for (const auto& [monomial, coefficient] : x) {
    charge(coefficient);
    for (const auto& [id, exponent] : monomial) charge(exponent);
    if ((sum[monomial] += coefficient) == 0) sum.erase(monomial);
  }
  if (sum.size() > kMaxFormTerms) throw GaveUp{};
}

Form Algebra::add(const Form& x, const Form& y) {
  Form sum;
  add_to(sum, x);
  add_to(sum, y);
  return sum;
}

// Takes whole powers out: 2^(3/2) is 2 2^(1/2), and (1 + pi)^2 is multiplied out.
Form Algebra::term(mpq_class coefficient, Monomial x) {
  std::vector<const Form*> brackets;
  for (auto& [id, exponent] : x) {
    const auto& [kind, argument] = atoms_[id];
    const mpz_class whole = floor_of(exponent);
    if (kind == Kind::integer && whole != 0) {
      const std::optional<mpq_class> power = exact_power(argument.begin()->second, whole);
      if (!power) continue;
      charge(coefficient *= *power);
      exponent -= whole;
    } else if (kind == Kind::bracket && whole > 0 && whole <= kMaxExpandedPower) {
      brackets.insert(brackets.end(), low_limb(whole), &argument);
      exponent -= whole;
    }
  }
  std::erase_if(x, [](const auto& factor) { return factor.second == 0; });
  Form product{{x, coefficient}};
  for (const Form* bracket : brackets) product = multiply(product, *bracket);
  return product;
}

Form Algebra::multiply(const Form& x, const Form& y) {
  Form product;
  for (const auto& [a, a_coefficient] : x) {
    for (const auto& [b, b_coefficient] : y)
      add_to(product, term(a_coefficient * b_coefficient, times(a, b)));
  }
  return product;
}

// An atom under an even root is not negative, or the form would be undefined.
bool Algebra::has_positive_bases(const Monomial& x) const {
  return std::ranges::all_of(x, [&](const auto& factor) {
    const Kind kind = atoms_[factor.first].kind;
    return kind == Kind::positive_unknown || kind == Kind::integer || kind == Kind::exp ||
           factor.second.get_den() % 2 == 0;
  });
}

// Of |x|, by trial division.
Monomial Algebra::factors(const mpq_class& x) {
  charge(x);
  Monomial product;
  const auto take_apart = [&](mpz_class n, int sign) {
    const int max_divisor = bit_length(n) > 4096 ? 100 : 10'000;
    for (mpz_class divisor = 2; divisor <= max_divisor && divisor * divisor <= n; ++divisor) {
      if (n % divisor != 0) continue;
      const mpz_class count = mpz_remove(n.get_mpz_t(), n.get_mpz_t(), divisor.get_mpz_t());
      product[atom(Kind::integer, constant(divisor))] = sign * count;
    }
    if (n > 1) product[atom(Kind::integer, constant(n))] = sign;
  };
  take_apart(abs(x.get_num()), 1);
  take_apart(x.get_den(), -1);
  return product;
}

// A form that is not zero, as a monomial alone. What cannot be taken apart goes into a bracket.
Monomial Algebra::as_product(const Form& x, bool may_have_negative_bases) {
  const auto& [monomial, coefficient] = *x.begin();
  if (x.size() == 1 && coefficient > 0 && (may_have_negative_bases || has_positive_bases(monomial)))
    return times(factors(coefficient), monomial);
  const Form bracket = multiply(x, constant(1 / abs(coefficient)));
  return times(factors(coefficient), {{atom(Kind::bracket, bracket), 1}});
}

// (a b)^e is a^e b^e where e is an integer, or a and b are positive.
Form Algebra::power(const Form& x, const mpq_class& exponent) {
  if (x.empty()) return x;
  const bool sign_comes_out = x.begin()->second < 0 && exponent.get_den() % 2 != 0;
  Monomial product = as_product(sign_comes_out ? multiply(x, constant(-1)) : x, exponent.get_den() == 1);
  for (auto& factor : product) factor.second *= exponent;
  return term(sign_comes_out && exponent.get_num() % 2 != 0 ? -1 : 1, product);
}

// exp(c m + ...) is exp(m)^c ..., and exp(log a) is a.
Form Algebra::exp(const Form& x) {
  Monomial product;
  for (const auto& [monomial, coefficient] : x) {
    charge(coefficient);
    const bool is_log = monomial.size() == 1 && monomial.begin()->second == 1 &&
                        atoms_[monomial.begin()->first].kind == Kind::log;
    const AtomId base = is_log ? atoms_[monomial.begin()->first].argument.begin()->first.begin()->first
                               : atom(Kind::exp, {{monomial, 1}});
    product[base] += coefficient;
  }
  return term(1, product);
}

// log(a^e ...) is e log a + ..., and log(exp m) is m.
Form Algebra::log(const Form& x) {
  if (x.empty()) throw GaveUp{};
  Form sum;
  for (const auto& [id, exponent] : as_product(x, false)) {
    const Form logarithm =
        atoms_[id].kind == Kind::exp ? atoms_[id].argument : alone(atom(Kind::log, alone(id)));
    add_to(sum, multiply(logarithm, constant(exponent)));
  }
  return sum;
}

// With the brackets that x divides by cleared away, x is n / d. It is rational if n is a multiple of d.
std::optional<mpq_class> Algebra::rational(const Form& x) {
  if (x.empty()) return 0;
  Monomial divisors;
  for (const auto& [monomial, coefficient] : x) {
    for (const auto& [id, exponent] : monomial) {
      if (atoms_[id].kind == Kind::bracket && exponent < 0)
        divisors[id] = std::max(divisors[id], mpq_class(-floor_of(exponent)));
    }
  }
  const Form numerator = multiply(x, {{divisors, 1}});
  const Form denominator = term(1, divisors);
  if (denominator.empty()) return std::nullopt;
  const mpq_class ratio =
      numerator.empty() ? mpq_class(0) : numerator.begin()->second / denominator.begin()->second;
  return multiply(denominator, constant(ratio)) == numerator ? std::optional(ratio) : std::nullopt;
}

}  // namespace pidigits
