// The kinds of byte in a text file of digits. Only ASCII can be a digit.
#pragma once

#include <string_view>

namespace pidigits::text {

constexpr bool is_decimal(char c) { return static_cast<unsigned char>(c - '0') < 10; }
constexpr bool is_hex(char c) { return is_decimal(c) || static_cast<unsigned char>((c | 0x20) - 'a') < 6; }
constexpr bool is_alpha(char c) { return static_cast<unsigned char>((c | 0x20) - 'a') < 26; }
constexpr bool is_alnum(char c) { return is_alpha(c) || is_decimal(c); }
constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r') || c == '\x1a'; }
constexpr char to_lower(char c) { return is_alpha(c) ? static_cast<char>(c | 0x20) : c; }

constexpr bool has_any(std::string_view text, std::string_view characters) {
  return text.find_first_of(characters) != std::string_view::npos;
}

// How many bytes at the start of `text` pass `test`. After the first few, it tests whole blocks without a
// branch, which compilers turn into vector code. Plain digits are read at the speed of this loop.
template <bool (*test)(char)>
std::size_t span(std::string_view text) {
  constexpr std::size_t kBlock = 128;
  std::size_t at = 0;
  for (; at < kBlock; ++at) {
    if (at == text.size() || !test(text[at])) return at;
  }
  for (; at + kBlock <= text.size(); at += kBlock) {
    unsigned char failed = 0;
    for (std::size_t i = 0; i < kBlock; ++i) failed |= test(text[at + i]) ? 0 : 1;
    if (failed != 0) break;
  }
  while (at < text.size() && test(text[at])) ++at;
  return at;
}

inline std::size_t span_digits(std::string_view text, int base) {
  return base == 16 ? span<is_hex>(text) : span<is_decimal>(text);
}

}  // namespace pidigits::text
