// Finds a string in a stream of digits.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "platform/portable.hpp"

namespace pidigits {

// Hears the place where a match starts, and returns whether to look for more.
using MatchListener = std::function<bool(u64 place)>;

// The digits of a string as people type it: 14.03.1879, 555-0123, 0xC0FFEE. Throws InputError.
std::string parse_pattern(std::string_view text, int base);

// Matches may overlap each other, and span any number of pieces.
class Matcher {
 public:
  Matcher(std::string pattern, u64 first_place, MatchListener listener);

  // Takes the next digits. Returns false once the listener has had enough.
  bool take(std::string_view digits);

 private:
  std::string pattern_;
  MatchListener listener_;
  std::string window_;  // the digits that a match could still start in
  u64 place_;           // of window_[0]
  bool wanted_ = true;
};

}  // namespace pidigits
