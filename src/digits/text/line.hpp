// A line as runs of digits, and the gaps around them.
#pragma once

#include <vector>

#include "digits/text/screen.hpp"

namespace pidigits::text {

struct Line {
  std::string text = {};                                       // a label that is erased leaves blanks here
  std::vector<std::pair<std::size_t, std::size_t>> runs = {};  // where each begins and ends
  std::size_t end = 0;                                         // of the last gap
  u64 number = 0;
  u64 offset = 0;
  bool continued = false;  // a long line comes in pieces, which share the gap between them
  bool cut = false;        // another piece follows
  u64 labels = 0;          // that were erased
  bool ours = false;       // a row of --format grouped

  // Becomes the next line, or the next piece of this one. False at the end.
  bool read(Screen& screen, int base);

  std::size_t size() const { return runs.size(); }
  std::size_t width(std::size_t i) const { return runs[i].second - runs[i].first; }
  std::string_view digits(std::size_t i) const { return {&text[runs[i].first], width(i)}; }

  // The text before run i. gap(size()) is that after the last run.
  std::string_view gap(std::size_t i) const {
    return {&text[i == 0 ? 0 : runs[i - 1].second], &text[i < size() ? runs[i].first : end]};
  }
};

}  // namespace pidigits::text
