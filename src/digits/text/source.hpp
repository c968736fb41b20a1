// The bytes of a text file, a window at a time.
#pragma once

#include <string>
#include <string_view>

#include "digits/input_file.hpp"

namespace pidigits::text {

// UTF-16 comes out as UTF-8. Single NUL bytes are dropped, so one that comes out is part of a zeroed stretch.
class Source {
 public:
  static constexpr std::size_t kWindow = 1 << 15;

  // Throws InputError unless the file starts like text.
  explicit Source(const InputFile& input);

  // At least kWindow bytes, or all that are left. They last until the next call.
  std::string_view window() {
    while (text_.size() - at_ < kWindow && read_ < input_.size()) refill();
    return std::string_view(text_).substr(at_);
  }

  void skip(std::size_t count) { at_ += count; }
  u64 offset() const { return dropped_ + at_; }

  // Whether offsets so far are those of the file.
  bool is_verbatim() const { return dropped_ + text_.size() == read_ && !utf16_; }

 private:
  void refill();
  void narrow_utf16(std::size_t from);

  const InputFile& input_;
  bool utf16_ = false;
  bool big_endian_ = false;
  std::size_t most_nuls_ = 1;  // in a row, in a sound file
  std::size_t nuls_ = 0;
  std::string text_;
  std::size_t at_ = 0;
  u64 dropped_ = 0;  // bytes before text_
  u64 read_ = 0;
};

}  // namespace pidigits::text
