// The one pass over a text file. Text is decoration only if its shape shows that it cannot be digits. In
// doubt, the pass stops with an InputError that names the line. Each step takes what the one before leaves:
//
//   lines    hides markup, and finds the runs      <td>51</td><td>58209 74944</td>
//   layout   erases labels, which can be foreseen    58209, 74944
//   phrase   joins the others across separators    5820974944
//   rows     tells rows from numbers in notes
#pragma once

#include "digits/digit_file.hpp"
#include "digits/text/phrase.hpp"

namespace pidigits::text {

class Rows {
 public:
  // Learns from the first lines what repeats, and where the digits start. A copy is a pass of its own.
  Rows(LineReader reader, const ReadOptions& options, Layout earlier);

  // The next digits, those of the integer part included. Empty at the end.
  std::string_view next();
  std::string location() const { return lines.location(last_line_); }

  LineReader lines;
  Layout layout;
  NumberStart expected;  // without its sign
  Phrase opening;        // the first row, with the digits of the next few appended

  // What has been found so far.
  u64 digits = 0, labels = 0;
  std::optional<u64> point;   // so many digits stand before it
  u64 unpointed_integer = 0;  // so many are the integer part, if there is no point
  Phrase last;                // row, or piece of one
  u64 end = 0;                // the offset after the last digit
  u64 stretch = 0;            // so many digits stand side by side before that offset
  std::vector<std::string> skipped;

 private:
  enum class Since { nothing, line_end, blank_line, text };       // what has come since the last digits
  enum class Look { note, title, row, number, expected_number };  // ever more like the start of the digits

  bool next_phrase();
  Look look() const;
  Phrase find_opening();
  bool is_row() const;
  bool is_note() const;
  void take();
  void skip_text(std::string_view text);
  [[noreturn]] void fail(std::string_view cause) const;

  u64 places() const { return digits - std::min(digits, point.value_or(unpointed_integer)); }
  u64 place() const { return layout.first_place - 1 + places(); }
  bool is_closed() const { return row_ + 2 < widest_row_ || (rows_ == 1 && row_ > 200); }  // seems to end
  bool is_due() const { return !is_closed() && since_ <= widest_gap_; }  // the next row is expected here
  // A long integer part comes in pieces, and bc breaks it with backslashes.
  bool may_have_point() const { return !point && (digits == 0 || phrase_.offset == end || last.is_broken()); }

  Line line_;
  Phrase phrase_;
  Since since_ = Since::text;
  Since widest_gap_ = Since::line_end;  // that rows have gone on after
  u64 rows_ = 0, odd_rows_ = 0;
  u64 row_ = 0, widest_row_ = 0;  // places in the last row, and the most in any
  u64 last_line_ = 0;             // of digits
  u64 note_line_ = 0;             // of the last number that was skipped
  std::string lead_;              // the shape before the last row
};

}  // namespace pidigits::text
