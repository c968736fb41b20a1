#include "formula/formula_file.hpp"

#include <fmt/format.h>

#include <functional>
#include <map>

#include "formula/names.hpp"
#include "formula/simplifier.hpp"
#include "series/segment.hpp"

namespace pidigits {
namespace {

using Kind = Config::Kind;

// It has its line already, so the function around it adds none.
struct ConfigError : Error {
  ConfigError(const Config& at, const std::string& cause) : Error(at.where() + ": " + cause) {}
  explicit ConfigError(const InputError& located) : Error(located.what()) {}
};

i64 integer_of(const Config& config) {
  if (config.kind != Kind::integer) throw ConfigError(config, "expected an integer");
  return config.integer;
}

bool boolean_of(const Config& config) {
  if (config.text != "true" && config.text != "false") throw ConfigError(config, "expected true or false");
  return config.text == "true";
}

// With `count` 0, any number of items but none.
const std::vector<Config>& items_of(const Config& config, std::size_t count = 0) {
  if (config.kind == Kind::array && (count == 0 ? !config.items.empty() : config.items.size() == count))
    return config.items;
  throw ConfigError(config, count == 0 ? "expected an array that is not empty"
                                       : fmt::format("expected an array of {}", count));
}

Polynomial polynomial_of(const Config& config) {
  std::vector<mpz_class> coefficients;
  for (const Config& item : items_of(config)) coefficients.push_back(mpz_of(integer_of(item)));
  if (std::ssize(coefficients) > kMaxDegree + 1)
    throw ConfigError(
        config, fmt::format("the degree is {}, and the limit is {}", coefficients.size() - 1, kMaxDegree));
  return Polynomial(std::move(coefficients));
}

// A function's object of named parameters. A misspelt one must not pass for a default. Algorithm, and the
// hints Pi and Log2, never change a value.
class Parameters {
 public:
  Parameters(const Config& object, std::initializer_list<std::string_view> known) : object_(object) {
    if (object.kind != Kind::object) throw ConfigError(object, "expected an object of parameters");
    for (const Config& item : object.items) {
      if (std::ranges::count(known, item.key) == 0 && item.key != "Algorithm" && item.key != "Pi" &&
          item.key != "Log2")
        throw ConfigError(item, fmt::format("'{}' is no parameter of {}", item.key, object.key));
    }
  }

  const Config& operator[](std::string_view key) const {
    if (const Config* found = object_.find(key)) return *found;
    throw ConfigError(object_, fmt::format("{} lacks the parameter {}", object_.key, key));
  }
  i64 integer(std::string_view key) const { return integer_of((*this)[key]); }
  i64 integer_or_one(std::string_view key) const { return object_.find(key) != nullptr ? integer(key) : 1; }

  Value raised(const Value& x) const { return pow(x, mpz_of(integer_or_one("Power"))); }

  // ((CoefficientQ + CoefficientP sum) / CoefficientD)^Power
  Value around(const Value& sum) const {
    return raised((integer("CoefficientQ") + integer("CoefficientP") * sum) / integer("CoefficientD"));
  }

