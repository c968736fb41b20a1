#include "digits/text/phrase.hpp"

namespace pidigits::text {
namespace {

// These words only settle doubts. Without them a file is refused, and not misread.
constexpr std::string_view kUnits = "s sec secs seconds ms min minutes digits decimals places terms bytes";
constexpr std::string_view kChecksums = "sha sha1 sha256 sha512 md5 crc crc32 checksum hash time seed";
constexpr std::string_view kEndings = "end the and etc done more continued";
constexpr std::string_view kNames =
    "page part chapter section table block row line version oeis copyright date year count total length size "
    "precision terms iterations steps threads cores cpu gpu memory bits bytes seconds time elapsed took real "
    "user sys january february march april may june july august september october november december "
    "jan feb mar apr jun jul aug sep oct nov dec";

// Whether run i is followed by a point or a decimal comma.
bool point_follows(const Line& line, std::size_t i, const Layout& layout) {
  const std::string shape = shape_of(line.gap(i + 1));
  if (line.width(i) == layout.group && layout.separators.contains(shape)) return false;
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

// Whether the text beside a number says what it is: "12 s", "2024-03-14", "MD5: d41d8c".
bool is_explained(const Phrase& phrase, const Line& line, const Layout& layout) {
  const std::size_t count = phrase.digits.size();
  const bool date = count <= 4 && is_listed(phrase.trail, "- / :") && phrase.end < line.size() &&
                    line.gap(phrase.end + 1) == phrase.trail;
  const bool radius = phrase.captioned && shape_of(phrase.lead) == "+/-";  // Arb's [3.14 +/- 1.6e-3]
  const bool checksum = phrase.captioned && phrase.integer == 0 && count <= kLongestChecksum &&
                        is_listed(first_word(line.text), kChecksums);
  const bool has_unit = phrase.remarked && is_listed(first_word(phrase.trail), kUnits);
  const bool like_digits = count >= kManyDigits || (count == layout.group && count >= kSeveralDigits);
  const bool figure = phrase.integer != 0 || phrase.is_round() ? count <= kLongestFloat : !like_digits;
  return date || radius || checksum || (figure && has_unit);
}

}  // namespace

bool joins(std::string_view gap, const Layout& layout) {
  if (is_blank(gap) || layout.repeats(gap)) return true;
  const std::string shape = shape_of(gap);
  if (has_word(shape)) return !has_any(gap, " ") && has_any(&shape.back(), "]{}\xff");  // as [b] or \em{ is
  return shape.find_first_not_of(shape.size() == 1 ? ",;_'\"|\\{}" : ",;_'\"|\\{}+&*`~") == std::string::npos;
}

Phrase::Phrase(const Line& line, std::size_t run, const Layout& layout) : first(run), end(run + 1) {
  offset = line.offset + line.runs[run].first;
  digits = line.digits(run);
  lead = line.gap(first);
  if (point_follows(line, first, layout)) integer = digits.size();
  const char before_point = ((first == 0 && !line.continued ? "  " : "00") + lead)[lead.size()];
  pointed = integer != 0 || (lead.ends_with('.') && before_point != '.' && !is_alnum(before_point));
  for (; end < line.size() && !exponent; ++end) {
    const std::string_view gap = line.gap(end);
    if (gap != " " && !layout.repeats(gap)) exponent = suffix_at(line, end, pointed || line.continued);
    if (exponent) continue;
    const bool twins = line.width(end) >= kSeveralDigits && line.width(end) == line.width(end - 1);
    if (!joins(gap, layout) && (has_word(gap) || !(twins || digits.size() == integer))) break;
    digits += line.digits(end);
  }
  for (char& digit : digits) digit |= 0x20;
  trail = line.gap(end);
  captioned = first > 0 || (has_word(lead) && !layout.repeats(lead));
  remarked = has_word(trail) && !layout.repeats(trail);
  named = captioned && is_listed(last_word(lead), kNames);
  explained = (captioned || remarked || trail.size() == 1) && is_explained(*this, line, layout);
  // A dash that every row has is no sign, and nor is a list's, which a space follows.
  const bool dash = lead.substr(0, lead.find_last_not_of("\v.") + 1).ends_with('-') && !lead.ends_with("--");
  negative = dash && !layout.repeats(lead) && (line.labels == 0 || pointed);
}

bool Phrase::counts() const {
  const bool noun = is_letter(shape_of(trail)[0]) && !is_listed(first_word(trail), kEndings);
  return noun && (digits.size() < kSeveralDigits || is_round());
}

}  // namespace pidigits::text
