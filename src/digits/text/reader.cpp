#include "digits/text/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "digits/text/characters.hpp"
#include "digits/text/layout.hpp"
#include "digits/text/row.hpp"
#include "platform/error.hpp"

namespace pidigits::text {
namespace {

constexpr std::size_t kUnwrappedRow = 200;  // digits; nobody wraps lines this late
constexpr std::size_t kMostCaptionedDigits =
    256;                                       // a few checksums and samples, but not the digits themselves
constexpr std::size_t kMostWordlessLines = 5;  // a few dates and timings, but not a table
constexpr std::size_t kLongestHeading = 3;     // lines
constexpr ByteSet is_heading_mark("[(<#=*~-");

// A double as programs print it, such as a timing.
bool is_float(const Row& row) { return row.valid() && row.point && row.digits.size() <= 21; }

// One kind of decoration.
struct Tally {
  u64 count = 0;
  u64 line = 0;
  std::string example;

  void add(u64 number, std::string_view text) {
    if (count++ != 0) return;
    line = number;
    example = quote(text);
  }
};

class Reader : public DigitReader {
 public:
  Reader(std::shared_ptr<const InputFile> input, Layout layout)
      : input_(std::move(input)), layout_(std::move(layout)), lines_(*input_) {}

  std::string_view next() override {
    while (const std::optional<Line> line = lines_.next()) {
      line_ = *line;
      std::string_view digits = digits_of_line();
      for (; !digits.empty() && integer_part_.size() < layout_.integer_digits; digits.remove_prefix(1)) {
        integer_part_ += digits[0];
      }
      places_ += digits.size();
      if (!digits.empty()) return digits;
    }
    return {};
  }

  std::string location() const override { return fmt::format("{}, line {}", input_->name(), line_.number); }

  // What the lines so far have shown.
  u64 places() const { return places_; }
  const std::string& integer_part() const { return integer_part_; }
  int exponent() const { return exponent_.value_or(0); }
  std::vector<std::string> skipped() const;

 private:
  // What lies between the last row and this line.
  enum class Gap { none, blank, text };

  std::string_view digits_of_line();
  bool is_row(const Row& row, std::string_view text, bool labelled) const;
  bool is_short_row(const Row& row, std::string_view text) const;
  std::string_view take(const Row& row);
  void skip_text(const Row& row, std::string_view text);
  bool may_be_damaged_row(const Row& row, const Prose& prose) const;
  bool states_the_place(const Row& row) const;

  // Whether the last row looks like the end of the digits.
  bool closed() const { return last_row_ + 2 < widest_row_ || last_row_ > kUnwrappedRow; }

  // Whether more digits are expected in this very line.
  bool adjoins() const {
    return line_.index > layout_.opening && gap_ == Gap::none &&
           (!closed() || line_.number == last_row_line_);
  }

  [[noreturn]] void fail(std::string_view text, std::string_view cause) const {
    throw InputError(fmt::format("{}: {} {}", location(), quote(text), cause));
  }

  std::shared_ptr<const InputFile> input_;
  Layout layout_;
  LineReader lines_;
  Line line_;
  std::string buffer_;

  u64 places_ = 0;
  std::string integer_part_;
  std::optional<int> exponent_;

  Gap gap_ = Gap::none;
  bool has_paragraphs_ = false;  // rows have gone on after a blank line before
  bool has_headings_ = false;    // rows have gone on after text before
  std::size_t widest_row_ = 0;
  std::size_t last_row_ = 0;
  std::size_t last_group_ = 0;
  u64 last_row_line_ = 0;
  char last_mark_ = 0;

