#include "cli/options/units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <initializer_list>
#include <optional>

#include "platform/error.hpp"

namespace pidigits::cli {
namespace {

constexpr u128 kLargest = INT64_MAX;
constexpr int kMaxDigits = 19;  // so that a number times a unit fits 128 bits

// x^n, or something above kLargest.
u128 bounded_power(u128 x, u128 n) {
  u128 power = 1;
  for (n = std::min<u128>(n, 64); n > 0 && power <= kLargest; --n) power *= x;
  return std::min(power, kLargest + 1);
}

// The exact value digits / scale.
struct Decimal {
  u128 digits = 0;
  u128 scale = 1;
};

struct Unit {
  std::string_view name;
  u64 factor;
};

class Scanner {
 public:
  Scanner(std::string_view text, std::string_view kind)
      : original_(text), kind_(kind), text_(lower_case(text)) {
    skip_spaces();
    if (take("-") && at_digit()) refuse("is negative");
    at_ = 0;
    skip_spaces();
  }

  [[noreturn]] void refuse(std::string_view why) const {
    throw InputError(fmt::format("'{}' {}", original_, why));
  }
  [[noreturn]] void malformed() const { refuse(fmt::format("is not {}", kind_)); }

  bool take(std::string_view word) {
    if (text_.compare(at_, word.size(), word) != 0) return false;
    at_ += word.size();
    return true;
  }

  bool finished() {
    skip_spaces();
    return at_ == text_.size();
  }

  // Digits, in groups of three if they are grouped at all: 1,5 may mean one and a half.
  u128 integer() {
    u128 value = 0;
    length_ = 0;
    const int leading = append_digits(value);
    while (take(",") || take("_") || take("'")) {
      if (leading > 3 || value == 0 || append_digits(value) != 3) malformed();
    }
    return value;
  }

  Decimal decimal() {
    Decimal number{integer()};
    if (take(".")) number.scale = bounded_power(10, append_digits(number.digits));
    return number;
  }

  // The factor of the word that follows, if one does.
  std::optional<u64> unit(std::initializer_list<Unit> units) {
    skip_spaces();
    const std::size_t start = at_;
    while (at_ < text_.size() && text_[at_] >= 'a' && text_[at_] <= 'z') ++at_;
    if (at_ == start) return std::nullopt;
    for (const Unit& known : units) {
      if (known.name == text_.substr(start, at_ - start)) return known.factor;
    }
    malformed();
  }

  u64 positive_result(u128 value) {
    if (!finished()) malformed();
    if (value == 0) refuse("must be at least 1");
    if (value > kLargest) refuse("is too large");
    return static_cast<u64>(value);
  }

 private:
  bool at_digit() const { return at_ < text_.size() && text_[at_] >= '0' && text_[at_] <= '9'; }

  void skip_spaces() { at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size()); }

  int append_digits(u128& value) {
    if (!at_digit()) malformed();
    int count = 0;
    for (; at_digit(); ++count, ++at_) {
      if (++length_ > kMaxDigits) refuse("has too many digits");
      value = value * 10 + static_cast<unsigned>(text_[at_] - '0');
    }
    return count;
  }

  std::string_view original_;
  std::string_view kind_;
  std::string text_;
  std::size_t at_ = 0;
  int length_ = 0;  // of the number being read
};

bool is_count(std::string_view text) {
  try {
    parse_count(text);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

u64 parse_count(std::string_view text) {
  constexpr u64 k = 1000;
  Scanner scanner(text, "a count such as 1000000, 1,000,000, 1e6, 10^6 or 1m");
  const Decimal number = scanner.decimal();
  if (number.scale == 1 && (scanner.take("^") || scanner.take("**"))) {
    return scanner.positive_result(bounded_power(number.digits, scanner.integer()));
  }
  u128 factor = 1;
  if (scanner.take("e+") || scanner.take("e")) {
    factor = bounded_power(10, scanner.integer());
    if (factor > kLargest) scanner.refuse("is too large");
  } else {
    // clang-format off
    factor = scanner.unit({{"k", k}, {"thousand", k},
                           {"m", k * k}, {"million", k * k},
                           {"b", k * k * k}, {"billion", k * k * k}, {"g", k * k * k},
                           {"t", k * k * k * k}, {"trillion", k * k * k * k}}).value_or(1);
    // clang-format on
  }
  if (!scanner.finished()) scanner.malformed();
  if (factor == 1 && number.scale == 1000) scanner.refuse("is ambiguous: group thousands with commas");
  if (number.digits * factor % number.scale != 0) scanner.refuse("is not a whole number");
  return scanner.positive_result(number.digits * factor / number.scale);
}

std::vector<u64> parse_counts(std::string_view text) {
  std::vector<u64> counts;
  for (std::size_t previous = 0, start = 0, end = 0; start <= text.size();
       previous = start, start = end + 1) {
    end = std::min(text.find(',', start), text.size());
    const std::string_view item = text.substr(start, end - start);
    if (start != 0 && (item.starts_with('0') || is_count(text.substr(previous, end - previous)))) {
      throw InputError(fmt::format(
          "'{}' is ambiguous: write one count without commas (262144), and several with a space after each "
          "comma ('262, 144')",
          text));
    }
    counts.push_back(parse_count(item));
  }
  return counts;
}

u64 parse_size(std::string_view text) {
  constexpr u64 k = 1000;
  constexpr u64 ki = 1024;
  Scanner scanner(text, "a size such as 512MiB, 8G or 8GB");
  const Decimal number = scanner.decimal();
  // clang-format off
  const u64 factor = scanner.unit({{"b", 1},
      {"k", ki}, {"kib", ki}, {"kb", k},
      {"m", ki * ki}, {"mib", ki * ki}, {"mb", k * k},
      {"g", ki * ki * ki}, {"gib", ki * ki * ki}, {"gb", k * k * k},
      {"t", ki * ki * ki * ki}, {"tib", ki * ki * ki * ki}, {"tb", k * k * k * k}}).value_or(1);
  // clang-format on
  return scanner.positive_result(number.digits * factor / number.scale);
}

double parse_duration(std::string_view text) {
  Scanner scanner(text, "a duration such as 90s, 10m or 2h");
  double milliseconds = 0;
  for (bool first = true; first || !scanner.finished(); first = false) {
    const Decimal number = scanner.decimal();
    const auto factor = scanner.unit({{"ms", 1},
                                      {"s", 1000},
                                      {"sec", 1000},
                                      {"m", 60'000},
                                      {"min", 60'000},
                                      {"h", 3'600'000},
                                      {"d", 86'400'000}});
    if (!factor && !(first && scanner.finished())) scanner.malformed();
    milliseconds +=
        static_cast<double>(number.digits * factor.value_or(1000)) / static_cast<double>(number.scale);
  }
  return milliseconds / 1000;
}

}  // namespace pidigits::cli
