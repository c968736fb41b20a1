#include "digits/text/lines.hpp"

#include <utility>

#include "platform/error.hpp"

namespace pidigits::text {
namespace {

constexpr char kHidden = '\v';           // a blank that stands in for each byte of markup, so offsets stay
constexpr char kForeign = '\xff';        // stands in for a letter outside ASCII
constexpr std::size_t kPiece = 1 << 15;  // bytes of a line that are shown at once
constexpr std::size_t kLongRun = 1024;   // digits; only such a run is cut in two
constexpr std::size_t kLongestMarkup = 1000;
constexpr std::string_view kBlockTags = "br p div pre tr li h1 h2 h3 h4 title body footer textarea sup";

constexpr bool is_continuation(char c) { return (c & 0xc0) == 0x80; }  // of a character in UTF-8
constexpr bool is_ordinary(char c) {
  return (static_cast<signed char>(c) >= ' ') & (c != '<') & (c != '&') & (c != '\\') & (c != '%');
}

char shown_as(u64 code) {
  if (code < 0x80) return static_cast<char>(code);
  if (code == 0x2212 || code == 0x2013) return '-';
  // Two digits that a program appended to UTF-16 as single bytes.
  if (code <= 0xffff && is_decimal(static_cast<char>(code)) && is_decimal(static_cast<char>(code >> 8)))
    return '0';
  const bool blank = code < 0x370 || (code >= 0x1800 && code < 0x3040) || code == 0xfeff;  // or a sign
  return blank && code != U'©' && code != U'…' ? kHidden : kForeign;
}

// Whether hex digits are only part of a word, as the "a" of "and" is, or a checksum in a decimal file.
bool is_word(std::string_view hexes, char before, char after, int base) {
  const std::size_t size = hexes.size();
  if (base == 16) return (is_alpha(before) || is_alpha(after)) && size < 8 && span<is_alpha>(hexes) == size;
  return size >= 32 && size <= 128 && before != '.' && std::ranges::count_if(hexes, is_alpha) >= 6;
}

}  // namespace

bool LineReader::read(Line& line) {
  if (window().empty() && !line.cut) return false;
  const std::size_t last_gap = line.runs.empty() ? 0 : line.runs.back().second, size = line.text.size();
  std::string& text = line.text.erase(0, line.cut ? std::max(last_gap, size - 2 * kLongRun) : size);
  const u64 offset = dropped_ + at_ - text.size();
  line = {.text = std::move(text), .number = line_number_, .offset = offset, .continued = line.cut};
  line.cut = !append_line(text);
  line.end = text.size();
  for (std::size_t at = 0, length = 0; at < text.size(); at += std::max<std::size_t>(length, 1)) {
    if (base == 16 && text[at] == '0' && to_lower(text[at + 1]) == 'x') text.replace(at, 2, 2, kHidden);
    const std::string_view rest = std::string_view(text).substr(at);
    if ((length = span_digits(rest, base)) == 0) continue;
    const std::string_view hexes = rest.substr(0, length + span<is_hex>(rest.substr(length, 129)));
    const bool word = is_word(hexes, at == 0 ? ' ' : text[at - 1], text[at + length], base);
    if (word) length = hexes.size();
    if (!word) line.runs.emplace_back(at, at + length);
  }
  // A run that may go on is left to the next piece, or the end of it is.
  if (!line.cut || line.runs.empty() || line.end - line.runs.back().second >= kLongRun) return true;
  auto& [first, last] = line.runs.back();
  line.end = last = last - first >= kLongRun ? last - kLongRun / 2 : first;
  if (first == last) line.runs.pop_back();
  return true;
}

// The next bytes: a piece of a line and any markup that starts in it, or all that are left.
std::string_view LineReader::window() {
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

// Appends the rest of a line, or returns false after a piece of a long one.
bool LineReader::append_line(std::string& line) {
  for (std::string_view text; !(text = window()).empty();) {
    if (text[0] == '\r' || text[0] == '\n') {
      at_ += text.starts_with("\r\n") ? 2 : 1;
      ++line_number_;
      return true;
    }
    if (line.size() >= kPiece) return false;
    const auto [length, shown] = read_markup(text.substr(0, kLongestMarkup));
    if (is_decimal(shown))
      throw InputError(location(line_number_) + ": a digit is an escape, or in another encoding");
    if (text[0] >= 0 && text[0] < '\t')
      throw InputError(location(line_number_) + ": a stretch of it is zeroed, or the file is compressed");
    const auto item = text.substr(0, length != 0 ? length : 1 + span<is_ordinary>(text.substr(1, kPiece)));
    at_ += item.size();
    line_number_ += std::ranges::count(item.substr(0, length), '\n');
    const bool empty = line.size() < 200 && is_blank(line);  // markup that breaks the line adds no empty one
    if (shown == '\n' && length != 0 && !empty && !has_any(text.substr(length, 1), "\r\n")) return true;
    length == 0 ? line += item : line.append(length - 1, kHidden) += shown;
  }
  return true;
}

LineReader::Markup LineReader::read_markup(std::string_view text) {
  if (text[0] == '<') return read_tag(text);
  if (text.starts_with("\x1b[")) return {text.substr(0, 20).find('m') + 1, kHidden};  // a terminal's colour
  if ((text[0] & 0x80) != 0 && text[0] != kForeign) {  // UTF-8; other encodings' bytes are blanks
    const std::size_t length = 1 + span<is_continuation>(text.substr(1, 3));
    u64 code = text[0] & (0x7f >> length);
    for (const char c : text.substr(1, length - 1)) code = code << 6 | (c & 63);
    return {length, code >= 0x80 ? shown_as(code) : kHidden};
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

LineReader::Markup LineReader::read_tag(std::string_view text) {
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
