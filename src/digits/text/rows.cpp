#include "digits/text/rows.hpp"

#include <fmt/format.h>

#include "platform/error.hpp"

namespace pidigits::text {
namespace {

constexpr u64 kLongestHeading = 4;  // lines
constexpr u64 kRunUp = 512;  // digits that are read after a seek, so that they are not taken for a note

std::string quote(std::string_view text) {
  std::string shown(text.substr(span<is_space>(text), 40));
  for (char& c : shown) c = is_space(c) ? ' ' : c < ' ' || c > '~' ? '?' : c;
  return '"' + shown.substr(0, shown.find_last_not_of(' ') + 1) + '"';
}

// Whether a row of full groups has another number at one edge, as a sum or an unknown label would stand.
bool has_odd_edge(const Line& line, const Phrase& row, std::size_t group) {
  const std::size_t last = row.end - 1;
  if (row.integer != 0 || (line.width(row.first) == group) == (line.width(last) == group)) return false;
  return line.width(last) == group || group >= 20 || line.gap(last) != line.gap(row.first + 1);
}

}  // namespace

std::string_view Rows::next() {
  while (at_ < line_.size() || next_line()) {
    Phrase phrase(line_, at_, layout_.pattern);
    at_ = phrase.end;
    // What stood around the last row is no caption and no remark.
    if (phrase.first == 0 && phrase.captioned) phrase.captioned = shape_of(phrase.lead) != lead_;
    phrase.remarked = phrase.remarked && shape_of(phrase.trail) != trail_;
    if (found_.digits == 0 ? phrase.offset != layout_.opening.offset : !is_row(phrase)) {
      if (phrase.digits.size() > kLongestFloat && phrase.integer != 0) fail(phrase, "starts a second number");
      if (!phrase.explained) found_.digits == 0 ? require_title(phrase) : require_note(phrase);
      skip_text(line_.text);
      continue;
    }
    take(phrase);
    const u64 integers = known_.integers - std::min(known_.integers, found_.digits - digits_.size());
    found_.integer_part.append(digits_, 0, integers);
    if (integers < digits_.size()) return std::string_view(digits_).substr(integers);
  }
  if (layout_.labels.lone != 1 || layout_.labels.bare_line == 0) return {};
  throw InputError(at_line(layout_.labels.bare_line) + ": a number could be digits or a label: remove it");
}

u64 Rows::skip(u64 count) {
  const u64 from = std::max(found_.digits, known_.integers);
  const u64 to = std::min(from + count, known_.digits);
  if (known_.plain_end == 0 || to < from + 4 * kRunUp) return 0;
  found_.digits = row_ = to - kRunUp;
  screen_ = Screen(*input_, known_.plain_end - (known_.digits - found_.digits), known_.line);
  line_ = {.cut = true};
  since_ = Since::nothing;
  return found_.digits - from;
}

// Goes on to the next line that has a number.
bool Rows::next_line() {
  while (line_.read(screen_, layout_.base)) {
    at_ = 0;
    if (!line_.continued) since_ = std::max(since_, Since::line_end);
    layout_.labels.erase_columns(line_, layout_.pattern, layout_.first_place);
    const bool title = line_.size() > 1 && line_.offset + line_.end <= layout_.opening.offset;
    if (!title) layout_.labels.erase_lone(line_, layout_.pattern, place(), rows_);
    if (line_.size() != 0) return true;
    since_ = std::max(since_, Since::blank_line);
    if (has_word(line_.text)) skip_text(line_.text);
  }
  return false;
}

bool Rows::is_row(const Phrase& phrase) const {
  const std::size_t count = phrase.digits.size();
  const bool unbroken = phrase.offset == layout_.opening.offset + found_.digits;  // a long integer part
  if (phrase.explained || (phrase.has_fraction() && !unbroken)) return false;
  if (row_ == 0) return !phrase.captioned || count >= kSeveralDigits;  // only "3." has come so far
  if (since_ == Since::nothing) return phrase.first == 0 && layout_.pattern.joins(phrase.lead);
  const bool full = count == widest_row_ || (count == row_ && !is_closed());
  if (phrase.captioned) return full && count >= kManyDigits && has_word(lead_);  // each row has its own name
  // Words may follow the last row, but they also follow a count or a checksum.
  const bool checksum = layout_.base == 16 && count >= 32 && has_any(phrase.trail, "./*");
  if (phrase.remarked && !full && (checksum || (phrase.counts && line_.labels == 0))) return false;
  if (phrase.remarked) return is_due() || count >= 3 * kManyDigits;
  // Marks that no row has set off a heading, such as "-- 2 --".
  const bool heading = has_any(phrase.lead, "[(<#=*~-") && shape_of(phrase.lead) != lead_;
  const bool in_place = full || is_due() || since_ == Since::line_end || line_.labels != 0;
  return count >= kManyDigits || (in_place && !heading);
}

// Before a point nothing can be a place. Without one, a number before the digits may be their start.
void Rows::require_title(const Phrase& phrase) const {
  const Opening& opening = layout_.opening;
  const std::string places = phrase.digits.substr(phrase.integer);
  if (opening.integer != 0 && places.size() <= kLongestChecksum) return;
  if (opening.digits.find(places.substr(0, places.size() - 1)) <= 1) return;  // a sample, perhaps rounded
  const bool long_enough = places.size() >= (phrase.integer != 0 ? kSeveralDigits : kManyDigits);
  if (phrase.integer != 0 ? long_enough && phrase.digits.starts_with(layout_.integer_part)
                          : long_enough || phrase.is_bare())
    fail(phrase, "could be a title or the first digits: remove it, or join it to the digits");
}

// The more a number looks like a row, and the nearer it is to one, the fewer digits it takes to cast doubt.
void Rows::require_note(const Phrase& phrase) const {
  const std::size_t count = phrase.digits.size();
  const std::string lead = shape_of(phrase.lead);
  const bool near = since_ == Since::nothing || (is_due() && phrase.first == 0);
  const std::string own = lead.substr(lead.starts_with(lead_) ? lead_.size() : 0);
  const bool damage = near && std::ranges::count_if(own, is_alpha) == 1 && !has_any(own, ":=)");
  const bool worded = phrase.captioned && (has_word(own) || (phrase.first > 0 && !near)) && !damage;
  if (phrase.has_fraction() && (worded || !near)) return;
  const bool sample = digits_.ends_with(phrase.digits) || layout_.opening.digits.find(phrase.digits) <= 1;
  if (worded && (phrase.is_round() || value_of(phrase.digits) == place() || (sample && count > 9))) return;
  if (since_ == Since::nothing && !worded)
    fail(phrase, fmt::format("stands among the digits, at place {}", place() + 1));
  const bool ended = since_ == Since::text && (is_closed() || line_.number > found_.line + kLongestHeading);
  const bool next_string = trail_.starts_with('"') && phrase.trail.starts_with('"') && !has_any(lead, ":");
  const bool enclosed = phrase.is_bare() && lead != lead_ && shape_of(phrase.trail) != trail_;
  const bool like_a_row = next_string || (!enclosed && (phrase.is_bare() ? !ended : near && !worded));
  if (count >= (like_a_row ? 1 : ended ? kLongestFloat : near ? kSeveralDigits : kManyDigits))
    fail(phrase, "could be more digits or a note: remove it, or write it as the other digits are");
}

void Rows::take(Phrase& phrase) {
  if (found_.exponent) fail(phrase, "follows the exponent, which ends the number");
  if (found_.digits == 0 && phrase.captioned) skip_text(line_.text.substr(0, phrase.offset - line_.offset));
  const bool pointed = phrase.integer != 0 && phrase.offset == layout_.opening.offset + found_.digits;
  if (found_.digits == 0 && phrase.lead != ".") found_.integers = layout_.unpointed_integer;
  if (pointed && layout_.first_place == 1) found_.integers = found_.digits + phrase.integer;
  if (pointed && layout_.first_place > 1 && (phrase.has_fraction() || phrase.digits == layout_.integer_part))
    fail(phrase, fmt::format("starts a number, so it cannot stand at place {}", layout_.first_place));
  if (since_ != Since::nothing) {
    if (row_ != 0) widest_gap_ = std::max(widest_gap_, since_);
    if (has_odd_edge(line_, phrase, layout_.pattern.group) && 3 * ++odd_rows_ > 2 * rows_ + 3)
      fail(phrase, "has a column that neither counts nor has the width of the groups: remove that column");
    lead_ = shape_of(phrase.lead);
    row_ = 0;
  }
  digits_ = std::move(phrase.digits);
  found_.digits += digits_.size();
  const u64 places = std::min<u64>(digits_.size(), found_.digits - found_.integers);
  rows_ += row_ == 0 && places != 0 ? 1 : 0;
  row_ += places;
  widest_row_ = std::max(widest_row_, row_);
  found_.line = line_.number;
  const u64 end = line_.offset + line_.runs[phrase.end - (phrase.exponent ? 2 : 1)].second;
  const u64 gaps = end - layout_.opening.offset - found_.digits;  // bytes; a point is one
  const bool plain = gaps <= (layout_.opening.integer != 0 && phrase.exponent.value_or(0) >= 0 ? 1 : 0);
  found_.plain_end = plain && screen_.can_seek() ? end : 0;
  found_.exponent = phrase.exponent;
  trail_ = shape_of(phrase.trail);
  if (phrase.remarked) skip_text(phrase.trail);
  since_ = Since::nothing;
}

void Rows::skip_text(std::string_view text) {
  since_ = Since::text;
  if (found_.skipped.size() >= (found_.digits == 0 ? 1 : 4)) return;
  const char* const what = found_.digits == 0 ? "the text before the digits" : "the note";
  found_.skipped.push_back(fmt::format("{}: {}, {}", at_line(line_.number), what, quote(text)));
}

void Rows::fail(const Phrase& phrase, std::string_view cause) const {
  const auto text = line_.text.substr(phrase.offset - line_.offset - std::min<u64>(phrase.lead.size(), 20));
  throw InputError(fmt::format("{}: {} {}", at_line(line_.number), quote(text), cause));
}

}  // namespace pidigits::text
