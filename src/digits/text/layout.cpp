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
  const bool as_expected =
      phrase.integer == layout.integer_part.size() && phrase.digits.starts_with(layout.integer_part);
  return !phrase.explained && (bare || assigned || as_expected || phrase.digits.size() >= kManyDigits);
}

// Whether a first row is rather a title, if a much longer one follows.
bool is_like_a_title(const Phrase& phrase, const Layout& layout) {
  const std::size_t count = phrase.digits.size();
  if (count == phrase.integer || phrase.digits == layout.integer_part) return false;
  if (phrase.remarked || phrase.trail.starts_with("..")) return true;
  if (phrase.integer != 0) return phrase.captioned && count < 9;
  return phrase.captioned || (count < kManyDigits && layout.first_place == 1);
}

// The first series of rows that is too long for a title, or else the longest.
Opening find_opening(std::vector<Line>& sample, const Layout& layout) {
  const auto weight = [&](const Opening& x) {
    return x.digits.size() + (x.integer == layout.integer_part.size() ? kManyDigits : 0);
  };
  Opening best;
  Opening rows;
  bool title = false;
  for (Line& line : sample) {
    const u64 place = layout.first_place - 1 + (title ? 0 : rows.digits.size() - rows.integer);
    Labels().erase_lone(line, layout.pattern, place, 0);
    for (std::size_t i = 0; i < line.size();) {
      const Phrase next(line, i, layout.pattern);
      const bool new_number =
          next.has_fraction() || (next.integer == next.digits.size() && next.digits == layout.integer_part);
      const bool outgrows = title && next.digits.size() > 2 * rows.digits.size();
      const bool row = rows.digits.size() == rows.integer ? may_open(next, layout) : !next.captioned;
      const bool damaged = i > 0 && next.lead.size() == 1;
      const bool goes_on = !rows.digits.empty() && !new_number && (damaged || (row && !outgrows));
      if (!goes_on)
        rows = may_open(next, layout) ? Opening{next.offset, "", next.integer, next.negative} : Opening{};
      if (goes_on || may_open(next, layout)) rows.digits += next.digits;
      title = !goes_on && is_like_a_title(next, layout);
      const bool lacks_places = rows.digits == layout.integer_part;
      if (!lacks_places &&
          rows.digits.size() > (title && rows.integer == 0 ? kLongestChecksum : kLongestInTitle))
        return rows;
      if (rows.digits.size() > rows.integer && weight(rows) > weight(best)) best = rows;
      i = next.end;
    }
  }
  return best;
}

// The digits begin with the integer part if they follow the number further that way than as places alone.
std::size_t unpointed_integer(std::string_view digits, const NumberStart& start) {
  if (!start.places.empty()) digits = digits.substr(0, start.places.size());
  const auto agreeing = [&](std::string_view text) {
    return std::ranges::mismatch(digits, text).in2 - text.begin();
  };
  const bool has_it = digits.starts_with(start.integer_part.substr(0, digits.size())) &&
                      agreeing(start.integer_part + start.places) > agreeing(start.places);
  return has_it ? start.integer_part.size() : 0;
}

Layout learn_in_base(int base, const InputFile& input, const ReadOptions& options, Layout layout) {
  NumberStart start = base == 10 ? options.decimal_start : options.hex_start;
  std::erase(start.integer_part, '-');
  layout.base = base;
  layout.integer_part = start.integer_part;
  for (const bool constant : {false, false, true, true})
    layout.labels.learn(sample_of(input, layout), base, constant);
  std::vector<Line> sample = sample_of(input, layout);
  layout.pattern.learn(sample);
  layout.opening = find_opening(sample, layout);
  layout.unpointed_integer = layout.first_place == 1 ? unpointed_integer(layout.opening.digits, start) : 0;
  return layout;
}

// Three hex digits in eight are letters. Far fewer are damage in a decimal file, one letter that repeats is a
// separator, and one after the decimals is a suffix, as in 3.14159f or 3.14159e0.
bool looks_hex(const Opening& opening) {
  std::string letters = opening.digits;
  std::erase_if(letters, is_decimal);
  if (letters.size() == 1 && span<is_decimal>(opening.digits) > 4 && opening.integer != 0) return false;
  if (letters.size() >= 6 && letters.find_first_not_of(letters[0]) == std::string::npos) return false;
  return !letters.empty() && 32 * letters.size() >= opening.digits.size();
}

}  // namespace

Layout learn_layout(const InputFile& input, const ReadOptions& options, Layout earlier) {
  earlier.first_place = std::max<u64>(options.starts_at, 1);
  Layout layout = learn_in_base(options.base != 0 ? options.base : 16, input, options, earlier);
  return options.base != 0 || looks_hex(layout.opening) ? layout : learn_in_base(10, input, options, earlier);
}

}  // namespace pidigits::text
