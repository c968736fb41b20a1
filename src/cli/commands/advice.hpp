// What a person should know about digits that have just been written.
#pragma once

#include "output/digit_output.hpp"

namespace pidigits::cli {

// Says if digits were left out, or if an older block now follows the last one.
void advise_on(const DigitOutput& output);

}  // namespace pidigits::cli