  std::size_t captioned_digits_ = 0;
  std::size_t wordless_lines_ = 0;  // skipped since the last row
  u64 labelled_lines_ = 0;
  Tally title_, caption_, remarks_, headings_, footer_;
};

// The first mark of the kind that sets off "[1000]" or "-- 2 --", or 0.
char heading_mark(std::string_view lead) {
  const auto* const mark = std::find_if(lead.begin(), lead.end(), is_heading_mark);
  return mark == lead.end() ? '\0' : *mark;
}

std::string_view Reader::digits_of_line() {
  std::string_view text = layout_.strip_labels(line_);
  const bool labelled = text.size() != line_.text.size();
  if (labelled) ++labelled_lines_;
  if (line_.index == layout_.opening) {
    if (layout_.caption != 0) caption_.add(line_.number, text.substr(0, layout_.caption));
    return take(scan_row(text.substr(std::min(layout_.caption, text.size())), layout_.base, buffer_));
  }
  const Row row = scan_row(text, layout_.base, buffer_);
  if (row.lead.size() == text.size()) {
    gap_ = std::max(gap_, Gap::blank);
    return {};
  }
  if (line_.index > layout_.opening && is_row(row, text, labelled)) return take(row);
  skip_text(row, text);
  return {};
}

bool Reader::is_row(const Row& row, std::string_view text, bool labelled) const {
  if (!row.valid()) return false;
  const std::size_t count = row.digits.size();
  if (row.point && !is_float(row)) fail(text, "starts a second number: keep one in a file");
  if (row.point && count > 1) return false;
  if (row.ending == Row::Ending::remark) return count >= (adjoins() ? 1 : 3) * kManyDigits;
  if (count >= kManyDigits || (labelled && gap_ != Gap::text)) return true;
  if (const char mark = heading_mark(row.lead); mark != 0 && mark != last_mark_) return false;
  return labelled || count == widest_row_ || (count == last_row_ && !closed()) || is_short_row(row, text);
}

// A few digits on a line of their own are the last row, or else a label, a page number or a timing.
bool Reader::is_short_row(const Row& row, std::string_view text) const {
  if (row.rest.starts_with(':')) return false;
  if (widest_row_ == 0) return true;  // only "3." has come so far
  bool doubtful = false;
  if (states_the_place(row) && places_ >= 100) {
    if (gap_ != Gap::none) return false;
    doubtful = true;
  } else if (gap_ == Gap::text && !has_headings_) {
    if (closed() || footer_.count > kLongestHeading) return false;
    doubtful = true;
  } else if (gap_ == Gap::blank) {
    doubtful = closed() || (!has_paragraphs_ && widest_row_ >= kManyDigits);
  }
  if (doubtful) fail(text, "could be more digits or a note: remove it, or join it to the row before");
  return true;
}

bool Reader::states_the_place(const Row& row) const {
  u64 value = 0;
  const char* const end = row.digits.data() + row.digits.size();
  const auto [stop, error] = std::from_chars(row.digits.data(), end, value);
  return error == std::errc{} && stop == end && value - (layout_.first_place - 1 + places_) <= 1;
}

std::string_view Reader::take(const Row& row) {
  if (exponent_) fail(line_.text, "follows the exponent, which ends the number");
  exponent_ = row.exponent;
  if (row.ending == Row::Ending::remark) remarks_.add(line_.number, row.rest);
  if (footer_.count != 0) {
    has_headings_ = true;
    if (headings_.count == 0) headings_ = {0, footer_.line, footer_.example};
    headings_.count += std::exchange(footer_.count, 0);
  }
  has_paragraphs_ |= gap_ != Gap::none && line_.index != layout_.opening;
  gap_ = Gap::none;
  wordless_lines_ = 0;
  last_row_ = row.digits.size() - (row.point ? 1 : 0);
  widest_row_ = std::max(widest_row_, last_row_);
  last_group_ = row.first_group;
  last_row_line_ = line_.number;
  last_mark_ = heading_mark(row.lead);
  return row.digits;
}

// Whether a line that is no row is too much like one to be skipped.
bool Reader::may_be_damaged_row(const Row& row, const Prose& prose) const {
  const bool mainly_a_number = prose.stretch >= kManyDigits && prose.mostly_digits() && !prose.captioned;
  if (mainly_a_number && !is_float(row)) return true;
  if (line_.index < layout_.opening || gap_ == Gap::text || states_the_place(row)) return false;
  if (line_.number == last_row_line_) return prose.digits != 0;
  if (closed() || (gap_ == Gap::blank && !has_paragraphs_)) return false;

  // A last row could stand here: digits with one character spoilt, or a usual group with a remark.
  const bool in_seconds = row.ending == Row::Ending::remark && skip_frame(row.rest).starts_with('s');
  const bool one_stray = prose.others == 1 && prose.digits != 0 && !in_seconds;
  const bool usual_group = row.first_group >= 5 && row.first_group == last_group_;
  return one_stray || (gap_ == Gap::none && usual_group && !row.digits.ends_with("00"));
}

void Reader::skip_text(const Row& row, std::string_view text) {
  const Prose prose = describe(text, layout_.base);
  if (may_be_damaged_row(row, prose)) {
    if (row.valid() && row.ending == Row::Ending::clean) fail(text, "could be digits or a note: remove it");
    const u64 seen = places_ + integer_part_.size() + row.digits.size();
    const u64 integers = line_.index > layout_.opening ? layout_.integer_digits : (row.point ? 1 : 0);
    fail(row.rest,
         fmt::format("stands among the digits, at place {}", layout_.first_place + seen - integers));
  }
  if (prose.stretch >= kManyDigits) captioned_digits_ += prose.stretch;
  if (captioned_digits_ > kMostCaptionedDigits) fail(text, "mixes words with too many digits to be skipped");
  if (!prose.has_word && ++wordless_lines_ > kMostWordlessLines) {
    fail(text, "and the lines before it are neither digits nor words");
  }
  (line_.index < layout_.opening ? title_ : footer_).add(line_.number, text);
  gap_ = Gap::text;
}

std::vector<std::string> Reader::skipped() const {
  std::vector<std::string> notes;
  const auto note = [&](const Tally& tally, std::string_view what) {
    if (tally.count == 0) return;
    const std::string more = tally.count > 1 ? fmt::format(" and {} more", tally.count - 1) : "";
    notes.push_back(
        fmt::format("{}, line {}: {} {}{}", input_->name(), tally.line, what, tally.example, more));
  };
  note(title_, "the title line");
  note(caption_, "the caption");
  note(remarks_, "the remark");
  note(headings_, "the heading");
  note(footer_, "the footer line");
  const auto count = [&](u64 number, std::string_view what) {
    if (number != 0) notes.push_back(fmt::format("{}: {} {}", input_->name(), number, what));
  };
  count(labelled_lines_, "place label(s)");
  count(lines_.dropped_nuls(), "NUL byte(s), which belong only in UTF-16");
  return notes;
}

}  // namespace

DigitFile open(const std::shared_ptr<const InputFile>& input, ReadOptions options) {
  Layout layout = settle_layout(*input, options);
  Reader reader(input, layout);
  while (!reader.next().empty()) {
  }

  DigitFile file;
  file.name = input->name();
  file.base = layout.base;
  file.first_place = layout.first_place;
  file.places = reader.places();
  file.skipped = reader.skipped();
  if (!reader.integer_part().empty()) file.integer_part = reader.integer_part()[0];
  if (reader.exponent() == 1 && file.places != 0) {
    // In 0.314159e1 the point stands one digit early.
    if (file.integer_part != '0')
      throw InputError(fmt::format("{} ends in e1, but has no leading 0", file.name));
    file.integer_part = Reader(input, layout).next().at(0);
    ++layout.integer_digits;
    --file.places;
  }
  if (file.places == 0) throw InputError(fmt::format("{} has no digits after the point", file.name));
  file.read = [input, layout] { return std::make_unique<Reader>(input, layout); };
  return file;
}

}  // namespace pidigits::text
