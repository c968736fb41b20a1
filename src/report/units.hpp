// Counts, sizes and durations as people read them.
#pragma once

#include <string>

#include "platform/portable.hpp"

namespace pidigits {

std::string count_text(u64 count);          // 10,000,000
std::string size_text(u64 bytes);           // 1.5 GiB
std::string duration_text(double seconds);  // 12.3 ms, 4.56 s, 7 min 8 s

}  // namespace pidigits
