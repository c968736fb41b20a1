#include "digits/text/scanner.hpp"

#include <fmt/format.h>

#include <bit>
#include <charconv>
#include <optional>

#include "platform/error.hpp"

namespace pidigits::text {
namespace {

constexpr std::size_t kLongestTag = 1000;
constexpr std::size_t kLongestHexWord = 7;  // "defaced"
constexpr std::string_view kBlockTags =
    " p div pre td th tr table li h1 h2 h3 h4 h5 h6 title body footer blockquote textarea sup sub ";
constexpr std::string_view kBlankEntities = " shy zwj zwnj lrm rlm hellip middot zerowidthspace nobreak ";
constexpr std::pair<unsigned, unsigned> kBlankCharacters[] = {
    {0xa0, 0xa0},     {0xad, 0xad},     {0xb7, 0xb7},     {0x34f, 0x34f},   {0x61c, 0x61c},
    {0x180b, 0x180f}, {0x2000, 0x200f}, {0x2026, 0x202f}, {0x205f, 0x206f}, {0x3000, 0x3000},
    {0xfe00, 0xfe0f}, {0xfeff, 0xfeff}, {0xfffc, 0xfffd}};

std::string lowered(std::string_view text) {
  std::string lower(text);
  std::transform(lower.begin(), lower.end(), lower.begin(), to_lower);
  return lower;
}

std::string_view word_at(std::string_view text) {
  return text.substr(0, span<is_alnum>(text.substr(0, 200)));
}

unsigned number_in(std::string_view text, int base) {
  unsigned value = 0;
  return std::from_chars(text.data(), text.data() + text.size(), value, base).ec == std::errc{} ? value : 0;
}

// Whether every percent sign before a digit spells a blank, as %20 does, and so is no separator by itself.
bool is_url_encoded(std::string_view text) {
  for (std::size_t at = 0; at != std::string_view::npos; at = text.find('%', at + 1)) {
    const std::string code = lowered(text.substr(at + 1, 2));
    if (is_hex(code[0]) && !is_listed(code, " 20 0a 0d 09 2c c2 a0 ")) return false;
  }
  return true;
}

class Scanner final : public Tokens {
 public:
  Scanner(Source& source, const std::string& name, int base, bool within_tags)
      : source_(source), name_(name), base_(base), within_tags_(within_tags) {}

 private:
  void produce(Token& token) override {
    token_ = &token;
    blanks_ = 0;
    token.gap.clear();
    token.shape.clear();
    if (source_.offset() == 0) token.shape += '\n';
    std::string_view text = source_.window();
    std::size_t length = 0;
    for (; !text.empty() && (length = digits_at(text)) == 0; text = source_.window()) {
      const std::size_t passed = read_gap(text);
      before_ = passed == 1 ? text[0] : has_hex_prefix(text) ? '#' : '\0';
      source_.skip(passed);
      shorten(token.gap);
      shorten(token.shape);
    }
    if (text.empty()) token.shape += '\n';
    if (token.shape.empty() && blanks_ != 0) token.shape = blanks_ == 1 ? " " : "\t";
    token.digits = text.substr(0, length);
    if (base_ == 16) {
      for (char& digit : token.digits) digit |= 0x20;
    }
    token.line = line_;
    token.offset = source_.offset();
    source_.skip(length);
    last_neighbours_ = {before_, length < text.size() ? text[length] : '\0'};
    before_ = '0';
  }

  // The length of the run that `text` starts with, or 0 if it starts with something else.
  std::size_t digits_at(std::string_view text) const {
    if (!is_hex(text[0])) return 0;
    const std::size_t length = span_digits(text.substr(0, kLongestRun), base_);
    if (length == kLongestRun) return length - kLongestRun / 8;
    if (base_ == 10) return length < text.size() && is_hex(text[length]) && is_checksum(text) ? 0 : length;
    if (has_hex_prefix(text)) return 0;
    // The "a" of "and" is no digit, but the "ab" of "24h 3fh abh" is.
    const char after = length < text.size() ? text[length] : '\0';
    const bool in_word = (is_alpha(before_) && before_ != last_neighbours_.first) ||
                         (is_alpha(after) && (after != last_neighbours_.second || is_alpha(before_)));
    return in_word && length <= kLongestHexWord && before_ != '#' &&
                   span<is_alpha>(text.substr(0, length)) == length
               ? 0
               : length;
  }

