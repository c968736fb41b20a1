// Numbers that are no part of the digits. They are told from digits by one thing: they can be foreseen.
// Places and line numbers count, and the numbers in a wrapper stay the same.
#pragma once

#include "digits/text/phrase.hpp"

namespace pidigits::text {

using Gaps = std::pair<std::string, std::string>;  // the shapes around a run; "\n" marks a line's edge

// Numbers that stand between the same two gaps, and go up by an even step.
struct Column {
  Gaps gaps;
  int radix = 10;
  u64 next = 0;
  u64 step = 0;
  std::optional<std::size_t> index = {};  // of the last label in its line
};

struct Labels {
  std::vector<std::vector<Column>> layers;  // erasing one layer of columns lays bare the next
  u64 count = 0;
  u64 lone = 0;       // those that are in no column
  u64 bare_line = 0;  // of the last lone one that nothing sets off from the digits
  bool ours = false;  // a row of --format grouped has come

  // A single bare label may be digits that fit by chance.
  u64 doubtful_line() const { return lone == 1 ? bare_line : 0; }

  // Adds a layer of columns that chance cannot explain: ones that count, or else constant ones.
  void learn(const std::vector<Line>& sample, int base, bool constant);

  // Lines must come in order, each once. The file starts at `first_place`.
  void erase_columns(Line& line, const Pattern& pattern, u64 first_place);

  // Erases numbers at the edges that give the place or the row. `place` digits in `rows` rows came before.
  void erase_lone(Line& line, const Pattern& pattern, u64 place, u64 rows);
};

}  // namespace pidigits::text
