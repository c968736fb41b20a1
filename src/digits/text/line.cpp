#include "digits/text/line.hpp"

namespace pidigits::text {
namespace {

constexpr std::size_t kLongRun = 1024;  // digits; only such a run is cut in two

// Whether hex digits are only part of a word, as the "a" of "and" is, or a checksum in a decimal file.
bool is_word(std::string_view hexes, char before, char after, int base) {
  const std::size_t size = hexes.size();
  if (base == 16) return (is_alpha(before) || is_alpha(after)) && size < 8 && span<is_alpha>(hexes) == size;
  return size >= 32 && size <= 128 && before != '.' && std::ranges::count_if(hexes, is_alpha) >= 6;
}

}  // namespace

bool Line::read(Screen& screen, int base) {
  if (screen.at_end() && !cut) return false;
  const std::size_t shared = std::min(text.size() - (runs.empty() ? 0 : runs.back().second), 2 * kLongRun);
  text.erase(0, text.size() - (cut ? shared : 0));
  offset = screen.offset() - text.size();
  number = screen.line_number();
  continued = cut;
  cut = !screen.append_line(text);
  end = text.size();
  labels = 0;
  ours = false;
  runs.clear();
  for (std::size_t at = 0, length = 0; at < end; at += std::max<std::size_t>(length, 1)) {
    if (base == 16 && text[at] == '0' && to_lower(text[at + 1]) == 'x') text.replace(at, 2, 2, kHidden);
    const std::string_view rest(&text[at], end - at);
    if ((length = span_digits(rest, base)) == 0) continue;
    const std::string_view hexes = rest.substr(0, length + span<is_hex>(rest.substr(length, 129)));
    const bool word = is_word(hexes, at == 0 ? ' ' : text[at - 1], text[at + length], base);
    if (word) length = hexes.size();
    if (!word) runs.emplace_back(at, at + length);
  }
  // A run that may go on is left to the next piece, or the end of it is.
  if (!cut || runs.empty() || end - runs.back().second >= kLongRun) return true;
  auto& [first, last] = runs.back();
  end = last = last - first >= kLongRun ? last - kLongRun / 2 : first;
  if (first == last) runs.pop_back();
  return true;
}

}  // namespace pidigits::text
