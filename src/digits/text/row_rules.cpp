// The rules by which Rows tells whether the next token is digits. In each function they go from the surest to
// the least sure, and the first that applies decides.
#include "digits/text/rows.hpp"
#include "digits/text/scanner.hpp"

namespace pidigits::text {
namespace {

constexpr u64 kLongestHeading = 4;  // lines
constexpr u64 kWidestGroup = 20;    // digits; a wider run is a whole row

// Whether a gap is only what programs and tables put between groups.
bool is_glue(std::string_view shape) {
  const std::string_view glue = shape.size() == 1 ? ",;_'\"|\\{}" : ",;_'\"|\\{}+&*`~.\x01";
  return std::all_of(shape.begin(), shape.end(), [&](char c) { return is_tag(c) || has_any({&c, 1}, glue); });
}

}  // namespace

bool Rows::is_digits() {
  const Token& token = (*tokens_)[0];
  if (token.offset < layout_.opening) return skip_title();
  if (token.offset == layout_.opening || token.offset == layout_.fraction) return true;
  if (since_ == Since::nothing && is_usual_group()) return true;
  if (breaks_line(token.shape) || since_ == Since::label) return is_new_row();
  if (since_ == Since::nothing) return is_digits_in_row();
  return skip_if_explained(Phrase(*tokens_, 0, layout_.pattern));
}

// Nearly every token is a full group behind a gap that has been seen before, and needs no other rule.
bool Rows::is_usual_group() {
  const Token& token = (*tokens_)[0];
  const Pattern& pattern = layout_.pattern;
  if (token.digits.size() != pattern.group || !pattern.separators.contains(token.shape)) return false;
  const Token& next = (*tokens_)[1];
  if (!breaks_line(token.shape)) return pattern.group >= kSeveralDigits || !has_word(next.shape);
  return next.shape != "." && pattern.separators.contains(next.shape);
}

// Before a point nothing can be a place. Without one, a number just before the digits may be their start.
bool Rows::skip_title() {
  Tokens& tokens = *tokens_;
  const Phrase phrase(tokens, 0, layout_.pattern);
  std::size_t count = 1;
  while (count < phrase.size && tokens[count].offset < layout_.opening) ++count;
  if (count < phrase.size) return skip(count);
  const Token& next = tokens[count];
  // In "1415x9265" the digits start before the x, however few they are.
  const bool label = phrase.value <= 1U || states_the_place(phrase);
  const bool touches = next.gap.size() == 1 && !is_space(next.gap[0]) && next.offset == layout_.opening;
  if (touches && (!(label && phrase.value) || is_alpha(next.gap[0])) &&
      (!layout_.fraction || phrase.integer != 0)) {
    count_ = phrase.digits.size();
    if (phrase.integer != 0) point_ = phrase.integer;
    skip(count);
    stray();
  }
  if (phrase.integer != 0 && phrase.digits.size() > kLongestFloat)
    fail("is a second number: keep one in a file");
  const bool groups = next.offset == layout_.opening && phrase.size > 1 && !phrase.remarked && !phrase.value;
  const bool may_be_start = phrase.integer != 0 ? phrase.digits[0] == '3' && phrase.digits.size() > 4
                                                : phrase.digits.size() >= kManyDigits || groups;
  const bool explained = phrase.measures || phrase.is_named() || phrase.is_round() || repeats_digits(phrase);
  if (may_be_start && !explained && (!layout_.fraction || phrase.digits.size() > 128)) doubt();
  return skip(count);
}

bool Rows::is_digits_in_row() {
  Tokens& tokens = *tokens_;
  const Token& token = tokens[0];
  const Pattern& pattern = layout_.pattern;
  const std::size_t width = token.digits.size();
  const bool joins = pattern.joins(token);
  const bool full = width == pattern.group;
  const bool familiar = pattern.separators.contains(token.shape);
  if (token.shape.empty() || (token.shape == "." && run_.length == count_ && count_ >= kLongestPhrase))
    return true;

  if (!familiar && skip_suffix()) return false;

  const Phrase phrase(tokens, 0, pattern);
  // A number that gives the place is a label, unless it stands just as the next group would.
  const bool after_full_group =
      run_.length == pattern.group && run_.length <= kWidestGroup && (familiar || pattern.separators.empty());
  if (states_the_place(phrase) && (!joins || ((!full || !familiar) && place() >= 10))) {
    if (!joins || phrase.measures || (is_blank(token.shape) && !after_full_group) ||
        (token.shape == "\t" && !familiar)) {
      return skip(phrase.size, Since::label);
    }
    if (place() >= 100 && is_blank(token.shape)) doubt();
  }
  // A single odd character is damage, such as an l for a 1.
  const bool touches = token.gap.size() == 1 && token.shape.size() == 1 && !is_blank(token.shape);
  const bool one_letter =
      count_letters(token.shape) == 1 && token.shape.size() <= 2 && !has_any(token.shape, "=:");
  if (!joins && (one_letter || (touches && !is_glue(token.shape)))) stray();
  if (phrase.measures || phrase.is_float()) {
    const bool fits = familiar || (joins && !is_blank(token.shape));
    if (fits && (run_.length == pattern.group || !familiar)) doubt();
    return skip(phrase.size);
  }
  if (joins && phrase.remarked && span<is_alpha>(phrase.digits) == phrase.digits.size() &&
      is_alpha(phrase.trail[0])) {
    doubt();  // hex digits, or a word
  }
  // Words with blanks are a remark. Without them they may be markup, as in "14[b]15[/b]".
  if (!joins && has_word(token.shape)) {
    if (!has_any(token.gap, " \t:=")) doubt();
    return skip_if_explained(phrase);
  }
  // A gap that does not repeat may join groups, but "3.14159...,2024" has two fields.
  const bool next_field =
      token.shape.size() == 1 && run_.length > kWidestGroup && phrase.digits.size() < kManyDigits;
  if (!joins && (next_field || !is_glue(token.shape)) && !(full && width >= kSeveralDigits)) doubt();
  const bool odd = (run_.length == pattern.group) != full || (!joins && !full);
  if (odd && !familiar && !is_tag(token.shape[0]) && ++odd_groups_ > 2 &&
      (pattern.group > kWidestGroup || !joins || token.shape == "\t")) {
    fail("is in a column that neither counts nor has the width of the groups: remove that column");
  }
  return true;
}

// The exponent, type or precision that a language writes straight after a number.
bool Rows::skip_suffix() {
  const Token& token = (*tokens_)[0];
  const std::optional<u64> value = value_of(*tokens_, 0, 1);
  if (!point_ || !value || has_any(token.gap, " \t") || is_alnum(((*tokens_)[1].gap + ' ')[0])) return false;
  if (layout_.pattern.joins((*tokens_)[1])) return false;
  std::string_view mark = token.shape;
  const bool negative = mark.ends_with('-');
  if (negative || mark.ends_with('+')) mark.remove_suffix(1);
  if (is_listed(mark, " e d q b l *^ p ") && token.digits.size() <= 4) {
    if (mark == "p" && value != 0U) fail("is a binary exponent, which cannot be read");
    if (value > 1U && mark != "e" && mark.size() == token.shape.size()) return false;
    exponent_ = (negative ? -1 : 1) * static_cast<long>(*value);
  } else {
    const bool type = (mark == "f" || mark.starts_with('_')) && count_ >= kManyDigits &&
                      is_listed(token.digits, " 4 8 10 16 32 64 128 ");
    if (!type && mark != "`" && mark != "``") return false;
  }
  return !skip(Phrase(*tokens_, 0, layout_.pattern).size);
}

bool Rows::is_new_row() {
  Tokens& tokens = *tokens_;
  const Token& token = tokens[0];
  const Pattern& pattern = layout_.pattern;
  if (since_ == Since::nothing) trail_ = trail_of(token.shape);
  const bool familiar = since_ == Since::nothing && pattern.separators.contains(token.shape);
  const bool after_label = since_ == Since::label && !breaks_line(token.shape);
  const auto lines = static_cast<u64>(std::count(token.shape.begin(), token.shape.end(), '\n'));
  if (lines > 1 && !familiar) {
    const std::string_view between = std::string_view(token.shape).substr(0, token.shape.rfind('\n'));
    since_ = std::max(since_, has_word(between.substr(between.find('\n'))) ? Since::text : Since::blank_line);
  }
  if (since_ == Since::label) since_ = Since::nothing;
  lines_since_ += std::count(token.gap.begin(), token.gap.end(), '\n');

  if (const std::size_t label =
          lone_label(tokens, 0, pattern, place(), place() < layout_.first_place ? 0 : rows_)) {
    return skip(label, Since::label);
  }
  Phrase phrase(tokens, 0, pattern);
  phrase.captioned &= has_word(phrase.lead) && !familiar && phrase.lead != lead_;
  phrase.remarked &= phrase.trail != trail_;
  const std::size_t count = phrase.digits.size();
  const bool adjoins = !closed() && since_ <= widest_gap_;  // the next row is due in this very line
  const bool like_a_row = count == widest_row_ || count == row_ || count >= kLongestPhrase;
  if (phrase.measures) return skip(phrase.size);
  // A point makes it a timing, a second number or a damaged row.
  if (phrase.integer != 0 && phrase.size > 1) {
    if (count > kLongestFloat && phrase.integer == 1) fail("starts a second number: keep one in a file");
    if (!phrase.is_float() || (adjoins && !phrase.captioned && !phrase.remarked)) doubt();
    return skip(phrase.size);
  }
  if (states_the_place(phrase) && place() >= 10 && !like_a_row && has_any(phrase.trail, ":)]")) {
    return skip(phrase.size, Since::label);
  }
  if (phrase.captioned) {
    // Rows may each have a name of their own.
    const bool fits =
        like_a_row && count >= kManyDigits && !closed() && has_word(lead_) && !phrase.is_named();
    leads_vary_ |= fits && rows_ > 1;
    if (fits && !repeats_digits(phrase)) return true;
    const bool one_letter =
        count_letters(phrase.lead.substr(phrase.lead.starts_with(lead_) ? lead_.size() : 0)) == 1;
    if (adjoins && one_letter && (is_alpha(token.gap.back()) || is_alpha(phrase.lead.back()))) stray();
    return skip_if_explained(phrase);
  }
  if (phrase.remarked) {
    // Words may follow the last row, but they also follow a checksum and a count.
    const bool checksum = layout_.base == 16 && phrase.may_be_checksum();
    if (checksum && closed() && count != pattern.group) return skip(1);
    const bool vague = (count < kSeveralDigits || phrase.is_round()) && phrase.may_count_something();
    if (checksum || (adjoins && vague && !has_label(phrase.lead) && !has_word(phrase.lead))) doubt();
    if (!adjoins && count < 3 * kManyDigits && !like_a_row) return skip_if_explained(phrase);
  }
  return count >= kManyDigits || after_label || is_short_row(phrase, adjoins);
}

// A few digits on a line of their own are a row, or else a label, a page number or a timing.
bool Rows::is_short_row(const Phrase& phrase, bool adjoins) {
  const Pattern& pattern = layout_.pattern;
  const std::size_t count = phrase.digits.size();
  const bool usual_lead = phrase.lead == lead_ || pattern.leads.contains(phrase.lead);
  // Marks that no row has set off a heading, such as "[1000]" or "-- 2 --".
  if (!usual_lead && has_any(phrase.lead, "[(<#=*~-/%")) {
    if (states_the_place(phrase) || (count < kSeveralDigits && (!phrase.trail.empty() || closed())))
      return skip(phrase.size);
    if (!has_label(phrase.lead) && count != widest_row_) doubt();
  }
  const bool labelled = usual_lead && (has_label(phrase.lead) || has_label(phrase.trail));
  if (count == widest_row_ || (count == row_ && !closed()) || widest_row_ == 0 ||
      (labelled && since_ != Since::text))
    return true;
  if (phrase.trail == ":" && breaks_line((*tokens_)[phrase.size].shape) &&
      !pattern.trails.contains(phrase.trail) && phrase.trail != trail_)
    return skip_if_explained(phrase);
  if (states_the_place(phrase) && place() >= 100 && phrase.digits[0] != '0') {
    if (since_ == Since::nothing) doubt();
    return skip(phrase.size);
  }
  if (adjoins || since_ == Since::nothing || (usual_lead && has_word(phrase.lead))) return true;
  if (since_ == Since::blank_line && !closed() && widest_row_ < kManyDigits) return true;
  if (since_ == Since::text &&
      (ended_short() || lines_since_ > kLongestHeading || (closed() && count < kSeveralDigits)))
    return skip(phrase.size);
  doubt();
}

// A number among words. The nearer it stands to the digits, and the more it looks like them, the fewer digits
// it takes to cast doubt.
bool Rows::skip_if_explained(const Phrase& phrase) {
  const std::size_t count = phrase.digits.size();
  if (phrase.integer != 0 && count > kLongestFloat) fail("starts a second number: keep one in a file");
  if (phrase.measures || phrase.is_float() || phrase.is_round() || states_the_place(phrase) ||
      phrase.is_named() || (count >= kManyDigits && repeats_digits(phrase))) {
    return skip(phrase.size);
  }
  const Token& token = (*tokens_)[0];
  const bool same_line = lines_since_ == 0;
  const bool next_line = breaks_line(token.shape) && since_ != Since::text;
  const bool due = !closed() && (next_line || since_ <= widest_gap_);
  const std::string_view trail = since_ == Since::nothing ? trail_of(token.shape) : trail_;
  // The next string of a program, after "3.14159" +, has the same quotes.
  const bool same_quotes = !trail.empty() && has_any(trail.substr(0, 1), "\"'") &&
                           phrase.trail.starts_with(trail[0]) && !has_any(phrase.lead, ":") &&
                           (same_line || (next_line && (due || phrase.lead.starts_with(lead_.substr(0, 2)))));
  const bool set_off =
      next_line && !phrase.captioned && phrase.remarked && !has_word(phrase.trail.substr(0, 1));
  std::size_t doubtful = ended_short() || lines_since_ > kLongestHeading ? kLongestFloat : kManyDigits;
  const bool like_a_group = token.digits.size() == layout_.pattern.group && due;
  if (same_line || like_a_group || (next_line && !phrase.captioned) || (due && has_word(lead_) && rows_ > 1))
    doubtful = kSeveralDigits;
  const bool last_group = same_line && since_ == Since::nothing && run_.length == layout_.pattern.group &&
                          run_.length <= kWidestGroup && !has_word(phrase.trail) &&
                          !has_any(phrase.lead, ":(");
  if (same_quotes || set_off || last_group || (due && next_line && leads_vary_)) doubtful = 1;
  if (count >= doubtful) doubt();
  return skip(phrase.size);
}

}  // namespace pidigits::text
