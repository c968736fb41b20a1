// The one pass over a text file. Text is decoration only if its shape shows that it cannot be digits. In
// doubt, the pass stops with an InputError that names the line. Each step takes what the one before leaves:
//
//   screen   hides markup                          <td>51</td><td>58209 74944</td>
//   line     finds the runs of digits              51, 58209, 74944
//   labels   erases those that can be foreseen     58209, 74944
//   phrase   joins the others across separators    5820974944
//   rows     tells rows from numbers in notes
//
// Before that, `layout` learns from the first lines what repeats, and where the digits start.
#pragma once

#include "digits/text/layout.hpp"

namespace pidigits::text {

class Rows {
 public:
  Rows(std::shared_ptr<const InputFile> input, Layout known)
      : layout(std::move(known)), input_(std::move(input)) {}

  // The next digits, those of the integer part included. Empty at the end.
  std::string_view next();
  std::string location() const { return at_line(last_line_); }

  // What has been found so far.
  Layout layout;
  u64 digits = 0;
  std::optional<u64> point;  // so many digits stand before it
  std::optional<i64> exponent;
  u64 end = 0;      // the offset after the last digit
  u64 stretch = 0;  // so many digits stand side by side before that offset
  std::vector<std::string> skipped;

 private:
  enum class Since { nothing, line_end, blank_line, text };  // what has come since the last digits

  bool next_line();
  bool is_row(const Phrase& phrase) const;
  bool is_title(const Phrase& phrase) const;
  bool is_note(const Phrase& phrase) const;
  void start_row(const Phrase& phrase);
  void take(Phrase& phrase);
  void skip_text(std::string_view text);
  [[noreturn]] void fail(const Phrase& phrase, std::string_view cause) const;

  std::string at_line(u64 number) const { return input_->name() + ", line " + std::to_string(number); }
  u64 places() const { return digits - std::min(digits, point.value_or(layout.unpointed_integer)); }
  u64 place() const { return layout.first_place - 1 + places(); }
  bool is_closed() const { return row_ + 2 < widest_row_ || (rows_ == 1 && row_ > 200); }  // seems to end
  bool is_due() const { return !is_closed() && since_ <= widest_gap_; }  // the next row is expected here
  // A long integer part comes in pieces, and bc breaks it with backslashes.
  bool may_have_point(const Phrase& phrase) const {
    return digits == 0 || (!point && (phrase.offset == end || (trail_ == "\\" && since_ == Since::line_end)));
  }

  std::shared_ptr<const InputFile> input_;
  Screen screen_{*input_};
  Line line_;
  std::size_t at_ = 0;  // the next run of that line
  Since since_ = Since::text;
  Since widest_gap_ = Since::line_end;  // that rows have gone on after
  u64 rows_ = 0, odd_rows_ = 0;
  u64 row_ = 0, widest_row_ = 0;  // places in the last row, and the most in any
  u64 last_line_ = 0;             // of digits
  u64 note_line_ = 0;             // of the last number that was skipped
  bool under_name_ = false;       // the last line of text was like "Seconds:"
  std::string taken_;             // the last digits
  std::string lead_, trail_;      // the shapes around their row
};

}  // namespace pidigits::text