 private:
  const Config& object_;
};

Value hypergeometric_series(const Config& x) {
  const Parameters p(x, {"Power", "CoefficientP", "CoefficientQ", "CoefficientD", "PolynomialP",
                         "PolynomialQ", "PolynomialR"});
  return p.around(series(polynomial_of(p["PolynomialP"]), polynomial_of(p["PolynomialQ"]),
                         polynomial_of(p["PolynomialR"])));
}

Value hyperdescent_series(const Config& x) {
  const Parameters p(x,
                     {"Power", "CoefficientP", "CoefficientQ", "CoefficientD", "PolynomialP", "PolynomialQ"});
  return p.around(series(polynomial_of(p["PolynomialP"]), polynomial_of(p["PolynomialQ"]), 1));
}

// The sum of (+-1)^k 2^(PowerCoef k + PowerShift) P(k) / Q(k) is hypergeometric, with r = +-Q.
Value binary_bbp_series(const Config& x) {
  constexpr i64 kMaxBitsPerTerm = 128;
  const Parameters p(x, {"Power", "CoefficientP", "CoefficientQ", "CoefficientD", "PolynomialP",
                         "PolynomialQ", "Alternating", "PowerCoef", "PowerShift"});
  const i64 slope = p.integer("PowerCoef");
  if (slope >= 0 || slope < -kMaxBitsPerTerm)
    throw ConfigError(p["PowerCoef"], fmt::format("PowerCoef must be from -{} to -1", kMaxBitsPerTerm));
  const int sign = boolean_of(p["Alternating"]) ? -1 : 1;
  const Polynomial q = polynomial_of(p["PolynomialQ"]);
  const Value sum =
      series(polynomial_of(p["PolynomialP"]), mpz_class(mpz_class(1) << gmp_count(-slope)) * q, sign * q);
  return p.around(sign * pow(Value(2), mpz_of(p.integer("PowerShift"))) * sum);
}

// The integral of 1 / sqrt(1 - t^4) from 0 to x / y, term by term.
Value lemniscate_arcsine(const Config& argument) {
  const Parameters p(argument, {"Coefficient", "x", "y"});
  const Polynomial k = Polynomial::variable();
  const Polynomial r = pow(Polynomial(p.integer("x")), 4) * (2 * k - 1) * (4 * k - 3);
  const Polynomial q = pow(Polynomial(p.integer("y")), 4) * 2 * k * (4 * k + 1);
  return p.integer_or_one("Coefficient") * (Value(p.integer("x")) / p.integer("y")) * (1 + series(r, q, r));
}

class FormulaReader {
 public:
  explicit FormulaReader(const Builtins& builtins) : builtins_(builtins) {
    for (const Name& name : names()) {
      if (!name.in_files.empty()) add_name(name);
    }
    add_special_syntax();
    functions_["SeriesHypergeometric"] = hypergeometric_series;
    functions_["SeriesHyperdescent"] = hyperdescent_series;
    functions_["SeriesBinaryBBP"] = binary_bbp_series;
    functions_["ArcSinlemn"] = lemniscate_arcsine;
    functions_["Scope"] = [this](const Config& x) { return scope(x); };
  }

  Value whole(const Config& formula) {
    Value result = value(formula).located(formula.where());
    simplifier_.require_defined();
    return result;
  }

 private:
  Value value(const Config& x) {
    if (x.kind == Kind::integer) return x.integer;
    if (x.kind == Kind::string) return make_at(x, [&] { return local(x); });
    if (x.kind != Kind::object || x.items.size() != 1)
      throw ConfigError(x, "expected an integer, a local's name, or an object with one function");
    const Config& call = x.items.front();
    const auto function = functions_.find(call.key);
    if (function == functions_.end())
      throw ConfigError(call, fmt::format("'{}' is no known function", call.key));
    return make_at(call, [&] { return function->second(call); });
  }

  Value make_at(const Config& place, const std::function<Value()>& make) try {
    return simplifier_.make_at(place.where(), make);
  } catch (const InputError& error) {
    throw ConfigError(error);
  }

  // A constant takes {} or {Power}. A function takes X, or {x}.
  void add_name(const Name& name) {
    functions_[std::string(name.in_files)] = [this, &name](const Config& x) {
      if (name.arguments == 0) return Parameters(x, {"Power"}).raised(name.value(builtins_, {}));
      const Value argument = value(x.find("x") != nullptr ? Parameters(x, {"x"})["x"] : x);
      return name.value(builtins_, {&argument, 1});
    };
  }

  // The argument is [X Y]. Errors in X are found first.
  Value binary(const Config& x, Value (*function)(const Value&, const Value&)) {
    const Value first = value(items_of(x, 2)[0]);
    return function(first, value(x.items[1]));
  }

