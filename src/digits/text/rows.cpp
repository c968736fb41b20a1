#include "digits/text/rows.hpp"

#include <fmt/format.h>

#include "platform/error.hpp"

namespace pidigits::text {
namespace {

constexpr u64 kLongestHeading = 4;     // lines; more are prose
constexpr u64 kLongestInProse = 7;     // digits
constexpr u64 kLongestText = 1 << 24;  // bytes without a digit

std::string quote(std::string_view text) {
  std::string shown(text.substr(span<is_space>(text), 40));
  for (char& c : shown) c = is_space(c) ? ' ' : c < ' ' || c > '~' ? '?' : c;
  return '"' + shown.substr(0, shown.find_last_not_of(' ') + 1) + '"';
}

}  // namespace

std::string_view Rows::next() {
  while (at_ < line_.size() || next_line()) {
    Phrase phrase(line_, at_, layout.pattern);
    at_ = phrase.end;
    // What stood around the last row is no caption and no remark.
    if (phrase.first == 0 && shape_of(phrase.lead) == lead_) phrase.captioned = false;
    if (shape_of(phrase.trail) == trail_) phrase.remarked = false;
    if (digits == 0 ? phrase.offset == layout.opening.offset : is_row(phrase)) {
      take(phrase);
      return taken_;
    }
    if (phrase.integer != 0 && phrase.digits.size() > kLongestFloat) fail(phrase, "starts a second number");
    if (digits == 0 && !is_title(phrase))
      fail(phrase, "could be a title or the first digits: remove it, or join it to the digits");
    if (digits != 0 && !is_note(phrase)) {
      if (since_ == Since::nothing)
        fail(phrase, fmt::format("stands among the digits, at place {}", place() + 1));
      fail(phrase, "could be more digits or a note: remove it, or write it as the other digits are");
    }
    note_line_ = line_.number;
    skip_text(line_.text);
  }
  if (const u64 line = layout.labels.doubtful_line())
    throw InputError(at_line(line) + ": a number could be digits or a label: remove it");
  return {};
}

// Goes on to the next line that has a number.
bool Rows::next_line() {
  while (line_.read(screen_, layout.base)) {
    if (line_.offset > end + kLongestText)
      throw InputError(at_line(line_.number) +
                       ": the text has gone on for 16 MiB without the number's digits");
    at_ = 0;
    if (!line_.continued) since_ = std::max(since_, Since::line_end);
    layout.labels.erase_columns(line_, layout.pattern, layout.first_place);
    const bool title = line_.size() > 1 && line_.offset + line_.end <= layout.opening.offset;
    if (!title) layout.labels.erase_lone(line_, layout.pattern, place(), rows_);
    if (line_.size() != 0) return true;
    since_ = std::max(since_, Since::blank_line);
    under_name_ = is_closed() && ends_in_name(line_.text);
    if (has_word(line_.text)) skip_text(line_.text);
  }
  return false;
}

bool Rows::is_row(const Phrase& phrase) const {
  const std::size_t count = phrase.digits.size();
  if (phrase.explained || (phrase.has_fraction() && !may_have_point(phrase))) return false;
  if (row_ == 0) return !phrase.captioned || count >= kSeveralDigits;  // only "3." has come so far
  if (since_ == Since::nothing) return phrase.first == 0 && layout.pattern.joins(phrase.lead);
  const bool full = count == widest_row_ || (count == row_ && !is_closed());
  if (phrase.captioned) return full && count >= kManyDigits && has_word(lead_);  // each row has its own name
  // Words may follow the last row, but they also follow a count or a checksum.
  const bool checksum = layout.base == 16 && count >= 32 && has_any(phrase.trail, "./*");
  if (phrase.remarked && !full && (checksum || (phrase.counts() && line_.labels == 0))) return false;
  if (phrase.remarked) return is_due() || count >= 3 * kManyDigits;
  // Marks that no row has set off a heading, such as "-- 2 --".
  const bool heading = has_any(phrase.lead, "[(<#=*~-") && shape_of(phrase.lead) != lead_;
  const bool in_place = full || is_due() || since_ == Since::line_end || line_.labels != 0;
  return count >= kManyDigits || (in_place && !heading);
}

// Before a point nothing can be a place. Where the digits have none, a number before them may be their start.
bool Rows::is_title(const Phrase& phrase) const {
  const std::size_t count = phrase.digits.size();
  const bool like_a_row = !phrase.captioned && !phrase.remarked && !phrase.pointed && !phrase.is_round() &&
                          count >= std::min(kManyDigits, layout.opening.digits.size() + 2);
  if (layout.opening.pointed) return count <= kLongestChecksum && !like_a_row;
  if (!phrase.has_fraction()) return is_note(phrase);
  const std::string_view places = std::string_view(phrase.digits).substr(phrase.integer);
  if (phrase.explained || ends_in_name(phrase.lead) || layout.opening.is_quoted_by(places)) return true;
  const bool stands_as_a_value = !phrase.remarked && (!phrase.captioned || has_any(phrase.lead, "=:"));
  return places.size() < kSeveralDigits && !stands_as_a_value;
}

// Whether a number that is no row shows by its shape that it is not part of the digits either.
bool Rows::is_note(const Phrase& phrase) const {
  const std::size_t count = phrase.digits.size();
  const std::string lead = shape_of(phrase.lead);
  const std::string caption = lead.substr(lead.starts_with(lead_) ? lead_.size() : 0);
  const bool at_row = since_ == Since::nothing || (digits != 0 && is_due() && phrase.first == 0);
  const bool damaged =
      at_row && std::ranges::count_if(caption, is_letter) == 1 && !has_any(caption, ":=)\xff");
  const bool worded = phrase.captioned && (has_word(caption) || (phrase.first > 0 && !at_row)) && !damaged;
  if (phrase.has_fraction()) return phrase.explained || worded || !at_row;

  // Its value may tell: "Digits: 1000", "From 51:", "Last digits: 2164201989".
  const bool gives_place = place() != 0 && value_of(phrase.digits).value_or(0) - place() <= 1;
  const bool quotes =
      count > 9 && (taken_.ends_with(phrase.digits) || layout.opening.is_quoted_by(phrase.digits));
  if ((worded || phrase.explained) && (phrase.is_round() || gives_place || quotes)) return true;
  const bool like_a_group =
      layout.pattern.group >= kSeveralDigits && line_.width(phrase.first) == layout.pattern.group;
  if (phrase.explained) return !(like_a_group && phrase.remarked);
  if (like_a_group || count >= kManyDigits || (since_ == Since::nothing && !worded)) return false;

  // Or the words before it: "Page 2", "51 to 100", "A000796", or a stretch of prose.
  const bool in_note = note_line_ == line_.number;
  if (worded && (ends_in_name(phrase.lead) || (in_note && is_listed(lead, "to of - /")))) return true;
  if (worded && is_alpha(phrase.lead.back()) && !at_row) return count <= kLongestInProse;
  if (digits != 0 && since_ == Since::text && line_.number > last_line_ + kLongestHeading)
    return count <= kLongestInProse;
  if (count >= kSeveralDigits) return false;

  // A short one needs less: "14 March 1998", "(c)", "-- 2 --", "Digits: 958".
  const bool year = worded && value_of(phrase.digits).value_or(0) - 1900 < 200;
  const bool last = at_ == line_.size();
  const bool hex_word = span<is_alpha>(phrase.digits) == count && !at_row && (phrase.remarked || !last);
  const bool enclosed = lead != lead_ && shape_of(phrase.trail) != trail_ && !has_any(lead, "\"'");
  const bool heading = !phrase.captioned && !phrase.remarked && last && (enclosed || under_name_);
  const bool length = digits == 0 && is_listed(last_word(phrase.lead), "digits decimals places n");
  const bool more_of_note = in_note && !(has_word(lead) && has_any(lead, ":="));
  return more_of_note || year || hex_word || heading || length || (phrase.counts() && (worded || !at_row));
}

// Refuses a row that has a number at its edge which is unlike the groups, as a sum or a name would be.
void Rows::start_row(const Phrase& phrase) {
  const std::size_t first = phrase.first;
  const std::size_t last = phrase.end - 1;
  const std::size_t group = layout.pattern.group;
  if (digits == 0 && !phrase.pointed) {
    const bool glued =
        !phrase.lead.empty() && (is_alpha(phrase.lead.back()) || (layout.opening.negative && last > first));
    const bool wide = last > first + 1 && line_.width(first + 1) == line_.width(first + 2) &&
                      line_.width(first) > line_.width(first + 1) + layout.start.integer_part.size();
    if (glued || wide)
      fail(phrase, "could start with digits or with a label: remove the label, or add the point");
  }
  const bool odd = !line_.ours && phrase.integer == 0 &&
                   (line_.width(first) == group) != (line_.width(last) == group) &&
                   (line_.width(last) == group || group >= 20 || line_.gap(last) != line_.gap(first + 1));
  if (odd && 3 * ++odd_rows_ > 2 * rows_ + 3)
    fail(phrase, "has a column that neither counts nor has the width of the groups: remove that column");
  if (row_ != 0) widest_gap_ = std::max(widest_gap_, since_);
  lead_ = shape_of(phrase.lead);
  row_ = 0;
}

void Rows::take(Phrase& phrase) {
  if (exponent) fail(phrase, "follows the exponent, which ends the number");
  if (const std::string_view word = word_at(phrase.trail);
      at_ == line_.size() && is_hex_word(word) && !is_listed(word, "d f"))
    fail(phrase, "ends in a hex digit, but is read as decimal: give --base 16, or remove the letter");
  for (std::size_t i = phrase.first; layout.base == 16 && i < phrase.end; ++i) {
    if (line_.gap(i + 1).starts_with('+') && to_lower(line_.digits(i).back()) == 'e')
      fail(phrase, "has an exponent, but is read as hex: write the number out");
  }
  if (digits == 0 && phrase.captioned) skip_text(line_.text.substr(0, phrase.offset - line_.offset));
  if (phrase.pointed && may_have_point(phrase)) {
    if (layout.first_place == 1) {
      point = digits + phrase.integer;
    } else if (phrase.has_fraction() || (phrase.integer != 0 && phrase.digits == layout.start.integer_part)) {
      fail(phrase, fmt::format("starts a number, so it cannot stand at place {}", layout.first_place));
    }
  }
  if (since_ != Since::nothing) start_row(phrase);
  taken_ = std::move(phrase.digits);
  digits += taken_.size();
  const u64 new_places = std::min<u64>(taken_.size(), places());
  if (row_ == 0 && new_places != 0) ++rows_;
  row_ += new_places;
  widest_row_ = std::max(widest_row_, row_);

  const auto [run_start, run_end] = line_.runs[phrase.end - (phrase.exponent ? 2 : 1)];
  stretch = screen_.is_utf16() ? 0 : (line_.offset + run_start == end ? stretch : 0) + run_end - run_start;
  end = line_.offset + run_end;
  exponent = phrase.exponent;
  last_line_ = line_.number;
  trail_ = shape_of(phrase.trail);
  if (phrase.remarked) skip_text(phrase.trail);
  since_ = Since::nothing;
  under_name_ = false;
}

void Rows::skip_text(std::string_view text) {
  since_ = Since::text;
  if (skipped.size() >= (digits == 0 ? 1 : 4)) return;
  const char* const what = digits == 0 ? "the text before the digits" : "the note";
  std::string message = fmt::format("{}: {}, {}", at_line(line_.number), what, quote(text));
  if (skipped.empty() || skipped.back() != message) skipped.push_back(std::move(message));
}

void Rows::fail(const Phrase& phrase, std::string_view cause) const {
  const auto text = line_.text.substr(phrase.offset - line_.offset - std::min<u64>(phrase.lead.size(), 20));
  throw InputError(fmt::format("{}: {} {}", at_line(line_.number), quote(text), cause));
}

}  // namespace pidigits::text
