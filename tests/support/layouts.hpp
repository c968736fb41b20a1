// Digits written as people might write them.
#pragma once

#include <random>
#include <string>
#include <string_view>

namespace pidigits::test {

using Random = std::mt19937_64;

// The digits after the point as a whole file, in a random mix of groups, rows, labels, titles and encodings.
std::string random_layout(std::string_view digits, Random& random);

// The same within markup, source code, a table or a log, whose own text has digits and hex letters. It takes
// 600 digits or more, so that the rows repeat.
std::string random_wrapping(std::string_view digits, Random& random);

// As Windows PowerShell saves it.
std::string utf16(std::string_view ascii);

}  // namespace pidigits::test
