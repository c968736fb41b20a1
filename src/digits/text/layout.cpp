#include "digits/text/layout.hpp"

namespace pidigits::text {
namespace {

constexpr std::size_t kSampleBytes = 1 << 18;
constexpr std::size_t kSampleRuns = 1 << 13;
constexpr std::size_t kLongestInTitle = 31;  // digits

// The first lines, without the columns that are known so far.
std::vector<Line> sample_of(const InputFile& input, Layout layout) {
  std::vector<Line> sample;
  Screen screen(input);
  Line line;
  for (u64 runs = 0; runs < kSampleRuns && line.offset < kSampleBytes; runs += line.size()) {
    if (!line.read(screen, layout.base)) break;
    layout.labels.erase_columns(line, layout.pattern, layout.first_place);
    if (line.size() != 0) sample.push_back(line);
  }
  return sample;
}

// Whether a phrase can be the start of the digits, and not "Digits: 1000", "Chapter 1." or "Took 1.5 s".
bool may_open(const Phrase& phrase, const Layout& layout) {
  const bool bare = !phrase.captioned && (!phrase.remarked || phrase.trail.size() == 1);
  const bool assigned = has_any(phrase.lead, "=\"'[{") && !phrase.is_round();
  const bool as_expected = phrase.integer == layout.start.integer_part.size() &&
                           phrase.digits.starts_with(layout.start.integer_part);
  return !phrase.explained && (bare || assigned || as_expected || phrase.digits.size() >= kManyDigits);
}

// Whether a first row is rather a title, if a much longer one follows.
bool is_like_a_title(const Phrase& phrase, const Layout& layout) {
  const std::size_t count = phrase.digits.size();
  if (count == phrase.integer || phrase.digits == layout.start.integer_part) return false;
  if (phrase.remarked || phrase.trail.starts_with("..")) return true;
  if (phrase.integer != 0) return phrase.captioned && count < 9;
  return phrase.captioned || (count < kManyDigits && layout.first_place == 1);
}

// A dash that every row has is no sign, and nor is a list's, which a space follows.
Opening opening_at(const Phrase& phrase, const Line& line, const Pattern& pattern) {
  const std::string_view lead = phrase.lead;
  const bool dash = lead.substr(0, lead.find_last_not_of("\v.") + 1).ends_with('-') && !lead.ends_with("--");
  const bool negative = dash && !pattern.repeats(lead) && (line.labels == 0 || phrase.pointed);
  return {phrase.offset, phrase.digits, phrase.pointed, phrase.integer, negative};
}

// Whether a phrase goes on with the rows before it, and does not start another number.
bool continues(const Opening& rows, bool after_title, const Phrase& next, const Layout& layout) {
  if (next.has_fraction() || (next.integer == next.digits.size() && next.digits == layout.start.integer_part))
    return false;
  if (next.first > 0 && next.lead.size() == 1) return true;  // damage, which is refused in its place
  if (after_title && next.digits.size() > 2 * rows.digits.size()) return false;
  return rows.digits.size() == rows.integer ? may_open(next, layout) : !next.captioned;
}

// The first series of rows that is too long for a title, or else the longest.
Opening find_opening(std::vector<Line>& sample, const Layout& layout) {
  const std::string& integer = layout.start.integer_part;
  const auto weight = [&](const Opening& x) {
    return x.digits.size() + (x.integer == integer.size() ? kManyDigits : 0);
  };
  Opening best, rows;
  bool title = false;
  bool broken = false;  // with a backslash, before any point
  for (Line& line : sample) {
    const u64 place = layout.first_place - 1 + (title ? 0 : rows.digits.size() - rows.integer);
    Labels().erase_lone(line, layout.pattern, place, 0);
    for (std::size_t i = 0; i < line.size();) {
      const Phrase next(line, i, layout.pattern);
      const bool goes_on = !rows.digits.empty() && (broken || continues(rows, title, next, layout));
      if (goes_on) rows.digits += next.digits;
      if (!goes_on) rows = may_open(next, layout) ? opening_at(next, line, layout.pattern) : Opening{};
      title = !goes_on && is_like_a_title(next, layout);
      broken = !rows.pointed && !next.pointed && shape_of(next.trail) == "\\";
      const std::size_t longest_title = title && rows.integer == 0 ? kLongestChecksum : kLongestInTitle;
      if (rows.digits != integer && rows.digits.size() > longest_title) return rows;
      if (rows.digits.size() > rows.integer && weight(rows) > weight(best)) best = rows;
      i = next.end;
    }
  }
  return best;
}

// The digits begin with the integer part if they follow the number further that way than as places alone.
std::size_t count_integer(std::string_view digits, const NumberStart& start) {
  if (!start.places.empty()) digits = digits.substr(0, start.places.size());
  const auto agreeing = [&](std::string_view text) {
    return std::ranges::mismatch(digits, text).in2 - text.begin();
  };
  const bool has_it = digits.starts_with(start.integer_part.substr(0, digits.size())) &&
                      agreeing(start.integer_part + start.places) > agreeing(start.places);
  return has_it ? start.integer_part.size() : 0;
}

}  // namespace

bool Opening::is_quoted_by(std::string_view sample) const {
  const auto stands_at = [&](std::size_t at) {
    const std::string_view own = std::string_view(digits).substr(at, sample.size());
    return own.size() == sample.size() && own.starts_with(sample.substr(0, sample.size() - 1)) &&
           (sample.back() == own.back() || sample.back() == own.back() + 1);
  };
  return sample.size() > 1 && (stands_at(0) || stands_at(1));
}

Layout learn_layout(const InputFile& input, int base, const ReadOptions& options, Layout layout) {
  layout.base = base;
  layout.first_place = std::max<u64>(options.starts_at, 1);
  layout.start = base == 10 ? options.decimal_start : options.hex_start;
  std::erase(layout.start.integer_part, '-');
  for (const bool constant : {false, false, true, true})
    layout.labels.learn(sample_of(input, layout), base, constant);
  std::vector<Line> sample = sample_of(input, layout);
  layout.pattern.learn(sample);
  layout.opening = find_opening(sample, layout);
  layout.unpointed_integer = options.starts_at == 0 ? count_integer(layout.opening.digits, layout.start) : 0;
  return layout;
}

}  // namespace pidigits::text
