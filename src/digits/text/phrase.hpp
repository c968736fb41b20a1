// The groups of digits that separators join, and what the text beside them says.
#pragma once

#include "digits/text/layout.hpp"

namespace pidigits::text {

inline constexpr std::size_t kSeveralDigits = 5;  // so many are no year and no page number
inline constexpr std::size_t kManyDigits = 12;    // so many are no count either
inline constexpr std::size_t kLongestFloat = 21;  // digits of a double as programs print it
inline constexpr std::size_t kLongestChecksum = 128;

bool joins(std::string_view gap, const Layout& layout);  // whether the runs on either side are of one row

// Runs with only separators between them: a row, or a number in a note.
struct Phrase {
  Phrase() = default;
  Phrase(const Line& line, std::size_t run, const Layout& layout);

  std::size_t first = 0, end = 0;  // of its runs
  u64 offset = 0;
  std::string digits;  // in lower case
  bool negative = false;
  bool pointed = false;     // 3.14, 3. or .14
  std::size_t integer = 0;  // digits before that point
  std::optional<i64> exponent;
  std::string lead, trail;  // the gaps around it
  bool captioned = false;   // another number, or words that do not repeat, stand before it
  bool remarked = false;    // such words stand after it
  bool named = false;       // by a word that no digits have, as in "Page 2"
  bool explained = false;   // it has a unit, starts a date, is a radius, or is called a checksum

  bool has_fraction() const { return integer != 0 && integer < digits.size(); }
  bool is_broken() const { return shape_of(trail) == "\\"; }
  bool counts() const;  // as in "12 cores"
  bool is_round() const { return digits.ends_with("00") && digits.find_last_not_of('0') < 2; }
};

}  // namespace pidigits::text
