#include "digits/text/rows.hpp"

#include "platform/error.hpp"

namespace pidigits::text {
namespace {

constexpr u64 kLongestInTitle = 31;    // digits
constexpr u64 kLongestInProse = 7;     // digits
constexpr u64 kLongestHeading = 4;     // lines; more are prose
constexpr u64 kLongestText = 1 << 24;  // bytes without a digit

std::string quote(std::string_view text) {
  std::string shown(text.substr(span<is_space>(text), 40));
  for (char& c : shown) c = is_space(c) ? ' ' : c < ' ' || c > '~' ? '?' : c;
  return '"' + shown.substr(0, shown.find_last_not_of(' ') + 1) + '"';
}

// The digits begin with the integer part if they follow the number further that way than as places alone.
std::size_t count_integer(std::string_view digits, const NumberStart& start) {
  if (!start.places.empty()) digits = digits.substr(0, start.places.size());
  const auto agreed = [&](std::string_view text) { return std::ranges::mismatch(digits, text).in1; };
  const bool has_it = digits.starts_with(start.integer_part.substr(0, digits.size())) &&
                      agreed(start.integer_part + start.places) > agreed(start.places);
  return has_it ? start.integer_part.size() : 0;
}

}  // namespace

Rows::Rows(LineReader reader, const ReadOptions& options, Layout earlier)
    : lines(std::move(reader)), layout(std::move(earlier)) {
  expected = lines.base == 10 ? options.decimal_start : options.hex_start;
  std::erase(expected.integer_part, '-');
  layout.first_place = std::max<u64>(options.starts_at, 1);
  layout.learn(lines);
  opening = Rows(*this).find_opening();
  if (options.starts_at == 0) unpointed_integer = count_integer(opening.digits, expected);
}

std::string_view Rows::next() {
  while (next_phrase()) {
    if (lines.base == 16 && phrase_.digits.ends_with('e') && phrase_.trail.starts_with('+'))
      fail("has an exponent, but is read as hex: write the number out");
    if (digits == 0 ? phrase_.offset == opening.offset : is_row()) {
      take();
      return last.digits;
    }
    if (phrase_.integer != 0 && phrase_.digits.size() > kLongestFloat) fail("starts a second number");
    if (!is_note()) {
      if (digits == 0) fail("could be a title or the first digits: remove it, or join it to the digits");
      if (since_ == Since::nothing) fail("stands among the digits, at place " + std::to_string(place() + 1));
      fail("could be more digits or a note: remove it, or write it as the other digits are");
    }
    note_line_ = line_.number;
    skip_text(line_.text);
  }
  if (layout.lone == 1 && layout.bare_line != 0)  // a single one may be digits that fit by chance
    throw InputError(lines.location(layout.bare_line) + ": a number could be digits or a label: remove it");
  return {};
}

bool Rows::next_phrase() {
  for (; phrase_.end == line_.size(); phrase_.end = 0) {
    if (!lines.read(line_)) return false;
    if (line_.offset > end + kLongestText)
      throw InputError(lines.location(line_.number) + ": 16 MiB have gone by without the number's digits");
    layout.erase_columns(line_);
    const bool title = line_.size() > 1 && line_.offset + line_.end <= opening.offset;
    if (!title) layout.erase_lone(line_, place(), rows_);
    labels += line_.labels;
    if (!line_.continued) since_ = std::max(since_, Since::line_end);
    if (line_.size() == 0) since_ = std::max(since_, Since::blank_line);
    if (line_.size() == 0 && has_word(line_.text)) skip_text(line_.text);
  }
  phrase_ = Phrase(line_, phrase_.end, layout);
  if (phrase_.first == 0 && shape_of(phrase_.lead) == lead_) phrase_.captioned = false;  // as the last row
  if (phrase_.remarked && shape_of(phrase_.trail) == shape_of(last.trail)) phrase_.remarked = false;
  return true;
}

Rows::Look Rows::look() const {
  const std::size_t count = phrase_.digits.size();
  const std::string& integer = expected.integer_part;
  const bool as_expected = phrase_.integer == integer.size() && phrase_.digits.starts_with(integer);
  const bool worded = phrase_.captioned || (phrase_.remarked && phrase_.trail.size() > 1);
  const bool assigned = has_any(phrase_.lead, "=\"'[{") && !phrase_.is_round();
  if (phrase_.explained || (worded && !assigned && !as_expected && count < kManyDigits)) return Look::note;
  // A title's number is unlike the groups, or words or dots follow it.
  const std::size_t lead_in = !phrase_.pointed && phrase_.digits.starts_with(integer) ? integer.size() : 0;
  const bool like = line_.width(phrase_.end - 1) - layout.group <= lead_in;
  const bool suspect = worded || (!phrase_.pointed && count < kManyDigits && layout.first_place == 1);
  const bool set_off = (suspect && !like) || phrase_.remarked || phrase_.trail.starts_with("..");
  const bool damaged = !phrase_.captioned && phrase_.trail.size() == 1 && phrase_.end < line_.size();
  const bool fits = count <= (phrase_.pointed ? kLongestInTitle : kLongestChecksum);
  if (set_off && fits && !damaged && count != phrase_.integer && phrase_.digits != integer)
    return Look::title;
  return as_expected ? Look::expected_number : phrase_.pointed ? Look::number : Look::row;
}

// The first of the phrases that look best, unless a longer title or number follows before it has grown long.
Phrase Rows::find_opening() {
  Phrase found;
  for (Look best = Look::note; digits <= kLongestInTitle && next_phrase() && phrase_.offset < kSampleBytes;) {
    const std::size_t count = phrase_.digits.size();
    const bool longer = count > found.digits.size() || count == phrase_.integer;
    const bool rival = look() == best && (best == Look::title || phrase_.integer != 0) && longer;
    const bool goes_on = !phrase_.has_fraction() && (!phrase_.captioned || digits == found.integer);
    if (look() == Look::note) continue;
    if ((look() > best || rival) && (found.pointed || !found.is_broken())) {
      std::tie(found, best, point) = std::tuple(phrase_, look(), phrase_.integer);
    } else if (best > Look::title && goes_on) {
      found.digits += phrase_.digits;
    }
    if (best > Look::title) digits = found.digits.size();
  }
  return found;
}

bool Rows::is_row() const {
  const std::size_t count = phrase_.digits.size();
  if (phrase_.explained || (phrase_.has_fraction() && !may_have_point())) return false;
  if (row_ == 0) return !phrase_.captioned || count >= kSeveralDigits;  // only "3." has come so far
  if (since_ == Since::nothing) return phrase_.first == 0 && joins(phrase_.lead, layout);
  if (phrase_.captioned) return false;
  const bool full = count == widest_row_ || (count == row_ && !is_closed());
  // Words may follow the last row, but they also follow a count or a checksum.
  const bool checksum = lines.base == 16 && count >= 32 && has_any(phrase_.trail, "./*");
  if (phrase_.remarked) return is_due() && (full || !(checksum || (phrase_.counts() && line_.labels == 0)));
  // Marks that no row has set off a heading, such as "-- 2 --".
  const bool heading = has_any(phrase_.lead, "[(<#=*~-") && shape_of(phrase_.lead) != lead_;
  const bool in_place = full || is_due() || since_ == Since::line_end || line_.labels != 0;
  return count >= kManyDigits || (in_place && !heading);
}

// Whether a number that is no row shows by its shape that it is not part of the digits either.
bool Rows::is_note() const {
  const std::size_t count = phrase_.digits.size();
  if (phrase_.explained) return true;
  // Nothing before a point can be a place, but a bare row on its own may be part of the integer.
  if (digits == 0 && opening.pointed)
    return look() < Look::row || phrase_.captioned || phrase_.end < line_.size();
  const std::string lead = shape_of(phrase_.lead);
  const std::string caption = lead.substr(lead.starts_with(lead_) ? lead_.size() : 0);
  const bool at_row = since_ == Since::nothing || (digits != 0 && is_due() && phrase_.first == 0);
  const bool damaged =
      at_row && std::ranges::count_if(caption, is_letter) == 1 && !has_any(caption, ":=)\xff");
  const bool worded = phrase_.captioned && (has_word(caption) || (phrase_.first > 0 && !at_row)) && !damaged;
  if (phrase_.has_fraction() && (digits != 0 || phrase_.named)) return worded || !at_row;
  if (phrase_.has_fraction()) return count < 6 && look() < Look::row && !has_any(lead, "=:");  // a version

  // Its value may tell: "Digits: 1000", "From 51:", "Last digits: 2164201989".
  const u64 value = value_of(phrase_.digits).value_or(0);
  const bool quotes = count > 9 && last.digits.ends_with(phrase_.digits);
  if (worded && (phrase_.is_round() || (place() != 0 && value - place() <= 1) || quotes)) return true;
  const bool like_a_group = layout.group >= kSeveralDigits && line_.width(phrase_.first) == layout.group;
  if (like_a_group || (since_ == Since::nothing && !worded)) return false;

  // Or the words before it: "Page 2", "51 to 100", "A000796", or a stretch of prose.
  const bool in_note = note_line_ == line_.number;
  if (worded && (phrase_.named || (in_note && is_listed(lead, "to of - /")))) return count < kManyDigits;
  const bool in_prose = digits != 0 && since_ == Since::text && line_.number > last_line_ + kLongestHeading;
  if (in_prose || (worded && is_alpha(phrase_.lead.back()) && !at_row)) return count <= kLongestInProse;
  if (count >= kSeveralDigits) return false;

  // A short one needs less: "14 March 1998", "(c)", "-- 2 --", "Digits: 958".
  const bool alone = !phrase_.remarked && phrase_.end == line_.size();
  const bool hex_word = span<is_alpha>(phrase_.digits) == count && !at_row && !alone;
  const bool enclosed =
      lead != lead_ && shape_of(phrase_.trail) != shape_of(last.trail) && !has_any(lead, "\"'");
  const bool length = digits == 0 && is_listed(last_word(phrase_.lead), "digits decimals places n");
  const bool more_of_note = in_note && !(has_word(lead) && has_any(lead, ":="));
  return more_of_note || (worded && value - 1900 < 200) || hex_word ||
         (!phrase_.captioned && alone && enclosed) || length || (phrase_.counts() && (worded || !at_row));
}

void Rows::take() {
  const std::size_t first = phrase_.first, back = phrase_.end - 1, group = layout.group;
  if (line_.number == layout.idle_line) fail("counts on, as a label does, but has no digits beside it");
  if (last.exponent) fail("follows the exponent, which ends the number");
  if (phrase_.end == line_.size() && is_listed(word_at(phrase_.trail), "a b c e"))
    fail("ends in a hex digit, but is read as decimal: give --base 16, or remove the letter");
  if (lines.base == 16 && phrase_.remarked && has_any(lower_case(word_at(phrase_.trail)), "abcdef"))
    fail("ends in damage, which has hex digits in it");
  if (places() == 0 && phrase_.integer == 0) {
    const bool glued = !phrase_.lead.empty() && is_alpha(phrase_.lead.back());
    const bool cut_off =
        first > 0 && (is_alpha(phrase_.lead[0]) || !has_word(phrase_.lead)) && !has_any(phrase_.lead, "=");
    const bool marked = (phrase_.negative && !phrase_.pointed) || (phrase_.named && line_.labels == 0);
    const bool wide = back > first + 1 && line_.width(first + 1) == line_.width(first + 2) &&
                      line_.width(first) > line_.width(first + 1) + expected.integer_part.size();
    if (glued || cut_off || (marked && back > first) || wide) fail("starts with damage or with a label");
  }
  if (digits == 0 && phrase_.captioned) skip_text(line_.text.substr(0, phrase_.offset - line_.offset));
  if (phrase_.pointed && may_have_point()) {
    if (layout.first_place == 1) point = digits + phrase_.integer;
    if (!point && phrase_.integer != 0)
      fail("starts a number, so it cannot stand at place " + std::to_string(layout.first_place));
  }
  if (since_ != Since::nothing) {
    // A number at the edge of most rows that is unlike the groups may be a sum or a name.
    const bool odd = !line_.ours && phrase_.integer == 0 &&
                     (line_.width(first) == group) != (line_.width(back) == group) &&
                     (line_.width(back) == group || group >= 20 || line_.gap(back) != line_.gap(first + 1));
    if (odd && 3 * ++odd_rows_ > 2 * rows_ + 3)
      fail("has a column that neither counts nor has the width of the groups: remove that column");
    if (row_ != 0) widest_gap_ = std::max(widest_gap_, since_);
    lead_ = shape_of(phrase_.lead);
    row_ = 0;
  }
  digits += phrase_.digits.size();
  const u64 new_places = std::min<u64>(phrase_.digits.size(), places());
  if (row_ == 0 && new_places != 0) ++rows_;
  row_ += new_places;
  widest_row_ = std::max(widest_row_, row_);

  const auto [run_start, run_end] = line_.runs[phrase_.exponent ? back - 1 : back];
  stretch = (line_.offset + run_start == end ? stretch : 0) + run_end - run_start;
  end = line_.offset + run_end;
  last_line_ = line_.number;
  if (phrase_.remarked) skip_text(phrase_.trail);
  since_ = Since::nothing;
  last = std::move(phrase_);
}

void Rows::skip_text(std::string_view text) {
  since_ = Since::text;
  if (skipped.size() >= (digits == 0 ? 1 : 4)) return;
  const char* const what = digits == 0 ? ": the text before the digits, " : ": the note, ";
  std::string message = lines.location(line_.number) + what + quote(text);
  if (skipped.empty() || skipped.back() != message) skipped.push_back(std::move(message));
}

void Rows::fail(std::string_view cause) const {
  const auto text = line_.text.substr(phrase_.offset - line_.offset - std::min<u64>(phrase_.lead.size(), 20));
  throw InputError(lines.location(line_.number) + ": " + quote(text) + ' ' + std::string(cause));
}

}  // namespace pidigits::text
