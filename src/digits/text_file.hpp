// Text files of digits as people have them: their base, their point and their places. Which of their
// characters are digits at all is the business of text/rows.hpp.
#pragma once

#include "digits/digit_file.hpp"
#include "digits/text/layout.hpp"

namespace pidigits {

// Reads the file through once, and turns `layout` from that of the file before it into this one's.
DigitFile open_text(const std::shared_ptr<const InputFile>& input, const ReadOptions& options,
                    text::Layout& layout);

}  // namespace pidigits
