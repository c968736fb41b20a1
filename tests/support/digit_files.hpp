// Digit files made from strings, for the tests of the readers.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "digits/digit_file.hpp"
#include "support/layouts.hpp"

namespace pidigits::test {

using Files = std::vector<std::string>;

DigitFile open_contents(const Files& contents, ReadOptions options = {});
std::string digits_of(const DigitFile& file);
void check_refusal(const Files& contents, const std::string& cause, ReadOptions options = {});

// Not pi's, so that a reader cannot lean on knowing them. Like pi's, they do not start with a 3.
std::string random_digits(std::size_t count, int base, Random& random);

std::string written_ycd(int base, std::string_view digits, std::size_t piece);

// A block of 20 decimals, with junk after them as real files have.
std::string ycd_block(int id, u64 first_word, u64 second_word = 7'999'999'999'999'999'999, int total = 0);

}  // namespace pidigits::test
