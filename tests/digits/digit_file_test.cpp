#include "digits/digit_file.hpp"

#include "platform/error.hpp"
#include "support/digit_files.hpp"
#include "support/layouts.hpp"
#include "support/test.hpp"

using namespace pidigits;
using test::check_refusal;
using test::digits_of;
using test::Files;
using test::open_contents;
using test::random_digits;
using test::written_ycd;
using test::ycd_block;

TEST_CASE("any place can be read, and plain text and .ycd seek to it") {
  test::Random random(8);
  const std::string digits = random_digits(300'000, 10, random);
  const Files plain = {"Pi\n3." + digits.substr(0, 200'000) + "\n", digits.substr(200'000)};
  for (const Files& contents :
       {plain, Files{written_ycd(10, digits, 999)}, Files{test::utf16("3." + digits)}}) {
    const DigitFile file = open_contents(contents);
    PlaceReader reader(file);
    for (const u64 place : {1, 20, 199'999, 200'001, 290'000, 300'000})
      CHECK(reader.read(place, 1) == digits.substr(place - 1, 1));
    CHECK(PlaceReader(file).read(250'000, 3) == digits.substr(249'999, 3));
    CHECK((file.read()->skip(250'000) > 249'000) == (contents[0][0] != '\xff'));
  }
  const DigitFile blocks = open_contents({ycd_block(0, 1), ycd_block(1, 2), ycd_block(2, 3)});
  CHECK(PlaceReader(blocks).read(59, 2).starts_with('3'));
}

TEST_CASE("text files join in the order given") {
  const DigitFile file = open_contents({"3.243f\n", "Part 2\n3888\n", "5a3"});
  CHECK(digits_of(file) == "243f38885a3");
  CHECK(file.base == 16);
  check_refusal({"3.14159", "3.14159"}, "cannot stand at place 6");
  check_refusal({"3.14159", ycd_block(0, 1)}, "one kind");
  CHECK_THROWS_AS(open_digit_files({"/"}), FileError);
}
