// Cuts text into tokens. Digits that only spell something else, as in <h1>, &#160; or \u00a0, go to the gaps.
#pragma once

#include <memory>

#include "digits/text/source.hpp"
#include "digits/text/token.hpp"

namespace pidigits::text {

// A longer run of digits comes in pieces, none of them short.
inline constexpr std::size_t kLongestRun = Source::kWindow;

// `source` and `name` must outlast the scanner. With `within_tags` it reads tags as ordinary text, for files
// that keep their digits in attributes. Throws InputError at a zeroed stretch.
std::unique_ptr<Tokens> scan(Source& source, const std::string& name, int base, bool within_tags);

// Whether `list`, which is words with a space on either side of each, has this one.
inline bool is_listed(std::string_view word, std::string_view list) {
  return list.find(' ' + std::string(word) + ' ') != std::string_view::npos;
}

// Whether so many hex digits could be an MD5 or SHA sum.
constexpr bool is_checksum_length(std::size_t n) { return n == 32 || n == 40 || n == 64 || n == 128; }

}  // namespace pidigits::text
