// Walks through a text file, and tells its rows of digits from notes. A number that is no row is skipped only
// if it is short, or something explains it. In doubt, the reading stops with an InputError.
#pragma once

#include "digits/text/layout.hpp"

namespace pidigits::text {

// What a pass over a file has found.
struct Findings {
  u64 digits = 0;
  u64 integers = 0;   // how many of them stand before the point
  u64 line = 0;       // of the last one
  u64 plain_end = 0;  // the offset after it, if the places stand side by side
  std::optional<long> exponent = {};
  std::string integer_part = {};
  std::vector<std::string> skipped = {};
};

class Rows final : public DigitReader {
 public:
  // With what an earlier pass has found, it keeps back the integer part, and seeks in plain text.
  Rows(std::shared_ptr<const InputFile> input, Layout layout, Findings known = {})
      : input_(std::move(input)), layout_(std::move(layout)), known_(std::move(known)) {}

  std::string_view next() override;
  u64 skip(u64 count) override;
  std::string location() const override { return at_line(found_.line); }

  const Layout& layout() const { return layout_; }
  const Findings& found() const { return found_; }

 private:
  enum class Since { nothing, line_end, blank_line, text };  // what has come since the last digits

  bool next_line();
  bool is_row(const Phrase& phrase) const;
  void require_title(const Phrase& phrase) const;
  void require_note(const Phrase& phrase) const;
  void take(Phrase& phrase);
  void skip_text(std::string_view text);
  [[noreturn]] void fail(const Phrase& phrase, std::string_view cause) const;

  std::string at_line(u64 number) const { return input_->name() + ", line " + std::to_string(number); }
  u64 place() const { return layout_.first_place - 1 + found_.digits - found_.integers; }
  bool is_closed() const { return row_ + 2 < widest_row_ || (rows_ == 1 && row_ > 200); }  // seems to end
  bool is_due() const { return !is_closed() && since_ <= widest_gap_; }  // the next row is expected here

  std::shared_ptr<const InputFile> input_;
  Layout layout_;
  Findings known_;
  Findings found_;
  Screen screen_{*input_};
  Line line_;
  std::size_t at_ = 0;  // the next run of that line

  Since since_ = Since::text;
  Since widest_gap_ = Since::line_end;  // that rows have gone on after
  u64 rows_ = 0;
  u64 odd_rows_ = 0;
  u64 widest_row_ = 0;
  u64 row_ = 0;  // digits in the last row
  std::string digits_;
  std::string lead_;  // the shapes around it
  std::string trail_;
};

}  // namespace pidigits::text
