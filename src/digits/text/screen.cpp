#include "digits/text/screen.hpp"

#include <fmt/format.h>

#include <utility>

#include "platform/error.hpp"
#include "platform/utf16.hpp"

namespace pidigits::text {
namespace {

constexpr std::size_t kPiece = 1 << 15;  // bytes of a line that are shown at once
constexpr std::size_t kLongestMarkup = 1000;
constexpr std::string_view kBlockTags = "br p div pre tr li h1 h2 h3 h4 title body footer textarea sup";

constexpr bool is_ordinary(char c) {
  return (static_cast<signed char>(c) >= ' ') & (c != '<') & (c != '&') & (c != '\\') & (c != '%');
}

char shown_as(u64 code) {
  if (code < 0x80) return static_cast<char>(code);
  if (code == 0x2212 || code == 0x2013) return '-';
  // Two digits that a program appended to UTF-16 as single bytes.
  if (code <= 0xffff && is_decimal(static_cast<char>(code)) && is_decimal(static_cast<char>(code >> 8)))
    return '0';
  const bool letter = (code >= 0x370 && code < 0x1800) || (code >= 0x3040 && code < 0xd800);
  const bool wide_digit = code >= 0xff10 && code <= 0xff19;
  return letter || wide_digit || code == 0xa9 || code == 0x2026 ? kForeign : kHidden;  // (c) and ...
}

}  // namespace

Screen::Screen(const InputFile& input) : input_(&input), utf16_(utf16_order(input.first_bytes(2))) {
  const auto is_control = [](char c) { return c > 0 && c < ' ' && !is_space(c) && c != '\x1b'; };
  const std::size_t controls = std::ranges::count_if(window(), is_control);
  if (controls >= 4 && controls * 20 > bytes_.size())
    throw InputError(input.name() + " is neither text nor .ycd; if it is compressed, unpack it first");
}

// The next bytes: a piece of a line and any markup that starts in it, or all that are left.
std::string_view Screen::window() {
  while (bytes_.size() - at_ < kPiece + kLongestMarkup && !read_all_) {
    bytes_.erase(0, at_);
    dropped_ += std::exchange(at_, 0);
    std::string fresh(4 * kPiece, '\0');
    fresh.resize(input_->read(read_, fresh));
    read_ += fresh.size();
    read_all_ = fresh.size() < 4 * kPiece;
    bytes_ += utf16_ ? take_utf16(fresh, *utf16_) : std::exchange(fresh, "");
    read_ -= fresh.size();  // half a character is read again
    if (fresh.size() > (read_all_ ? 0 : 2))
      throw InputError(input_->name() + " begins as UTF-16, and does not go on so: save it as UTF-8");
  }
  return std::string_view(bytes_).substr(at_);
}

bool Screen::append_line(std::string& line) {
  for (std::string_view text; !(text = window()).empty();) {
    if (text[0] == '\r' || text[0] == '\n') {
      at_ += text.starts_with("\r\n") ? 2 : 1;
      ++line_number_;
      return true;
    }
    if (line.size() >= kPiece) return false;
    const auto [length, shown] = read_markup(text.substr(0, kLongestMarkup));
    if (text[0] == 0 || is_decimal(shown)) {
      const auto* cause =
          text[0] == 0 ? "a stretch of it is zeroed" : "a digit is an escape, or in another encoding";
      throw InputError(fmt::format("{}, line {}: {}", input_->name(), line_number_, cause));
    }
    const auto item = text.substr(0, length != 0 ? length : 1 + span<is_ordinary>(text.substr(1, kPiece)));
    at_ += item.size();
    line_number_ += std::ranges::count(item.substr(0, length), '\n');
    const bool empty = line.size() < 200 && is_blank(line);  // markup that breaks the line adds no empty one
    if (shown == '\n' && length != 0 && !empty && !has_any(text.substr(length, 1), "\r\n")) return true;
    length == 0 ? line += item : line.append(length - 1, kHidden) += shown;
  }
  return true;
}

Screen::Markup Screen::read_markup(std::string_view text) {
  if (text[0] == '<') return read_tag(text);
  if (text.starts_with("\x1b[")) return {text.substr(0, 20).find('m') + 1, kHidden};  // a terminal's colour
  if ((text[0] & 0x80) != 0 && text[0] != kForeign) {  // UTF-8; other encodings' bytes are blanks
    const std::size_t length = std::countl_one(static_cast<unsigned char>(text[0]));
    u64 code = text[0] & (0xff >> length);
    std::size_t at = 1;
    for (; at < std::min(length, text.size()) && (text[at] & 0xc0) == 0x80; ++at)
      code = code << 6 | (text[at] & 63);
    return {at, at == length && code >= 0x80 ? shown_as(code) : kHidden};
  }
  const auto word = is_ordinary(text[0]) ? "" : word_at(text.substr(text.starts_with("&#") ? 2 : 1));
  if (word.empty() || !has_any(text.substr(0, 1), "&\\%")) return {};
  if (text[0] == '&') {
    const std::size_t length = text.find(word) + word.size() + 1;
    const auto code = to_lower(word[0]) == 'x' ? value_of(word.substr(1), 16) : value_of(word);
    if (!text.substr(length - 1).starts_with(';')) return {};
    if (text[1] == '#') return {length, shown_as(code.value_or(0xa0))};
    if (word == "minus" || word == "quot") return {length, word == "minus" ? '-' : '"'};
    return {word.ends_with("sp") || is_listed(word, "shy zwj zwnj lrm rlm middot") ? length : 0, kHidden};
  }
  const std::size_t hexes = span<is_hex>(word.substr(1));
  if (text.starts_with("\\u") && hexes >= 4) return {6, shown_as(*value_of(word.substr(1, 4), 16))};
  if (is_listed(text.substr(0, 2), "\\n \\r \\t") && hexes + 1 == word.size())
    return {2, word[0] == 'n' ? '\n' : ' '};
  const std::string_view code = text.substr(0, text[0] == '%' ? 3 : 4);
  const bool blank = is_listed(code, "%20 %0a %0d %09 %2c \\012 \\040");
  if (is_decimal(word[0]) && !has_codes_) has_codes_ = blank;
  return {blank && has_codes_ == true ? code.size() : 0, ' '};
}

Screen::Markup Screen::read_tag(std::string_view text) {
  const std::string_view tag = text.substr(0, text.find_first_of("<>", 1) + 1);
  const auto name = text.starts_with("<!--") ? "!" : word_at(text.substr(text.starts_with("</") ? 2 : 1));
  const bool is_number = span<is_hex>(name) == name.size() && !is_listed(name, "a b dd");
  if (is_number || is_decimal(name[0]) || !tag.ends_with('>') || has_any(tag, {"\0", 1})) return {};
  for (std::size_t at = 1, digits = 0; at < tag.size(); at += digits + 1) {
    digits = span<is_hex>(tag.substr(at));
    if (digits >= (tag[at - 1] == '"' ? 8 : 20)) holder_ = name;
  }
  return name == holder_ ? Markup{1, '\n'} : Markup{tag.size(), is_listed(name, kBlockTags) ? '\n' : kHidden};
}

}  // namespace pidigits::text
