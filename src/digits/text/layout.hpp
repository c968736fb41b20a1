// What repeats in a file: groups, separators and labels. Labels are told from digits by one thing: they can
// be foreseen. Places and line numbers count, and the numbers in a wrapper stay the same.
#pragma once

#include <set>

#include "digits/text/lines.hpp"

namespace pidigits::text {

inline constexpr std::size_t kSampleBytes = 1 << 18;  // that the layout is learnt from

using Gaps = std::pair<std::string, std::string>;  // the shapes around a run; "\n" marks a line's edge

// Numbers that stand between the same two gaps, and go up by an even step.
struct Column {
  Gaps gaps;
  int radix = 10;
  u64 next = 0, step = 0;
  bool labels_rows = false;               // other digits stand between its numbers
  std::optional<std::size_t> index = {};  // of the last label in its line
};

// A short file shows too little of its own, so it starts from the layout of the file before it.
struct Layout {
  u64 first_place = 1;
  std::size_t group = 0;             // the usual width of a run
  std::set<std::string> separators;  // the shapes of the gaps that repeat between groups or around rows
  std::vector<Column> columns;       // erasing one lays bare the next
  u64 line_number = 1;               // the next, if the lines are numbered
  u64 lone = 0;                      // lines with labels that are in no column
  u64 bare_line = 0;                 // the last of them where nothing sets the label off from the digits
  u64 idle_line = 0;                 // where numbers end that count, but have no digits beside them
  bool ours = false;                 // a row of --format grouped has come

  void learn(const LineReader& lines);
  bool repeats(std::string_view gap) const { return separators.contains(shape_of(gap)); }
  void erase_columns(Line& line);  // of each line once, and in order

  // Erases numbers at the edges that give the place or the row. `place` digits in `rows` rows came before.
  void erase_lone(Line& line, u64 place, u64 rows);
};

}  // namespace pidigits::text
