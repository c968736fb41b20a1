// How a text file is laid out, learnt from its first lines. Of the true digits it knows only how they start.
#pragma once

#include "digits/digit_file.hpp"
#include "digits/text/labels.hpp"

namespace pidigits::text {

// The rows that the digits start with.
struct Opening {
  u64 offset = UINT64_MAX;
  std::string digits = {};
  bool pointed = false;
  std::size_t integer = 0;  // how many of them stand before the point
  bool negative = false;

  // Whether a title's digits are the first of these, perhaps rounded.
  bool is_quoted_by(std::string_view sample) const;
};

struct Layout {
  int base = 10;
  u64 first_place = 1;
  NumberStart start;  // of the number that the file should hold, without its sign
  Labels labels;
  Pattern pattern;
  Opening opening;
  std::size_t unpointed_integer = 0;  // so many leading digits are the integer part, if there is no point
};

// A short file shows too little of its own, so it starts from `earlier`: how the file before it ended.
Layout learn_layout(const InputFile& input, int base, const ReadOptions& options, Layout earlier);

}  // namespace pidigits::text
