// std::string_view::find stops at each copy of the first character, which among digits is every tenth.
#pragma once

#include <string_view>

namespace pidigits {

// The same result, by the C library's faster search where it has one.
std::size_t find_text(std::string_view text, std::string_view wanted);

}  // namespace pidigits
