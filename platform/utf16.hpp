// Notepad and PowerShell may save text as UTF-16. Every reader of text turns it into UTF-8 here.
#pragma once

#include <bit>
#include <optional>
#include <string>
#include <string_view>

namespace pidigits {

// The byte order that a file's first character shows, if it is UTF-16: a byte-order mark, or ASCII.
std::optional<std::endian> utf16_order(std::string_view start);

// Converts whole characters, and removes them from `bytes`. It stops at one that is incomplete or invalid.
std::string take_utf16(std::string& bytes, std::endian order);

// A whole file, which is left as it is unless it is UTF-16. Throws InputError where that is broken.
std::string as_utf8(std::string bytes);

}  // namespace pidigits
