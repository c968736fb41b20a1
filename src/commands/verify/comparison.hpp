// Compares a stream of true digits with a file's, in constant memory.
#pragma once

#include <string_view>

#include "commands/verify/finding.hpp"
#include "digits/digit_file.hpp"

namespace pidigits {

class Comparison {
 public:
  // Judges `range`, which lies within the file. The true digits will come from place `start` on.
  Comparison(const DigitFile& file, PlaceRange range, u64 start);

  // How far the true digits must reach: one past the file's end tells whether that end may be rounded up.
  u64 last_needed() const { return range_.last + (at_file_end_ ? 1 : 0); }

  void take(std::string_view expected);

  Finding finding() const;

 private:
  void find_difference(std::string_view& expected);
  void follow_difference(char expected);

  PlaceReader reader_;
  int base_;
  PlaceRange range_;
  bool at_file_end_;
  u64 place_;           // of the next true digit
  std::string agreed_;  // the last few digits before it
  std::optional<Difference> difference_;
  bool may_be_rounded_ = false;
};

}  // namespace pidigits
