// How a text file is laid out, settled from its first lines. Nothing here compares digits with pi's.
#pragma once

#include <vector>

#include "digits/digit_file.hpp"
#include "digits/text/labels.hpp"
#include "digits/text/phrase.hpp"
#include "digits/text/source.hpp"

namespace pidigits::text {

struct Layout {
  int base = 10;
  u64 first_place = 1;
  bool within_tags = false;
  std::vector<LabelColumn> labels;
  Pattern pattern;
  u64 opening = UINT64_MAX;     // the offset of the first digit
  std::optional<u64> fraction;  // and of the first after the point, if there is one
  bool negative = false;
  std::string first_digits;  // a few hundred

  // The file's tokens without the labels. The layout follows their count, and must outlast the tokens.
  std::unique_ptr<Tokens> tokens(Source& source, const std::string& name);
};

// `earlier` is how the file before this one ended, or a fresh layout. Throws InputError where the file is not
// text, or its start can be read in two ways.
Layout settle_layout(const InputFile& input, ReadOptions options, const Layout& earlier);

}  // namespace pidigits::text
