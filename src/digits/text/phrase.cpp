#include "digits/text/phrase.hpp"

#include <map>

namespace pidigits::text {
namespace {

// These words only settle doubts. Without them a file is refused, and not misread.
constexpr std::string_view kUnits = "s sec secs seconds ms min minutes digits decimals places terms bytes";
constexpr std::string_view kNames = "sha sha1 sha256 sha512 md5 crc crc32 checksum hash time seed";
constexpr std::string_view kEndings = "end the and etc done";

// Whether run i is followed by a point or a decimal comma.
bool point_follows(const Line& line, std::size_t i, const Pattern& pattern) {
  const std::string shape = shape_of(line.gap(i + 1));
  if (line.width(i) == pattern.group && pattern.separators.contains(shape)) return false;
  if (shape != "," && shape != "{,}") return shape.starts_with('.') && !shape.starts_with("..");
  return line.width(i) == 1 && i + 1 < line.size() && line.width(i + 1) > 1 && line.gap(i + 1) != ", ";
}

// Whether run i is the exponent, kind or precision that a language writes straight after a number.
bool is_suffix(const Line& line, std::size_t i) {
  if (i + 1 < line.size() && is_alpha(line.gap(i + 1)[0])) return false;
  if (is_listed(line.gap(i), "e e+ e- *^")) return line.width(i) <= 4;
  if (is_listed(line.gap(i), "d d+ q q+ b l p p+")) return value_of(line.digits(i)) <= 1U;
  if (is_listed(line.gap(i), "_ f _real")) return is_listed(line.digits(i), "8 16 32 64 128");
  return is_listed(line.gap(i), "` ``");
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
  if (point_follows(line, first, pattern)) integer = digits.size();
  for (; end < line.size() && !exponent; ++end) {
    const std::string_view gap = line.gap(end);
    if (gap != " " && (integer != 0 || line.continued) && !pattern.repeats(gap) && is_suffix(line, end)) {
      const long value = has_any(gap, "`_f") ? 0 : static_cast<long>(value_of(line.digits(end)).value_or(0));
      exponent = gap.ends_with('-') ? -value : value;
      continue;
    }
    const bool twins = line.width(end) >= kSeveralDigits && line.width(end) == line.width(end - 1);
    if (!pattern.joins(gap) && (has_word(gap) || !(twins || digits.size() == integer))) break;
    digits += line.digits(end);
  }
  for (char& digit : digits) digit |= 0x20;
  lead = line.gap(first);
  trail = line.gap(end);
  // A dash that every row has is no sign, and nor is a list's, which a space follows.
  const bool dash = lead.substr(0, lead.find_last_not_of("\v.") + 1).ends_with('-') && !lead.ends_with("--");
  negative = dash && !pattern.repeats(lead) && (line.labels == 0 || integer != 0);
  last = end == line.size();
  captioned = first > 0 || (has_word(lead) && !pattern.repeats(lead));
  remarked = has_word(trail) && !pattern.repeats(trail);
  if (!captioned && !remarked && trail.size() != 1) return;
  const std::string_view word = word_at(trail.substr(span<is_space>(trail)));
  const std::size_t longest = integer != 0 || is_round() ? kLongestFloat : kManyDigits - 1;
  const bool date = digits.size() <= 4 && is_listed(trail, "- / :") && !last && line.gap(end + 1) == trail;
  const bool named = captioned && integer == 0 && is_listed(word_at(line.text.substr(0, 10)), kNames);
  const bool measure = remarked && digits.size() <= longest && is_listed(word, kUnits);
  explained = date || measure || (named && digits.size() <= kLongestChecksum);
  counts = (digits.size() < kSeveralDigits || is_round()) && !word.empty() && !is_listed(word, kEndings);
}

}  // namespace pidigits::text
