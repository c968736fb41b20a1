// Columns of numbers that are no part of the digits: place labels and line numbers, which count, and numbers
// in a wrapper, which stay the same. A column is known by the gap that stands on one side of its numbers.
#pragma once

#include <memory>
#include <optional>

#include "digits/text/token.hpp"

namespace pidigits::text {

struct LabelColumn {
  bool keyed_before = true;  // which side that gap is on
  bool whole_gap = false;    // or only its part on the number's line
  std::string key;           // its shape
  std::string other_side;    // the shape of the gap on the other side
  int radix = 10;
  u64 first = 0;
  u64 step = 0;
  u64 period = 0;            // tokens between labels, or 0 if that varies
  std::optional<u64> start;  // the offset of the first label; none if the column began in an earlier file
  u64 last = 0;              // the latest label that was read
  u64 count = 0;             // labels read in this file
};

inline constexpr std::size_t kMostParts = 6;  // of a number with thousands marks

// The part of a gap that a column goes by, if the gap stands on the given side of the number.
std::string_view side_of(std::string_view shape, bool before, bool whole);

// The same for the side without the key, of the number in tokens [at, end). All blanks are alike there.
std::string_view other_side(Tokens& tokens, std::size_t at, std::size_t end, const LabelColumn& column);

// The column that counts best among the first `sample` tokens, if chance cannot explain it.
std::optional<LabelColumn> find_labels(Tokens& tokens, std::size_t sample, int base, u64 first_place);

// Moves the column's numbers into the gaps. That lays bare the next column, if there is one.
std::unique_ptr<Tokens> without_labels(std::unique_ptr<Tokens> tokens, LabelColumn& column);

// The value of `count` tokens together, as in "1,000", unless they are no number or one too large for a
// label.
std::optional<u64> value_of(Tokens& tokens, std::size_t at, std::size_t count, int radix = 10);

}  // namespace pidigits::text
