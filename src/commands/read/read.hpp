// A file's digits as they are, right or wrong.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "digits/digit_file.hpp"
#include "engine/run.hpp"

namespace pidigits {

// Opens files that should hold this constant (none is pi). Every tool that reads digits starts here. Throws
// as open_digit_files does, and refuses long text that looks like another base, unless it begins as the
// constant.
DigitFile open_number(const std::vector<std::string>& paths, ReadOptions options, const Constant* constant);

// Hands over the range's digits in consecutive pieces, for as long as `take` returns true. The pieces are
// long, however short the file's rows are.
void read_places(const DigitFile& file, PlaceRange range, const std::function<bool(std::string_view)>& take,
                 const ProgressListener& progress = {});

// The sign and the integer part. A file that leaves them out gets the constant's (none is pi) if its places
// begin as the constant's do. Otherwise they are unknown, and this is empty.
std::string signed_integer_part(const DigitFile& file, const Constant* constant);

}  // namespace pidigits
