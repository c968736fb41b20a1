#include "digits/text/phrase.hpp"

#include <map>

namespace pidigits::text {
namespace {

// These words only settle doubts. Without them a file is refused, and not misread.
constexpr std::string_view kUnits = "s sec secs seconds ms min minutes digits decimals places terms bytes";
constexpr std::string_view kChecksums = "sha sha1 sha256 sha512 md5 crc crc32 checksum hash time seed";
constexpr std::string_view kNames =
    "page part chapter section table block row line version v oeis copyright date year count total length "
    "size "
    "precision terms iterations steps threads cores cpu gpu memory bits bytes seconds time elapsed took real "
    "user sys "
    "january february march april may june july august september october november december "
    "jan feb mar apr jun jul aug sep oct nov dec";
constexpr std::string_view kEndings = "end the and etc done more continued";

// Whether run i is followed by a point or a decimal comma.
bool point_follows(const Line& line, std::size_t i, const Pattern& pattern) {
  const std::string shape = shape_of(line.gap(i + 1));
  if (line.width(i) == pattern.group && pattern.separators.contains(shape)) return false;
  if (shape != "," && shape != "{,}") return shape.starts_with('.') && !shape.starts_with("..");
  return line.width(i) == 1 && i + 1 < line.size() && line.width(i + 1) > 1 && line.gap(i + 1) != ", ";
}

// The exponent, if run i is one or another suffix that a language writes straight after a number's places.
std::optional<i64> suffix_at(const Line& line, std::size_t i, bool after_point) {
  const std::string_view gap = line.gap(i);
  const std::optional<i64> value = value_of(line.digits(i));
  if (!value || (i + 1 < line.size() && is_alpha(line.gap(i + 1)[0]))) return {};
  if (is_listed(gap, "e+ e- d+ d- q+ q- *^ *^-")) return gap.ends_with('-') ? -*value : *value;
  if (!after_point) return {};
  if ((is_listed(gap, "e") && line.width(i) <= 4) || (is_listed(gap, "d q b l") && *value <= 1)) return value;
  const bool kind = is_listed(gap, "_ f _real") && is_listed(line.digits(i), "8 16 32 64 128");
  if (kind || is_listed(gap, "` ``") || (is_listed(gap, "p p+") && *value == 0)) return 0;
  return {};
}

bool is_explained(const Phrase& phrase, const Line& line) {
  const std::size_t count = phrase.digits.size();
  const std::string_view trail = phrase.trail;
  const bool date = count <= 4 && is_listed(trail, "- / :") && phrase.end < line.size() &&
                    line.gap(phrase.end + 1) == trail;
  const bool radius = phrase.captioned && shape_of(phrase.lead) == "+/-";  // Arb's [3.14 +/- 1.6e-3]
  const bool checksum = phrase.captioned && phrase.integer == 0 && count <= kLongestChecksum &&
                        is_listed(word_at(line.text.substr(0, 10)), kChecksums);
  const bool measure =
      phrase.remarked &&
      count <= (phrase.integer != 0 || phrase.is_round() ? kLongestFloat : kManyDigits - 1) &&
      is_listed(word_at(trail.substr(span<is_space>(trail))), kUnits);
  return date || radius || checksum || measure;
}

}  // namespace

void Pattern::learn(const std::vector<Line>& sample) {
  std::map<std::size_t, std::size_t> digits_by_width;
  for (const Line& line : sample) {
    for (std::size_t i = 0; i < line.size(); ++i) digits_by_width[line.width(i)] += line.width(i);
  }
  // One long number is less of a pattern than many short ones.
  const auto weight = [](auto x) {
    return std::pair(x.second == x.first ? x.second / 4 + 1 : x.second, x.first);
  };
  if (!digits_by_width.empty()) group = std::ranges::max_element(digits_by_width, {}, weight)->first;
  std::map<std::string, std::size_t> seen;  // digits of full groups beside each shape
  for (const Line& line : sample) {
    for (std::size_t i = 0; i <= line.size(); ++i) {
      if ((i > 0 && line.width(i - 1) != group) || (i < line.size() && line.width(i) != group)) continue;
      if (is_hex_word(line.gap(i))) continue;
      const std::string shape = shape_of(line.gap(i));
      if ((seen[shape] += group) >= std::max<std::size_t>(2 * group, 8)) separators.insert(shape);
    }
  }
}

bool Pattern::joins(std::string_view gap) const {
  if (is_blank(gap) || repeats(gap)) return true;
  const std::string shape = shape_of(gap);
  if (has_word(shape)) return !has_any(gap, " ") && has_any(&shape.back(), "]{}\xff");  // as [b] or \em{ is
  return shape.find_first_not_of(shape.size() == 1 ? ",;_'\"|\\{}" : ",;_'\"|\\{}+&*`~") == std::string::npos;
}

Phrase::Phrase(const Line& line, std::size_t run, const Pattern& pattern) : first(run), end(run + 1) {
  offset = line.offset + line.runs[run].first;
  digits = line.digits(run);
  lead = line.gap(first);
  if (point_follows(line, first, pattern)) integer = digits.size();
  const char before_point = lead.size() > 1                 ? lead[lead.size() - 2]
                            : first == 0 && !line.continued ? ' '
                                                            : '0';
  pointed = integer != 0 || (lead.ends_with('.') && before_point != '.' && !is_alnum(before_point));
  for (; end < line.size() && !exponent; ++end) {
    const std::string_view gap = line.gap(end);
    if (gap != " " && !pattern.repeats(gap)) exponent = suffix_at(line, end, pointed || line.continued);
    if (exponent) continue;
    const bool twins = line.width(end) >= kSeveralDigits && line.width(end) == line.width(end - 1);
    if (!pattern.joins(gap) && (has_word(gap) || !(twins || digits.size() == integer))) break;
    digits += line.digits(end);
  }
  for (char& digit : digits) digit |= 0x20;
  trail = line.gap(end);
  captioned = first > 0 || (has_word(lead) && !pattern.repeats(lead));
  remarked = has_word(trail) && !pattern.repeats(trail);
  explained = (captioned || remarked || trail.size() == 1) && is_explained(*this, line);
}

std::string_view last_word(std::string_view text) {
  const auto word_end = std::find_if(text.rbegin(), text.rend(), is_letter);
  return {std::find_if_not(word_end, text.rend(), is_letter).base(), word_end.base()};
}

bool ends_in_name(std::string_view text) { return is_listed(last_word(text), kNames); }

bool Phrase::counts() const {
  const std::string_view rest = trail.substr(span<is_space>(trail));
  const bool noun = !rest.empty() && is_letter(rest[0]) && !is_listed(word_at(rest), kEndings);
  return noun && (digits.size() < kSeveralDigits || is_round());
}

}  // namespace pidigits::text
