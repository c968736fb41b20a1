// What repeats in a file, and the groups of digits that it joins.
#pragma once

#include <set>

#include "digits/text/line.hpp"

namespace pidigits::text {

inline constexpr std::size_t kSeveralDigits = 5;  // so many are no year and no page number
inline constexpr std::size_t kManyDigits = 12;    // so many are no count either
inline constexpr std::size_t kLongestFloat = 21;  // digits of a double as programs print it
inline constexpr std::size_t kLongestChecksum = 128;

bool ends_in_name(std::string_view text);  // of a number that cannot be digits, as "Page" and "Threads:" do
std::string_view last_word(std::string_view text);

struct Pattern {
  std::size_t group = 0;             // the usual width of a run
  std::set<std::string> separators;  // the shapes of the gaps that repeat between groups or around rows

  void learn(const std::vector<Line>& sample);
  bool repeats(std::string_view gap) const { return separators.contains(shape_of(gap)); }
  bool joins(std::string_view gap) const;  // whether the runs on either side belong to one row
};

// Runs with only separators between them: a row, or a number in a note. It lasts as long as its line.
struct Phrase {
  Phrase(const Line& line, std::size_t run, const Pattern& pattern);

  std::size_t first, end;  // of its runs
  u64 offset;
  std::string digits;       // in lower case
  bool pointed = false;     // 3.14, 3. or .14
  std::size_t integer = 0;  // digits before that point
  std::optional<i64> exponent;
  std::string_view lead, trail;  // the gaps around it
  bool captioned = false;        // another number, or words that do not repeat, stand before it
  bool remarked = false;         // such words stand after it
  bool explained = false;        // it has a unit, starts a date, is a radius, or is called a checksum

  bool has_fraction() const { return integer != 0 && integer < digits.size(); }
  bool is_round() const { return digits.ends_with("00") && digits.find_last_not_of('0') < 2; }
  bool counts() const;  // as in "12 cores"
};

}  // namespace pidigits::text
