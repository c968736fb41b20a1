// Where digits go.
#pragma once

#include <algorithm>
#include <functional>
#include <string_view>
#include <utility>

#include "platform/portable.hpp"

namespace pidigits {

// Takes consecutive pieces of the digits after the point, as lower-case ASCII. It may throw.
using DigitSink = std::function<void(std::string_view)>;

// Hands `sink` the places from `first` on, where the first digit that it takes is place 1.
inline DigitSink from_place(u64 first, DigitSink sink) {
  return [to_skip = first - 1, sink = std::move(sink)](std::string_view digits) mutable {
    const u64 skipped = std::min<u64>(to_skip, digits.size());
    to_skip -= skipped;
    if (skipped < digits.size()) sink(digits.substr(skipped));
  };
}

}  // namespace pidigits
