#include "digits/text/phrase.hpp"

#include <map>

#include "digits/text/labels.hpp"
#include "digits/text/scanner.hpp"

namespace pidigits::text {
namespace {

// These words only ever settle a doubt. Without them a file is refused, and not misread.
constexpr std::string_view kUnits =
    " s sec secs second seconds ms us ns min minutes hours digit digits decimal decimals places dp hex terms "
    "iterations threads bytes bits kb mb gb million billion pt px em mm cm th january february march april "
    "may june july august september october november december ";
constexpr std::string_view kEndings[] = {"end",    "etc", "andso", "done", "trunc",
                                         "contin", "fin", "eof",   "stop"};
constexpr std::string_view kNames[] = {"crc", "sum", "hash", "time", "seed", "isbn", "elapsed"};

bool starts_with_unit(std::string_view gap) {
  if (!gap.empty() && is_space(gap[0]) && gap[0] != '\n') gap.remove_prefix(1);
  std::string word(gap.substr(0, span<is_alpha>(gap)));
  std::transform(word.begin(), word.end(), word.begin(), to_lower);
  return is_listed(word, kUnits);
}

template <std::size_t n>
bool mentions(std::string_view shape, const std::string_view (&words)[n]) {
  return std::any_of(words, words + n,
                     [&](std::string_view word) { return shape.find(word) != std::string_view::npos; });
}

}  // namespace

void Pattern::learn(Tokens& tokens, std::size_t sample) {
  std::map<std::size_t, std::size_t> digits_by_width;
  for (std::size_t i = 0; i < sample; ++i)
    digits_by_width[tokens[i].digits.size()] += tokens[i].digits.size();
  std::size_t most = 0;
  for (const auto& [width, digits] : digits_by_width) {
    // One long number is less of a pattern than many short ones.
    if (const std::size_t weight = digits == width ? digits / 4 + 1 : digits; weight >= most) {
      most = weight;
      group = width;
    }
  }

  // A gap has shown that it is a separator once enough digits of full groups have stood beside it.
  std::map<std::pair<Shapes*, std::string_view>, std::size_t> seen;
  const auto see = [&](Shapes& shapes, std::string_view shape, bool full, std::size_t needed) {
    if ((seen[{&shapes, shape}] += full ? group : 0) >= needed) shapes.emplace(shape);
  };
  const std::size_t twice = std::max<std::size_t>(2 * group, 8);
  std::map<std::string_view, std::size_t> rows_by_lead;
  std::size_t rows = 0;
  for (std::size_t i = 0, streak = 0; i < sample; ++i) {
    const std::string_view before = tokens[i].shape;
    const std::string_view after = tokens[i + 1].shape;
    const bool full = tokens[i].digits.size() == group;
    see(separators, after, full && tokens[i + 1].digits.size() == group,
        has_word(after) || after == "." ? twice : kSeveralDigits);
    // Groups of uneven width are a pattern too, where one gap parts many of them.
    streak = before == after ? streak + 1 : 0;
    if (streak >= 6) separators.emplace(after);
    if (breaks_line(after)) see(trails, trail_of(after), full, twice);
    if (!breaks_line(before)) continue;
    see(leads, lead_of(before), full, has_label(lead_of(before)) ? 2 * group : twice);
    ++rows_by_lead[lead_of(before)];
    ++rows;
  }
  for (const auto& [lead, count] : rows_by_lead) {
    if (count >= 6 && 4 * count >= 3 * rows) leads.emplace(lead);
  }
}

bool Pattern::joins(const Token& token) const {
  const bool lone_mark = token.gap.size() == 1 && token.gap[0] == kForeign;
  return !breaks_line(token.shape) &&
         (is_invisible(token.shape) || lone_mark || separators.contains(token.shape));
}

std::size_t lone_label(Tokens& tokens, std::size_t at, const Pattern& pattern, u64 place, u64 rows) {
  const std::size_t width = tokens[at].digits.size();
  const Token& next = tokens[at + 1];
  if (!breaks_line(tokens[at].shape) || breaks_line(next.shape)) return 0;
  const std::optional<u64> value = value_of(tokens, at, 1);
  if (!value || (*value - place > 1 && *value != rows + 1)) return 0;
  const Token& third = tokens[at + 2];
  if (is_listed(next.shape, " - .. to , ") && value_of(tokens, at + 1, 1) > value &&
      next.digits.size() < kManyDigits && !breaks_line(third.shape) &&
      (third.shape != next.shape || third.digits.size() >= kManyDigits) &&
      (next.shape != "," || third.shape == ",")) {
    return 2;
  }
  const bool familiar = pattern.separators.contains(next.shape);
  const bool short_for_a_group = width < next.digits.size() && has_any(next.gap, " \t,;|");
  if (has_any(next.shape, ":)]") || (next.shape == "\t" && width != pattern.group))
    return !familiar || (rows == 0 && short_for_a_group) ? 1 : 0;
  if (!familiar && has_any(next.gap, " \t") && !has_word(next.shape) && !breaks_line(third.shape) &&
      pattern.separators.contains(third.shape))
    return 1;
  return short_for_a_group && next.shape != "." && next.digits.size() >= kSeveralDigits - 1 &&
                 (rows == 0 || !familiar)
             ? 1
             : 0;
}

bool point_follows(const Token& first, const Token& second, const Pattern& pattern) {
  std::string marks = second.shape;
  std::erase_if(marks, [](char c) { return is_tag(c) || c == '{' || c == '}' || c == kLabel; });
  if (marks.starts_with("\n.") && first.digits.size() == 1) marks.erase(0, 1);
  const bool repeats = first.digits.size() == pattern.group && pattern.separators.contains(second.shape);
  const bool in_list =
      second.gap.ends_with(' ') || (second.digits.size() == 1 && (repeats || first.digits != "3"));
  if (marks == ",") return first.digits.size() == 1 && !in_list;
  return marks.starts_with('.') && !marks.starts_with("..") && !repeats;
}

Phrase::Phrase(Tokens& tokens, std::size_t at, const Pattern& pattern)
    : digits(tokens[at].digits.substr(0, kLongestPhrase)), lead(lead_of(tokens[at].shape)) {
  const Token& second = tokens[at + 1];
  if (point_follows(tokens[at], second, pattern) &&
      (digits.size() < kManyDigits || !breaks_line(second.shape))) {
    integer = digits.size();
  }
  for (; digits.size() < kLongestPhrase; ++size) {
    const Token& next = tokens[at + size];
    const bool fraction = size == 1 && integer != 0 && !breaks_line(next.shape) && !has_word(next.shape);
    if (!fraction && !pattern.joins(next) && !(next.shape == "," && value_of(tokens, at, size + 1))) break;
    digits.append(next.digits, 0, kLongestPhrase);
  }
  const Token& next = tokens[at + size];
  if (digits.size() < kLongestPhrase || breaks_line(next.shape)) trail = trail_of(next.shape);
  if (digits.size() < 19) value = value_of(tokens, at, size);
  captioned =
      (has_word(lead) || (!lead.empty() && !breaks_line(tokens[at].shape))) && !pattern.leads.contains(lead);
  remarked = has_word(trail) && !pattern.trails.contains(trail);
  const bool date = tokens[at].digits.size() <= 4 && second.digits.size() <= 2 && second.gap.size() == 1 &&
                    has_any(second.gap, "-/:.") && tokens[at + 2].gap == second.gap && !pattern.joins(second);
  const bool short_enough = digits.size() < kManyDigits || is_float() || is_round();
  measures = date || (remarked && short_enough && starts_with_unit(next.gap));
}

bool Phrase::is_float() const { return integer != 0 && size == 2 && digits.size() <= kLongestFloat; }

bool Phrase::is_round() const {
  return value && digits[0] != '0' && digits.size() >= 3 && digits.find_last_not_of('0') < 2 &&
         digits.ends_with("00");
}

bool Phrase::is_named() const { return captioned && mentions(lead, kNames); }

bool Phrase::may_be_checksum() const {
  return size == 1 && remarked && is_checksum_length(digits.size()) &&
         (is_alpha(trail[0]) || has_any(trail.substr(0, 1), "*./"));
}

bool Phrase::may_count_something() const {
  return trail.size() > 1 && has_word(trail.substr(0, 1)) && has_word(trail.substr(1, 1)) &&
         !mentions(trail, kEndings);
}

}  // namespace pidigits::text