  bool has_hex_prefix(std::string_view text) const {
    return base_ == 16 && text.size() > 2 && has_any(text.substr(0, 1), "0\\") && to_lower(text[1]) == 'x' &&
           is_hex(text[2]);
  }

  // In a decimal file a checksum is one word, and not digits with many letters among them.
  bool is_checksum(std::string_view text) const {
    if (base_ != 10 || is_alnum(before_) || before_ == '.') return false;
    const std::string_view word = text.substr(0, span<is_hex>(text.substr(0, 200)));
    return is_checksum_length(word.size()) &&
           8 * static_cast<std::size_t>(std::count_if(word.begin(), word.end(), is_alpha)) > word.size();
  }

  // These take what `text` starts with into the gap, and return its length, or 0 if it is not their kind.
  std::size_t read_gap(std::string_view text) {
    const char c = text[0];
    if (c == '\r' || c == '\n') {
      ++line_;
      add('\n');
      return text.starts_with("\r\n") ? 2 : 1;
    }
    if (c == 0) fail("a stretch of it is zeroed, so the file is damaged");
    if (has_hex_prefix(text)) {
      blanks_ += token_->shape.empty() && blanks_ == 0 ? 1 : 0;
      return 2;
    }
    std::size_t length = 0;
    if (c == '<' || c == '\x1b') length = read_tag(text);
    if (c == '&' || c == '\\' || c == '%') length = read_escape(text);
    if ((c & 0x80) != 0) length = read_utf8(text);
    if (is_alpha(c) && !is_alnum(before_)) length = read_checksum_name(text);
    if (is_hex(c) && is_checksum(text)) {
      length = span<is_hex>(text);
      token_->gap += text.substr(0, length);
      token_->shape += "sum";
    }
    if (length == 0) add(c);
    return std::max<std::size_t>(length, 1);
  }

  std::size_t read_checksum_name(std::string_view text) {
    const std::string start = lowered(text.substr(0, 8));
    for (const std::string_view name : {"md5", "sha1", "sha-1", "sha256", "sha-256", "sha512", "sha-512"}) {
      if (!start.starts_with(name)) continue;
      token_->gap += text.substr(0, name.size());
      token_->shape += "sum";
      return name.size();
    }
    return 0;
  }

  std::size_t read_tag(std::string_view text) {
    text = text.substr(0, kLongestTag);
    if (text.starts_with("\x1b[")) {  // a terminal's colour
      const std::size_t end = text.find_first_not_of("0123456789;", 2);
      return end == std::string_view::npos || !is_alpha(text[end]) ? 0 : add_tag(text.substr(0, end + 1));
    }
    const std::string name = lowered(word_at(text.substr(text.starts_with("</") ? 2 : 1)));
    const bool is_number =
        span<is_hex>(name) == name.size() && (name.size() > 2 || !is_listed(name, " a b dd "));
    const bool named = !is_number && is_alpha(name[0]);
    if (within_tags_ || text[0] != '<' || !(named || text.starts_with("<!--")) || name == holder_) return 0;
    const std::string_view tag = text.substr(0, text.find_first_of("<>", 1) + 1);
    std::size_t run = 0;
    for (const char c : tag.empty() ? text : tag) {
      run = is_decimal(c) ? run + 1 : 0;
      if (run == 32) holder_ = name;
    }
    if (name == holder_ || !tag.ends_with('>') || tag.find('\0') != std::string_view::npos) return 0;
    const bool block = is_listed(name, kBlockTags);  // it starts a new line on the screen
    if (block) token_->shape += '\n';
    add_tag(tag);
    if (block) token_->shape += '\n';
    line_ += std::count(tag.begin(), tag.end(), '\n');
    return tag.size();
  }

