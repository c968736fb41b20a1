// By recursive descent:
//   sum = product {("+" | "-") product}      product = signed {("*" | "/") signed}
//   signed = ("+" | "-") signed | power      power = atom ["!"] [("^" | "**") signed]
//   atom = number | name ["(" sum {"," sum} ")"] | "(" sum ")"
#include "formula/expression.hpp"

#include <fmt/format.h>

#include <cctype>

#include "digits/text/characters.hpp"
#include "formula/names.hpp"
#include "formula/simplifier.hpp"

namespace pidigits {
namespace {

class ExpressionParser {
 public:
  ExpressionParser(std::string_view text, const Builtins& builtins) : text_(text), builtins_(builtins) {}

  Value whole() {
    const Value value = sum();
    if (peek() != kEnd) expected("an operator or the end");
    simplifier_.require_defined();
    return value;
  }

 private:
  static constexpr int kEnd = -1;

  Value sum() {
    Value value = product();
    while (peek() == '+' || peek() == '-') {
      const std::string where = column();
      const bool adds = text_[at_++] == '+';
      const Value next = product();
      value = simplifier_.make_at(where, [&] { return adds ? value + next : value - next; });
    }
    return value;
  }

  Value product() {
    Value value = signed_power();
    while (peek() == '*' || peek() == '/') {
      const std::string where = column();
      const bool multiplies = text_[at_++] == '*';
      const Value next = signed_power();
      value = simplifier_.make_at(where, [&] { return multiplies ? value * next : value / next; });
    }
    return value;
  }

  // Every recursion passes through here.
  Value signed_power() {
    if (++depth_ > kMaxNesting) fail(fmt::format("the expression is nested more than {} deep", kMaxNesting));
    const bool negative = peek() == '-';
    const std::string where = column();
    Value value = take('-') || take('+') ? signed_power() : power();
    --depth_;
    return negative ? simplifier_.make_at(where, [&] { return -value; }) : value;
  }

  Value power() {
    Value base = atom();
    if (peek() == '!') {
      base = simplifier_.make_at(column(), [&] { return builtins_.factorial(base); });
      ++at_;
      if (peek() == '!') fail("there is no double factorial. Write (n!)! for a factorial's factorial");
    }
    const std::size_t sign_length = peek() == '^' ? 1 : text_.substr(at_).starts_with("**") ? 2 : 0;
    if (sign_length == 0) return base;
    const std::string where = column();
    at_ += sign_length;
    const Value exponent = signed_power();
    return simplifier_.make_at(where, [&] { return builtins_.power(base, exponent); });
  }

  Value atom() {
    if (take('(')) {
      Value value = sum();
      if (!take(')')) expected("')'");
      return value;
    }
    if (std::isalpha(peek()) != 0) return call();
    if (std::isdigit(peek()) == 0 && peek() != '.') expected("a number, a name or '('");
    return number();
  }

  Value number() {
    const std::string where = column();
    std::string digits = run_of(std::isdigit);
    const std::string places = take_adjacent(".") ? run_of(std::isdigit) : "";
    digits += places;
    if (digits.empty()) expected("a digit");
    mpz_class exponent = 0;
    if (take_adjacent("eE")) {
      const bool negative = take_adjacent("+-") && text_[at_ - 1] == '-';
      const std::string written = run_of(std::isdigit);
      if (written.empty()) expected("the exponent's digits (a product with e needs a '*')");
      exponent = mpz_class(written, 10) * (negative ? -1 : 1);
    }
    return simplifier_.make_at(where, [&] {
      return Value(mpz_class(digits, 10)) * builtins_.power(10, mpz_class(exponent - mpz_of(places.size())));
    });
  }

  Value call() {
    const std::string where = column();
    std::string word = text::lower_case(run_of(std::isalnum));
    const std::string written = word.substr(0, 40);
    if (word.starts_with("arc")) word.erase(1, 2);
    const auto name = std::ranges::find(names(), word, &Name::in_expressions);
    if (name == names().end())
      throw InputError(fmt::format("{}: '{}' is no known name (see 'pidigits constants')", where, written));
    std::vector<Value> arguments;
    if (name->arguments != 0) {
      if (!take('(')) expected(word == "gamma" ? "'(' (Euler's constant is 'euler')" : "'('");
      while (arguments.size() < name->arguments) {
        if (!arguments.empty() && !take(',')) expected("',' and a second argument");
        arguments.push_back(sum());
      }
      if (!take(')')) expected("')'");
    }
    return simplifier_.make_at(where, [&] { return name->value(builtins_, arguments); });
  }

  int current() const { return at_ < text_.size() ? static_cast<unsigned char>(text_[at_]) : kEnd; }

  // The next character that is not white space.
  int peek() {
    run_of(std::isspace);
    return current();
  }

  bool take(char wanted) { return peek() == wanted && take_adjacent({&wanted, 1}); }

  bool take_adjacent(std::string_view any) {
    const bool found = at_ < text_.size() && any.find(text_[at_]) != std::string_view::npos;
    at_ += found ? 1 : 0;
    return found;
  }

  std::string run_of(int (*belongs)(int)) {
    const std::size_t start = at_;
    while (belongs(current()) != 0) ++at_;
    return std::string(text_.substr(start, at_ - start));
  }

  std::string column() const { return fmt::format("column {}", at_ + 1); }

  [[noreturn]] void fail(const std::string& cause) const { throw InputError(column() + ": " + cause); }

  [[noreturn]] void expected(std::string_view what) const {
    const std::string found = current() == kEnd              ? "the end"
                              : std::isprint(current()) == 0 ? "a character that is not plain ASCII"
                                                             : fmt::format("'{}'", text_[at_]);
    fail(fmt::format("expected {}, and found {}", what, found));
  }

  std::string_view text_;
  const Builtins& builtins_;
  Simplifier simplifier_;
  std::size_t at_ = 0;
  int depth_ = 0;
};

}  // namespace

Value parse_expression(std::string_view text, const Builtins& builtins) {
  return ExpressionParser(text, builtins).whole();
}

}  // namespace pidigits
