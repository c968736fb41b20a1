// Text files of digits as people have them. docs/verifying.md lists the layouts.
//
// The text passes through source (bytes), scanner (runs of digits and gaps), labels (numbers that count) and
// rows (digits or not). What the last two go by is learnt from the start of the file, in layout.
#pragma once

#include <memory>
#include <vector>

#include "digits/digit_file.hpp"
#include "digits/input_file.hpp"

namespace pidigits::text {

// Reads the files through once, each as the sequel of the one before. Throws an InputError with the line and
// the cause.
std::vector<DigitFile> open(const std::vector<std::shared_ptr<const InputFile>>& inputs, ReadOptions options);

}  // namespace pidigits::text
