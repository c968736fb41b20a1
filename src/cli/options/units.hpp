// Counts, sizes and durations as people type them. The parsers ignore letter case, and throw an
// InputError that quotes the text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "digits/text/characters.hpp"
#include "platform/portable.hpp"

namespace pidigits::cli {

// From 1 to 2^63 - 1: 1000, 1,000, 1_000, 1e3, 2.5e9, 10^3, 2^20, 500k, 10m, 2.5b.
u64 parse_count(std::string_view text);

// Counts with commas between them. A comma that could also group thousands, as in 262,144, is refused.
std::vector<u64> parse_counts(std::string_view text);

// Bytes: 512MiB and 8G count in powers of 1024, 8GB in powers of 1000.
u64 parse_size(std::string_view text);

// Seconds, zero included: 90s, 10m, 2h, 1h30m. A bare number is seconds.
double parse_duration(std::string_view text);

using text::lower_case;

}  // namespace pidigits::cli
