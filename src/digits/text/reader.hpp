// Text files of digits as people have them. docs/verifying.md lists the layouts.
//
// Whatever repeats between groups or around rows is a separator, and digits that stand where the next group
// would stand are never skipped. To read the code, follow the text: `screen` decodes it, `line` cuts it into
// runs of digits, `labels` erases the runs that count, `phrase` joins the others across separators, and
// `rows` tells rows from notes. `layout` learns from the first lines what they all go by.
#pragma once

#include "digits/text/layout.hpp"

namespace pidigits::text {

// Reads the file through once, and turns `layout` from that of the file before it into this one's.
DigitFile open(const std::shared_ptr<const InputFile>& input, const ReadOptions& options, Layout& layout);

}  // namespace pidigits::text
