// What the program says: short results on standard output, and everything else on standard error.
#pragma once

#include <string_view>

namespace pidigits::cli {

// Writes to standard output, or throws FileError.
void print(std::string_view text);

// A line, or several, of summary or advice.
void note(std::string_view text);

// A warning, or the one line that explains an exit code.
void complain(std::string_view message);

}  // namespace pidigits::cli