  void add_special_syntax() {
    functions_["Log-AGM"] = [this](const Config& x) {
      return builtins_.log(value(Parameters(x, {"Argument"})["Argument"]));
    };
    functions_["Integer"] = [](const Config& x) { return Value(integer_of(x)); };
    functions_["Divide"] = [this](const Config& x) { return binary(x, operator/); };
    functions_["AGM"] = [this](const Config& x) {
      return x.kind == Kind::array ? binary(x, agm) : agm(1, value(x));
    };
    functions_["Shift"] = [this](const Config& x) {
      const Value scale = pow(Value(2), mpz_of(integer_of(items_of(x, 2)[1])));
      return value(x.items[0]) * scale;
    };
    functions_["InvNthRoot"] = [this](const Config& x) {
      const i64 degree = integer_of(items_of(x, 2)[0]);
      if (degree < 1) throw ConfigError(x, "a root's degree must be at least 1");
      return root(value(x.items[1]), -degree);
    };
    functions_["Power"] = [this](const Config& x) {
      if (x.kind == Kind::array) {
        const i64 exponent = integer_of(items_of(x, 2)[1]);
        return pow(value(x.items[0]), mpz_of(exponent));
      }
      const Parameters p(x, {"Base", "Exponent"});
      const Value base = value(p["Base"]);
      return builtins_.power(base, value(p["Exponent"]));
    };
    functions_["Multiply"] = [this](const Config& x) {
      Value product = 1;
      for (const Config& factor : items_of(x)) product = make_at(x, [&] { return product * value(factor); });
      return product;
    };
    functions_["LinearCombination"] = [this](const Config& x) {
      Value sum = 0;
      for (const Config& pair : items_of(x)) {
        const i64 coefficient = integer_of(items_of(pair, 2)[0]);
        sum = make_at(x, [&] { return sum + coefficient * value(pair.items[1]); });
      }
      return sum;
    };
    functions_["Gamma"] = [this](const Config& x) {
      const Parameters p(x, {"Numerator", "Denominator"});
      return builtins_.gamma(Value(p.integer("Numerator")) / p.integer("Denominator"));
    };
    functions_["ArcCoth"] = [this](const Config& x) {
      if (x.find("x") == nullptr) return builtins_.atanh(1 / value(x));
      const Parameters p(x, {"Coefficient", "x"});
      return p.integer_or_one("Coefficient") * builtins_.atanh(1 / value(p["x"]));
    };
  }

  // Locals are an array of objects, or one object. A later one may use an earlier one, and hides its name.
  Value scope(const Config& x) {
    const Parameters p(x, {"Locals", "Formula"});
    std::vector<std::string> names;
    const auto define = [&](const Config& object) {
      if (object.kind != Kind::object) throw ConfigError(object, "expected {name : value}");
      for (const Config& item : object.items) {
        const Value defined = value(item);
        locals_[names.emplace_back(item.key)].push_back(defined);
      }
    };
    if (const Config& locals = p["Locals"]; locals.kind == Kind::array) {
      std::ranges::for_each(locals.items, define);
    } else {
      define(locals);
    }
    Value result = value(p["Formula"]);
    for (const std::string& name : names) locals_[name].pop_back();
    return result;
  }

  Value local(const Config& name) const {
    if (const auto entry = locals_.find(name.text); entry != locals_.end() && !entry->second.empty())
      return entry->second.back();
    throw ConfigError(name, fmt::format("no local is named \"{}\"", name.text.substr(0, 40)));
  }

  const Builtins& builtins_;
  std::map<std::string, std::function<Value(const Config&)>> functions_;
  std::map<std::string, std::vector<Value>> locals_;  // each name's values, the innermost last
  Simplifier simplifier_;
};

}  // namespace

Value formula_value(const Config& formula, const Builtins& builtins) {
  try {
    return FormulaReader(builtins).whole(formula);
  } catch (const ConfigError& error) {
    throw InputError(error.what());
  }
}

}  // namespace pidigits