  std::size_t read_escape(std::string_view text) {
    const std::string word = lowered(word_at(text.substr(text.starts_with("&#") ? 2 : 1)));
    const std::string_view rest = std::string_view(word).substr(word.empty() ? 0 : 1);
    const auto character = [&](unsigned code, std::size_t length) {
      add_character(code);
      return length;
    };
    if (word.empty()) return 0;
    if (text[0] == '%') {
      if (!is_hex(word[0])) return 0;
      if (!url_encoded_) url_encoded_ = is_url_encoded(text);
      return *url_encoded_ && is_url_encoded(text.substr(0, 3))
                 ? character(word.starts_with("0a") ? '\n' : 0xa0, 3)
                 : 0;
    }
    if (text[0] == '&') {
      const std::size_t length = word.size() + (text[1] == '#' ? 3 : 2);
      if (length > text.size() || text[length - 1] != ';') return 0;
      if (text[1] == '#')
        return character(word[0] == 'x' ? number_in(rest, 16) : number_in(word, 10), length);
      if (span<is_hex>(word) == word.size() || !is_alpha(word[0])) return 0;
      const bool blank = word.find("sp") != std::string::npos || is_listed(word, kBlankEntities);
      return character(blank ? 0xa0 : word == "minus" ? '-' : word == "quot" ? '"' : 0xa9, length);
    }
    const std::size_t hexes = span<is_hex>(rest);
    if (word[0] == 'u' && hexes >= 4) return character(number_in(rest.substr(0, 4), 16), 6);
    if (word[0] == 'x' && hexes >= 2) return character(0xa0, 4);
    if (has_any(word.substr(0, 1), "nrt") && hexes == rest.size()) {
      return character(word[0] == 'n' ? '\n' : word[0] == 't' ? '\t' : 0xa0, 2);
    }
    const std::string_view command = text.substr(0, 1 + span<is_alpha>(word));  // of LaTeX
    const bool style = word.starts_with("text") || word.starts_with("math") || word == "underline";
    return style ? add_tag(command) : 0;
  }

  std::size_t read_utf8(std::string_view text) {
    const auto length = static_cast<std::size_t>(std::countl_one(static_cast<unsigned char>(text[0])));
    unsigned code = static_cast<unsigned char>(text[0]) & (0xffU >> length);
    std::size_t at = 1;
    for (; at < std::min(length, text.size()) && (text[at] & 0xc0) == 0x80; ++at)
      code = code << 6 | (text[at] & 63);
    add_character(at == length && code >= 0x80 ? code : 0xa0);  // other encodings' bytes count as blanks
    return at;
  }

  void add_character(unsigned code) {
    if (code < 0x80 && is_decimal(static_cast<char>(code))) fail("a digit is written as an escape");
    const auto has_it = [&](const auto& range) { return code >= range.first && code <= range.second; };
    if (code < 0x80) return add(static_cast<char>(code));
    if (code == 0x2212 || code == 0x2013) return add('-');
    if (code >= 0x2018 && code <= 0x201f) return add('"');
    if (std::none_of(std::begin(kBlankCharacters), std::end(kBlankCharacters), has_it)) {
      add(kForeign);
      token_->shape += static_cast<char>(code | 0x80);
    } else if (blanks_ == 0) {
      add('\v');  // a blank, but not one that was typed
    }
  }

  void add(char c) {
    token_->gap += c;
    if (c == '\n' || !is_space(c)) {
      token_->shape += to_lower(c);
    } else {
      blanks_ += c == '\t' ? 2 : 1;
    }
  }

  // Numbers within a tag may change from row to row, so they are left out of its shape.
  std::size_t add_tag(std::string_view tag) {
    unsigned hash = 0;
    for (const char c : tag) hash = is_hex(c) ? hash : hash * 31 + static_cast<unsigned char>(c);
    token_->shape += {static_cast<char>(hash | 0x80), static_cast<char>(hash >> 7 | 0x80)};
    return tag.size();
  }

  [[noreturn]] void fail(std::string_view cause) const {
    throw InputError(fmt::format("{}, line {}: {}", name_, line_, cause));
  }

  Source& source_;
  const std::string& name_;
  int base_;
  bool within_tags_;
  std::string holder_ = "?";  // the tag that was seen to hold many digits, and so is ordinary text
  std::optional<bool> url_encoded_;
  u64 line_ = 1;
  Token* token_ = nullptr;                 // the one being made
  u64 blanks_ = 0;                         // in its gap
  char before_ = 0;                        // the last character, unless that was markup; 0x counts as #
  std::pair<char, char> last_neighbours_;  // the characters around the last run
};

}  // namespace

std::unique_ptr<Tokens> scan(Source& source, const std::string& name, int base, bool within_tags) {
  return std::make_unique<Scanner>(source, name, base, within_tags);
}

}  // namespace pidigits::text
