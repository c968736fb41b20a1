#include "digits/ycd.hpp"

#include "platform/error.hpp"
#include "support/digit_files.hpp"
#include "support/program.hpp"
#include "support/test.hpp"

using namespace pidigits;
using namespace std::string_literals;
using test::check_refusal;
using test::digits_of;
using test::open_contents;
using test::random_digits;
using test::written_ycd;
using test::ycd_block;

namespace {

std::string replaced(std::string text, const std::string& old_part, const std::string& new_part) {
  return text.replace(text.find(old_part), old_part.size(), new_part);
}

}  // namespace

TEST_CASE("a .ycd file has y-cruncher's header and words") {
  const std::string header =
      "#Compressed Digit File\r\n\r\nFileVersion:\t1.1.0\r\n\r\nBase:\t10\r\n\r\nFirstDigits:\t"
      "3.14159265358979323846\r\n\r\nTotalDigits:\t20\r\n\r\nBlocksize:\t100\r\nBlockID:"
      "\t0\r\n\r\nEndHeader\r\n\r\n";
  const u64 words[] = {1'415'926'535'897'932'384, 6'000'000'000'000'000'000};
  CHECK(written_ycd(10, "14159265358979323846", 3) ==
        header + '\0' + std::string(reinterpret_cast<const char*>(words), 16));
  CHECK(written_ycd(16, "243f6a8885a308d3", 16).ends_with("\0\xd3\x08\xa3\x85\x88\x6a\x3f\x24"s));
  CHECK(test::has(written_ycd(10, std::string(100, '1'), 7), "TotalDigits:\t0\r\n\r\nBlocksize:\t100\r\n"));
  CHECK_THROWS_AS(ycd_writer({10, 2, 20}, {}), InputError);
}

TEST_CASE(".ycd files come back as they were written") {
  test::Random random(2);
  for (const int base : {10, 16}) {
    for (const std::size_t count : {1, 15, 16, 17, 18, 19, 20, 50, 51, 131'072, 155'648, 155'649, 400'000}) {
      const std::string digits = random_digits(count, base, random);
      const DigitFile file = open_contents({written_ycd(base, digits, 1 + random() % count)});
      CAPTURE(base, count);
      CHECK(file.base == base);
      CHECK((digits_of(file) == digits));
    }
  }
}

TEST_CASE(".ycd blocks say where they belong") {
  const DigitFile three =
      open_contents({ycd_block(2, 3'333'300'000'000'000'000, 0, 45), ycd_block(0, 1), ycd_block(1, 2)});
  CHECK(digits_of(three) ==
        "00000000000000000017"
        "00000000000000000027"
        "33333");
  CHECK(three.integer_part == "3");
  const DigitFile later = open_contents({ycd_block(5, 1)});
  CHECK(later.first_place == 101);
  CHECK(later.places == 20);
}

TEST_CASE("what is wrong with a .ycd file is named") {
  const std::string good = ycd_block(0, 1);
  check_refusal({good, ycd_block(2, 1)}, "places 21 to 40 are missing");
  for (const char* start : {"2.71", "3.15", "-3.14"})
    check_refusal({good, replaced(ycd_block(1, 1), "3.14", start)}, "different numbers");
  check_refusal({good, good}, "both hold place 1");
  check_refusal({good, replaced(ycd_block(1, 1), "Base:\t10", "Base:\t16")}, "base 16");
  check_refusal({good.substr(0, good.find('\0') + 16)}, "promises 20 digits, and it holds 19");
  check_refusal({good.substr(0, 60)}, "EndHeader");
  check_refusal({ycd_block(0, 1, UINT64_MAX)}, "word at place 20");
  check_refusal({ycd_block(2, 1, 1, 40)}, "TotalDigits");
  check_refusal({replaced(good, "Base:\t10", "Base:\t8")}, "Base 8");
  check_refusal({replaced(good, "Unknown", "Base")}, "Base twice");
  check_refusal({replaced(good, "Blocksize", "Size")}, "no Blocksize");
  check_refusal({replaced(good, "size:\t20", "size:\t0")}, "Blocksize 0");
  check_refusal({replaced(good, "size:\t20", "size:\t-20")}, "no number as Blocksize");
  check_refusal({replaced(good, "ID:\t0", "ID:\t18446744073709551615")}, "BlockID");
  check_refusal({replaced(good, "1.0.0", "2.0.0")}, "FileVersion");
  check_refusal({replaced(good, "3.14", "")}, "FirstDigits");
  check_refusal({good}, "base 10, not 16", {.base = 16});
  check_refusal({good}, "place 1, not 5", {.starts_at = 5});
}
