// The text of a file as a screen would show it. The digits of markup, as in <h1> or &#160;, are not shown.
#pragma once

#include <bit>

#include "digits/input_file.hpp"
#include "digits/text/characters.hpp"

namespace pidigits::text {

inline constexpr char kHidden = '\v';     // a blank that stands in for each byte of markup, so offsets stay
inline constexpr char kForeign = '\xff';  // stands in for a letter outside ASCII

class Screen {
 public:
  explicit Screen(const InputFile& input);

  // Appends the rest of a line, or returns false after a piece of a long one. Throws InputError at damage.
  bool append_line(std::string& line);
  bool at_end() { return window().empty(); }
  u64 line_number() const { return line_number_; }
  u64 offset() const { return dropped_ + at_; }
  bool is_utf16() const { return utf16_.has_value(); }  // then offsets are not the file's

 private:
  using Markup = std::pair<std::size_t, char>;  // its length, or 0 for ordinary text, and what it shows

  std::string_view window();
  Markup read_markup(std::string_view text);
  Markup read_tag(std::string_view text);

  const InputFile* input_;
  std::optional<std::endian> utf16_;
  u64 read_ = 0;  // bytes of the file
  bool read_all_ = false;
  std::string bytes_;  // as UTF-8
  std::size_t at_ = 0;
  u64 dropped_ = 0;  // before bytes_
  u64 line_number_ = 1;
  std::string holder_;             // a tag that was seen to hold digits, and so is ordinary text
  std::optional<bool> has_codes_;  // the first % or \ before a digit tells whether %20 is a blank
};

}  // namespace pidigits::text
