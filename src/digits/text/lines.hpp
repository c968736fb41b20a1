// The lines of a file as a screen would show them. The digits of markup, as in <h1> or &#160;, are not shown.
#pragma once

#include <memory>
#include <vector>

#include "digits/input_file.hpp"
#include "digits/text/characters.hpp"
#include "platform/utf16.hpp"

namespace pidigits::text {

// Runs of digits, and the gaps around them.
struct Line {
  std::string text = {};
  std::vector<std::pair<std::size_t, std::size_t>> runs = {};  // where each begins and ends
  std::size_t end = 0;                                         // of the last gap
  u64 number = 1;
  u64 offset = 0;          // in the file, unless that is UTF-16
  bool continued = false;  // a long line comes in pieces, which share the gap between them
  bool cut = false;        // another piece follows
  u64 labels = 0;          // that were erased
  bool ours = false;       // a row of --format grouped

  std::size_t size() const { return runs.size(); }
  std::size_t width(std::size_t i) const { return runs[i].second - runs[i].first; }
  std::string_view digits(std::size_t i) const { return {&text[runs[i].first], width(i)}; }

  // The text before run i. gap(size()) is that after the last run.
  std::string_view gap(std::size_t i) const {
    return {&text[i == 0 ? 0 : runs[i - 1].second], &text[i < size() ? runs[i].first : end]};
  }
};

class LineReader {
 public:
  LineReader(std::shared_ptr<const InputFile> input, int radix) : base(radix), input_(std::move(input)) {}

  // Turns `line` into the next line, or into its next piece. False at the end. Throws InputError at damage.
  bool read(Line& line);
  std::string location(u64 line) const { return input_->name() + ", line " + std::to_string(line); }

  int base;

 private:
  using Markup = std::pair<std::size_t, char>;  // its length, or 0 for ordinary text, and what it shows

  std::string_view window();
  bool append_line(std::string& line);
  Markup read_markup(std::string_view text);
  Markup read_tag(std::string_view text);

  std::shared_ptr<const InputFile> input_;
  std::optional<std::endian> utf16_ = utf16_order(input_->first_bytes(2));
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
