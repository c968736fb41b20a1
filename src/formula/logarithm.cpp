// One family of series gives log(a / b), and converges the faster the nearer a / b is to 1. So x is first
// divided by a nearby 2^i 3^j 5^l, whose logarithm follows from two or three members of the family.
#include "formula/logarithm.hpp"

#include <array>
#include <cmath>

namespace pidigits {
namespace {

// A cost is the bits of a series' Q for each bit of the result, where k has this many bits.
constexpr double kTermIndexBits = 28;
constexpr double kAgmCost = 30;
constexpr u64 kMaxRatioBits = 200;  // longer ones would outgrow the leaves' kernels
constexpr u64 kMaxArgumentBits = 1 << 16;
constexpr int kMaxOddPower = 6;

// log(a / b) = (a - b) / 2 times the series of u k + v, q (6k - 1)(6k - 5) and r k (2k - 1), less their
// common factor.
struct Ratio {
  mpz_class a, b, q, r, common;

  explicit Ratio(const mpq_class& x) : a(x.get_num()), b(x.get_den()) {
    const mpz_class product = a * b * (a + b);
    const mpz_class cube = (a - b) * (a - b) * (a - b);
    common = gcd(6 * product * product, cube * cube);
    q = 6 * product * product / common;
    r = cube * cube / common;
  }

  double cost() const {
    if (a == b) return 0;
    const double bits_per_term = log2_of(18 * q) - log2_of(r);
    return bits_per_term < 1 ? HUGE_VAL : (log2_of(36 * q) + 2 * kTermIndexBits) / bits_per_term;
  }

  Value log() const {
    if (a == b) return 0;
    const Polynomial k = Polynomial::variable();
    const mpz_class s = a + b;
    const mpz_class u = 2 * s * (14 * a * b - a * a - b * b) * (a * a + 4 * a * b + b * b);
    const mpz_class v = s * s * s * (a * a - 8 * a * b + b * b);
    return series(u * k + v, q * (6 * k - 1) * (6 * k - 5), r * k * (2 * k - 1),
                  {"Zuniga's series for log (2024)"}) *
           mpq_class(mpq_class(a - b) / (2 * common));
  }
};

using Powers = std::array<int, 3>;  // of 2, 3 and 5

// Ratios, and how often each one's logarithm occurs in those of 2, 3 and 5. A prime that they lack has zeros.
struct Basis {
  struct Member {
    mpq_class ratio;
    Powers counts;
  };
  std::vector<Member> members;

  bool reaches(std::size_t prime) const { return !members.empty() && members.front().counts[prime] != 0; }
};

// The series for 2 / 1 is the fastest for log 2 alone.
std::vector<Basis> bases() {
  return {{},
          {{{{2, 1}, {1, 0, 0}}}},
          {{{{5, 4}, {3, 0, 7}}, {{128, 125}, {1, 0, 2}}}},
          {{{{9, 8}, {5, 8, 0}}, {{256, 243}, {2, 3, 0}}}},
          {{{{16, 15}, {7, 11, 16}}, {{25, 24}, {5, 8, 12}}, {{81, 80}, {3, 5, 7}}}}};
}

struct Choice {
  std::size_t basis;
  Powers powers;
  mpq_class rest;
  double cost;
};

mpq_class rational_power(int base, int exponent) { return *pow(Value(base), exponent).rational(); }

// Every way to reduce x, the cheapest first.
std::vector<Choice> choices_for(const mpq_class& x, const std::vector<Basis>& all) {
  std::vector<Choice> choices;
  for (std::size_t index = 0; index < all.size(); ++index) {
    const Basis& basis = all[index];
    double basis_cost = 0;
    for (const Basis::Member& member : basis.members) basis_cost += Ratio(member.ratio).cost();
    // All the threes or fives of x, or a few more or fewer.
    const auto odd_powers = [&](std::size_t prime, int base) {
      std::vector<int> powers{0};
      if (!basis.reaches(prime)) return powers;
      mpz_class rest;
      const auto count = [&](const mpz_class& n) {
        return static_cast<int>(mpz_remove(rest.get_mpz_t(), n.get_mpz_t(), mpz_class(base).get_mpz_t()));
      };
      powers.front() = count(x.get_num()) - count(x.get_den());
      for (int more = 1; more <= kMaxOddPower && bit_length(x) < 2 * kMaxRatioBits; ++more)
        powers.insert(powers.end(), {powers.front() + more, powers.front() - more});
      return powers;
    };
    for (const int threes : odd_powers(1, 3)) {
      for (const int fives : odd_powers(2, 5)) {
        mpq_class rest = x / (rational_power(3, threes) * rational_power(5, fives));
        const double log2_rest = log2_of(rest.get_num()) - log2_of(rest.get_den());
        const int twos = basis.reaches(0) ? static_cast<int>(std::round(log2_rest)) : 0;
        rest /= rational_power(2, twos);
        if (bit_length(rest) <= kMaxRatioBits)
          choices.push_back({index, {twos, threes, fives}, rest, basis_cost + Ratio(rest).cost()});
      }
    }
  }
  std::ranges::stable_sort(choices, {}, &Choice::cost);
  return choices;
}

bool share_a_series(const Choice& x, const Choice& y, const std::vector<Basis>& all) {
  const auto ratios_of = [&](const Choice& choice) {
    std::vector<mpq_class> ratios;
    if (choice.rest != 1) ratios.emplace_back(choice.rest > 1 ? choice.rest : 1 / choice.rest);
    for (const Basis::Member& member : all[choice.basis].members) ratios.push_back(member.ratio);
    return ratios;
  };
  const std::vector<mpq_class> others = ratios_of(y);
  return std::ranges::any_of(ratios_of(x),
                             [&](const mpq_class& ratio) { return std::ranges::count(others, ratio) != 0; });
}

}  // namespace

std::optional<Value> log_by_series(const mpq_class& x, Role role) {
  if (x == 1) return 0;
  if (bit_length(x) > kMaxArgumentBits) return std::nullopt;
  const std::vector<Basis> all = bases();
  const std::vector<Choice> choices = choices_for(x, all);
  const auto chosen = std::ranges::find_if(choices, [&](const Choice& choice) {
    return role == Role::primary || !share_a_series(choice, choices.front(), all);
  });
  if (chosen == choices.end() || chosen->cost > kAgmCost) return std::nullopt;
  Value sum = Ratio(chosen->rest).log();
  for (const auto& [ratio, counts] : all[chosen->basis].members) {
    const Powers& powers = chosen->powers;
    if (const int count = powers[0] * counts[0] + powers[1] * counts[1] + powers[2] * counts[2]; count != 0)
      sum = sum + count * Ratio(ratio).log();
  }
  return sum;
}

}  // namespace pidigits
