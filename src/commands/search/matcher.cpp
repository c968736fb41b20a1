#include "commands/search/matcher.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "digits/text/characters.hpp"
#include "platform/error.hpp"
#include "platform/find_text.hpp"

namespace pidigits {
namespace {

constexpr std::size_t kSlice = 1 << 16;  // stays in the cache
constexpr bool is_divider(char c) { return text::has_any(" .,-/:_", {&c, 1}); }

}  // namespace

std::string parse_pattern(std::string_view text, int base) {
  if (text.starts_with("3.") && text.rfind('.') == 1) {
    throw InputError(
        fmt::format("'{}' starts with \"3.\", but only the digits after the point are searched", text));
  }
  std::string pattern;
  for (const char c : text.substr(base == 16 && text.starts_with("0x") ? 2 : 0)) {
    if (is_divider(c)) continue;
    if (text::span_digits({&c, 1}, base) == 0)
      throw InputError(fmt::format("'{}' is not digits in base {}", text, base));
    pattern += static_cast<char>(c | 0x20);
  }
  if (pattern.empty()) throw InputError(fmt::format("'{}' has no digits to search for", text));
  return pattern;
}

Matcher::Matcher(std::string pattern, u64 first_place, MatchListener listener)
    : pattern_(std::move(pattern)), listener_(std::move(listener)), place_(first_place) {}

bool Matcher::take(std::string_view digits) {
  for (std::size_t at = 0; wanted_ && at < digits.size(); at += kSlice) {
    window_ += digits.substr(at, kSlice);
    report_before(window_.size() - std::min(window_.size(), Match::kContext));
    const std::size_t passed = next_ - std::min(next_, Match::kContext);
    window_.erase(0, passed);
    next_ -= passed;
    place_ += passed;
  }
  return wanted_;
}

void Matcher::report_before(std::size_t end) {
  while (wanted_ && next_ + pattern_.size() <= end) {
    const std::size_t offset = find_text(std::string_view(window_).substr(next_, end - next_), pattern_);
    if (offset == std::string_view::npos) {
      next_ = end - pattern_.size() + 1;
      return;
    }
    const std::size_t start = next_ + offset;
    const std::size_t before = std::min(start, Match::kContext);
    next_ = start + 1;
    wanted_ = listener_({place_ + start, window_.substr(start - before, before),
                         window_.substr(start + pattern_.size(), Match::kContext)});
  }
}

}  // namespace pidigits
