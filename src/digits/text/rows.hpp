// Walks through a text file and tells its digits from everything else.
//
// Whatever repeats between groups or around rows is a separator, and digits that stand where the next group
// would stand are never skipped. Any other number is skipped only for a reason. In doubt, the reading stops.
#pragma once

#include "digits/text/layout.hpp"
#include "digits/text/notes.hpp"

namespace pidigits::text {

class Rows {
 public:
  Rows(const InputFile& input, Layout layout);

  // The next digits of one line, those before the point included. Empty at the end. Throws InputError.
  std::string_view next();

  // What the file has shown so far.
  std::string location() const;
  const Layout& layout() const { return layout_; }
  u64 count() const { return count_; }
  std::optional<u64> point() const { return point_; }  // the digits before it
  long exponent() const { return exponent_.value_or(0); }
  std::vector<std::string> skipped();  // for the end

  // The latest digits that stand side by side in the file.
  struct Run {
    u64 offset = 0;
    u64 length = 0;
  };
  Run last_run() const { return source_.is_verbatim() ? run_ : Run{}; }

 private:
  // What has come since the last digits.
  enum class Since { nothing, label, blank_line, text };

  // Each of these either says that the next token is digits, or skips it, or throws.
  bool is_digits();
  bool is_usual_group();
  bool is_digits_in_row();
  bool is_new_row();
  bool is_short_row(const Phrase& phrase, bool adjoins);
  bool skip_title();
  bool skip_suffix();
  bool skip_if_explained(const Phrase& phrase);
  bool skip(std::size_t count, Since since = Since::text);

  void take();
  void note_skipped_text(Notes::Where where);
  u64 place() const;
  bool states_the_place(const Phrase& phrase) const;
  bool repeats_digits(const Phrase& phrase) const;
  bool ended_short() const { return row_ + 2 < widest_row_; }
  bool closed() const;
  [[noreturn]] void fail(std::string_view cause);
  [[noreturn]] void doubt();
  [[noreturn]] void stray();

  const InputFile& input_;
  Layout layout_;
  Source source_;
  std::unique_ptr<Tokens> tokens_;
  Token token_;         // the last that was taken
  std::string digits_;  // what `next` returns

  u64 count_ = 0;
  std::optional<u64> point_;
  std::optional<long> exponent_;
  Run run_;
  std::string last_digits_;

  u64 rows_ = 0;
  u64 row_ = 0;  // digits in the last row
  u64 widest_row_ = 0;
  std::string lead_;  // of the last row
  std::string trail_;
  Since since_ = Since::nothing;
  Since widest_gap_ = Since::nothing;  // that rows have gone on after
  u64 lines_since_ = 0;
  u64 odd_groups_ = 0;  // that stand beside a full group, behind a gap that no two full groups have
  u64 skipped_digits_ = 0;
  u64 lone_labels_ = 0;
  bool leads_vary_ = false;

  Notes notes_;
  std::string skipped_text_;  // since the last digits
};

}  // namespace pidigits::text
