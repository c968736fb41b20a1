#include "digits/text/source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "digits/text/characters.hpp"
#include "platform/error.hpp"

namespace pidigits::text {

Source::Source(const InputFile& input) : input_(input) {
  std::string start(4, ' ');
  input.read(0, start);
  big_endian_ = start.starts_with("\xfe\xff");
  utf16_ = big_endian_ || (start.starts_with("\xff\xfe") && (start[2] != 0 || start[3] != 0));
  if (start.find('\0') != std::string::npos) most_nuls_ = 3;  // wide characters

  const std::string_view first = window().substr(0, kWindow);
  const std::size_t controls = std::count_if(
      first.begin(), first.end(), [](char c) { return c > 0 && c < ' ' && !is_space(c) && c != '\x1b'; });
  if (controls >= 4 && controls * 20 > first.size()) {
    throw InputError(
        fmt::format("{} is neither text nor .ycd; if it is compressed, unpack it first", input.name()));
  }
}

void Source::refill() {
  text_.erase(0, at_);
  dropped_ += std::exchange(at_, 0);
  const std::size_t kept = text_.size();
  const std::size_t wanted = std::min<u64>(4 * kWindow, input_.size() - read_);
  text_.resize(kept + wanted);
  if (input_.read(read_, std::span(text_).subspan(kept)) != wanted) {
    throw FileError(fmt::format("{}: the file changed while it was read", input_.name()));
  }
  read_ += wanted;
  if (utf16_) return narrow_utf16(kept);
  if (nuls_ == 0 && text_.find('\0', kept) == std::string::npos) return;
  std::size_t end = kept;
  for (const char c : std::string_view(text_).substr(kept)) {
    nuls_ = c == 0 ? nuls_ + 1 : 0;
    if (c != 0 || nuls_ > most_nuls_) text_[end++] = c;
  }
  text_.resize(end);
}

void Source::narrow_utf16(std::size_t from) {
  const std::string wide = text_.substr(from);
  text_.resize(from);
  for (std::size_t at = 0; at + 1 < wide.size(); at += 2) {
    const unsigned high = static_cast<unsigned char>(wide[at + (big_endian_ ? 0 : 1)]);
    const unsigned unit = high << 8 | static_cast<unsigned char>(wide[at + (big_endian_ ? 1 : 0)]);
    if (unit < 0x80) {
      text_ += static_cast<char>(unit);
    } else if (is_decimal(wide[at]) && is_decimal(wide[at + 1])) {
      text_.append(wide, at, 2);  // digits that another program appended as plain bytes
    } else {
      for (const unsigned byte : {0xe0 | unit >> 12, 0x80 | (unit >> 6 & 63), 0x80 | (unit & 63)}) {
        text_ += static_cast<char>(byte);
      }
    }
  }
}

}  // namespace pidigits::text
