// The kinds of byte in a text file of digits, and small questions about text. Only ASCII can be a digit.
#pragma once

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>

namespace pidigits::text {

constexpr bool is_decimal(char c) { return static_cast<unsigned char>(c - '0') < 10; }
constexpr bool is_hex(char c) { return is_decimal(c) || static_cast<unsigned char>((c | 0x20) - 'a') < 6; }
constexpr bool is_alpha(char c) { return static_cast<unsigned char>((c | 0x20) - 'a') < 26; }
constexpr bool is_alnum(char c) { return is_alpha(c) || is_decimal(c); }
constexpr bool is_letter(char c) { return is_alpha(c) || (c & 0x80) != 0; }  // of any script
constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r') || c == '\x1a'; }
constexpr char to_lower(char c) { return is_alpha(c) ? static_cast<char>(c | 0x20) : c; }

inline std::string lower_case(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), to_lower);
  return result;
}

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

inline bool has_word(std::string_view text) { return std::ranges::any_of(text, is_letter); }
inline std::string_view word_at(std::string_view text) { return text.substr(0, span<is_alnum>(text)); }
inline bool is_blank(std::string_view text) { return span<is_space>(text) == text.size(); }

inline std::string_view first_word(std::string_view text) {
  return word_at(text.substr(span<is_space>(text)));
}
inline std::string_view last_word(std::string_view text) {
  const auto word_end = std::find_if(text.rbegin(), text.rend(), is_letter);
  return {std::find_if_not(word_end, text.rend(), is_letter).base(), word_end.base()};
}

inline std::size_t span_digits(std::string_view text, int base) {
  return base == 16 ? span<is_hex>(text) : span<is_decimal>(text);
}

// The value of a run, unless it is too long to be a count.
inline std::optional<std::size_t> value_of(std::string_view digits, int radix = 10) {
  std::size_t value = 0;
  if (digits.empty() || digits.size() > 15 || span_digits(digits, radix) < digits.size()) return {};
  std::from_chars(digits.data(), digits.data() + digits.size(), value, radix);
  return value;
}

// A gap without its blanks, which is the same wherever the gap repeats.
inline std::string shape_of(std::string_view gap) {
  std::string shape;
  std::ranges::remove_copy_if(gap, std::back_inserter(shape), is_space);
  return shape;
}

// Whether a list of lower-case words has this one, in either case.
inline bool is_listed(std::string_view word, std::string_view list) {
  if (word.empty() || has_any(word, " ") || list.find(lower_case(word)) == std::string::npos) return false;
  return (' ' + std::string(list) + ' ').find(' ' + lower_case(word) + ' ') != std::string::npos;
}

}  // namespace pidigits::text
