// --format and --block-size.
#pragma once

#include "cli/options/command.hpp"
#include "output/digit_destination.hpp"

namespace pidigits::cli {

class FormatOptions {
 public:
  Option format_option();
  Option block_size_option();

  // For the output of this name, which decides where neither option is given. Throws InputError where they
  // contradict each other.
  DigitFormat chosen(std::string_view path) const;
  // For --hex-output. A name such as pi.hex asks for text, even beside packed decimals.
  DigitFormat chosen_for_hex(std::string_view path) const;

 private:
  WriterMaker writer_ = nullptr;  // not given
  u64 block_size_ = 0;
};

}  // namespace pidigits::cli
