#include "formula/constant.hpp"

#include <fmt/format.h>

#include <cctype>

#include "digits/text/characters.hpp"
#include "formula/expression.hpp"
#include "formula/formula_file.hpp"
#include "formula/located.hpp"
#include "platform/file.hpp"
#include "platform/host.hpp"
#include "platform/utf16.hpp"

namespace pidigits {
namespace {

Constant make_constant(std::string name, std::string identity,
                       const std::function<Value(const Builtins&)>& value) {
  Formula primary(value(Builtins(Role::primary)));
  Formula check(value(Builtins(Role::check)), &primary);
  return {std::move(name), std::move(identity), std::move(primary), std::move(check)};
}

Constant mapped(Constant constant, const std::function<Value(const Value&)>& function) {
  constant.primary = Formula(function(Value(constant.primary.root())));
  constant.check = Formula(function(Value(constant.check.root())), &constant.primary);
  return constant;
}

}  // namespace

Constant Constant::of_expression(std::string_view expression) {
  std::string identity = text::lower_case(expression);
  std::erase_if(identity, [](unsigned char letter) { return std::isspace(letter) != 0; });
  return make_constant(std::string(expression), std::move(identity),
                       [&](const Builtins& builtins) { return parse_expression(expression, builtins); });
}

Constant Constant::of_file(const std::string& path) {
  const File file =
      path == "-" ? File(StandardStream::input, "standard input") : File(path, File::Mode::read, path);
  std::string text(kMaxFileBytes + 1, '\0');  // a device or a pipe may never end
  text.resize(file.read(std::as_writable_bytes(std::span(text))));
  if (text.size() > kMaxFileBytes)
    throw InputError(fmt::format("{} is longer than a formula file may be, 1 MiB", file.name()));
  const bool json = text::lower_case(path).ends_with(".json");
  return at_location(file.name(), [&] {
    return of_file_text(as_utf8(text), path, json ? ConfigSyntax::json : ConfigSyntax::cfg);
  });
}

Constant Constant::of_file_text(std::string_view text, const std::string& name, ConfigSyntax syntax) {
  const Config file = parse_config(text, syntax);
  const Config* formula = file.find("Formula");
  if (formula == nullptr) throw InputError(file.where() + ": expected an object with the key Formula");
  return make_constant(name, formula->canonical(),
                       [&](const Builtins& builtins) { return formula_value(*formula, builtins); });
}

const Constant& Constant::pi(Algorithm algorithm) {
  const auto by = [](Algorithm primary, Algorithm check) {
    return Constant{"pi", "pi", Formula(pi_by(primary, Role::primary)), Formula(pi_by(check, Role::check))};
  };
  using enum Algorithm;
  static const Constant kChudnovsky = by(chudnovsky, ramanujan), kRamanujan = by(ramanujan, chudnovsky),
                        kBrentSalamin = by(brent_salamin, chudnovsky);
  return algorithm == chudnovsky ? kChudnovsky : algorithm == ramanujan ? kRamanujan : kBrentSalamin;
}

Constant linear_map(const Constant& constant, const mpq_class& factor, const mpq_class& offset) {
  return mapped(constant, [&](const Value& x) { return x * factor + offset; });
}

Constant over_power(const Constant& constant, int base, i64 exponent) {
  if (exponent == 0) return constant;
  Constant result = mapped(constant, [&](const Value& x) { return x * pow(Value(base), mpz_of(-exponent)); });
  result.identity += fmt::format("/{}^{}", base, exponent);
  return result;
}

// The integer part is converted on the host, by GMP.
void Constant::require_room_for_integer_part() const {
  constexpr double kBytesPerDigit = 6;
  constexpr double kMaxDigits = std::min<double>(1e10, kMaxGmpBits >> 2);
  const double digits = primary.log2_upper() * std::log10(2);
  if (digits < 1e6) return;
  if (digits > kMaxDigits || digits * kBytesPerDigit > static_cast<double>(describe_host().free_memory))
    throw LimitError(
        fmt::format("the integer part may have {:.3g} digits, which is more than the memory holds. "
                    "--significant gives the first ones",
                    digits));
}

const mpq_class* rational_value_of(const Constant* constant) {
  if (constant == nullptr || constant->primary.root().operation != Operation::rational) return nullptr;
  return &constant->primary.root().number;
}

u64 Constant::integer_length(int base) const {
  require_room_for_integer_part();
  return 2 + static_cast<u64>(std::max(primary.log2_upper() + 1, 0.0) / std::log2(base));
}

}  // namespace pidigits
