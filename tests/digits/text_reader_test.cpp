#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "platform/error.hpp"
#include "support/digit_files.hpp"
#include "support/layouts.hpp"
#include "support/test.hpp"

using namespace pidigits;
using namespace std::string_literals;
using test::check_refusal;
using test::digits_of;
using test::Files;
using test::open_contents;
using test::random_digits;

namespace {

std::string read(const std::string& content, ReadOptions options = {}) {
  return digits_of(open_contents({content}, options));
}

}  // namespace

TEST_CASE("layouts that circulate give the same digits") {
  const Files layouts = {
      "3.14159265358979323846264338327950",
      "314159265358979323846264338327950\n",
      ".14159 26535 89793\n 23846 26433 83279\n 50\n ...\n",
      "+3,14159265358979323846264338327950\r\n\x1a",
      "3 . 141 592 653 589 793 238 462 643 383 279 50",
      "\u03c0 \u2248 3,14159\u200926535\u00a08979323846264338327950\u2026",
      test::utf16("Pi\r\n3.14159265358979323846264338327950\r\n"),
      test::utf16("3.14159265358979323846264338327950").substr(2),
      "3.14159265358979323\\\n846264338327950\n",
      "pi(0,70)=\n0.314159265358979323846264338327950e1\n",
      "3.14159265358979323846264338327950E+00",
      "3.14159265358979323846264338327950e0",
      "Pi to 32 places is 3.14159265358979323846264338327950... (and so on)",
      "{\"content\":\"314159265358979323846264338327950\"}",
      "<html><body><pre>3.1415926535897932<br>\n3846264338327950</pre>\n</body></html>",
      "```\n// 3.14159 26535 89793\n//   23846 26433 83279\n//   50\n```",
      "pi = \"3.14159265358979323846\" +\n     \"2643383279\" +\n     \"50\";",
      "[3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3, 2,\n 3, 8, 4, 6, 2, 6, 4, 3, 3, 8, 3, 2, 7, 9, 5, 0]",
      "1,4,1,5,9,2,6,5,3,5,8,9,7,9,3,2,3,8,4,6,2,6,4,3,3,8,3,2,7,9,5,0",
      "3141592653\t:10\n5897932384\t:20\n6264338327\t:30\n950       \t:33\n",
      "3.14159265358979323846264338327950 : 32",
      "3.\n[1] 14159265358979323846264338327950",
      "1-20  14159265358979323846\n21-32  264338327950",
      "     1\t3.14159265358979323846264338327950",
      "circle = 3.14159265358979323846264338327950d0",
      "3.14159265358979323846264338327950_real128",
      "3.14159265358979323846264338327950`32.",
      "3.1415926535897932384626433<font color=\"#ff0000\">8327</font>950",
      "3.1415926535\n8979323846\n2643383279\n50 THE END",
      "3{,}14159\\,26535\\,89793\\,23846\\,26433\\,83279\\,50\\ldots",
      "<r d=\"1415926535\"/><r d=\"8979323846\"/><r d=\"2643383279\"/><r d=\"50\"/>",
      "\xff\xfe\xc0\x03=\0"s + test::utf16("3.14159265358979").substr(2) + "\0\x30"s +
          test::utf16("323846264338327950").substr(2),
      "3.\n1415926535 8979323846 20\n2643383279 50 32",
      "3.\n1-10: 1415926535\n11-20: 8979323846\n21-30: 2643383279\n31-32: 50",
      ("     1\tPi\n     2\t\n     3\t3.\n     4\t1415926535\n     5\t8979323846\n"
       "     6\t\n     7\t2643383279\n     8\t50\n"),
      "3.1415926535\n  8979323846 (20)\n  2643383279\n  50",
      "3.1415926535 8979323846\n[20]\n2643383279 50",
      "3.1415926535 8979323846\n\nDigits 21 to 40\n2643383279 50",
      "32\n3.14159265358979323846264338327950",
      ("     1\tPi\n     2\t\n     3\t3.\n"
       "     4\t> 14159265\n     5\t> 35897932\n     6\t> 38462643\n     7\t> 38327950\n"),
      "? \\p 33\n%1 = 3.14159265358979323846264338327950",
      "1 1415\n2 9265\n3 3589\n4 7932\n5 3846\n6 2643\n7\n8 3832\n9 7950\n",
      "3.14 Day\n314159265358979323846264338327950",
      "0.0123456789012345 seconds\n3.14159265358979323846264338327950\n--- 0.12345678901234567 seconds ---",
      "1 - 10   14159 26535\n11 - 20  89793 23846\n21 - 30  26433 83279\n31 - 32  50",
      "3.\n1 - 14159 26535\n11 - 89793 23846\n21 - 26433 83279\n31 - 50",
      "Row 1  14159 26535\nRow 2  89793 23846\nRow 3  26433 83279\nRow 4  50",
      "1415 9265\n3589 7932   16\n3846 2643\n3832 7950   32",
      "1415926535897932\n3846264338327950\n\nLicence\nWrite to\nthe office in\nSalt Lake City\n84116\n",
      "3\u00b714159265358979323846264338327950",
      "Python 3.11\nThreads: 3\n14159265358979323846264338327950",
      "Pi is about 3.14159, or:\n3.14159265358979323846264338327950\nmath.pi = 3.141592653589793",
      ("SHA-256: 7806ee47461b49ef1f578e14461b2c83c09c6d7a9a914275da1d71e9cbbf7069\n"
       "3.14159265358979323846264338327950"),
      "3.14159265358979323846\n264338327950\nSeconds: 12\n2024-03-14 15:09:26\n0.53",
      "3.14159265358979323846264338327950\n1000000000 digits would take 12 s\n",
      "3.14159265358979323846264338327950\n\xe8\x80\x97\xe6\x97\xb6 12 \xe7\xa7\x92\n",
  };
  for (const std::string& layout : layouts) {
    CAPTURE(layout);
    const DigitFile file = open_contents({layout});
    CHECK(digits_of(file) == "14159265358979323846264338327950");
    CHECK(file.base == 10);
    CHECK((file.integer_part.empty() || file.integer_part == "3"));
  }
  CHECK(read("# OEIS A000796\n1 3\n2 1\n3 4\n4 1\n5 5\n6 9\n7 2\n8 6\n9 5\n10 3\n11 5\n") == "1415926535");
  CHECK(read("# A000796\n1 3\n2 1\n3 4\n4 1\n5 5\n6 9\n7 2\n8 6\n9 5\n10 3\n11 5\n") == "1415926535");
  CHECK(read("1 : 1\n4 : 2\n1 : 3\n5 : 4\n9 : 5\n2 : 6\n") == "141592");
  CHECK(read("place,digit\n0,3\n1,1\n2,4\n3,1\n4,5\n5,9\n6,2\n7,6\n8,5\n9,3\n10,5\n") == "1415926535");
}

TEST_CASE("the base follows from the letters") {
  for (const std::string& layout :
       Files{"3.243f6a8885a308d3", "Pi = 0x3.243F6A88 85A308D3", "0x243f6a88, 0x85a308d3,",
             "A bad face\n3.243f6a8885a308d3 and so on"}) {
    CAPTURE(layout);
    CHECK(open_contents({layout}).base == 16);
    CHECK(read(layout) == "243f6a8885a308d3");
  }
  CHECK(open_contents({"3.243"}).base == 10);
  CHECK(open_contents({"3.243"}, {.base = 16}).base == 16);
  check_refusal({"3.243f6a8885a308d3"}, "at place 4", {.base = 10});
}

TEST_CASE("the integer part is kept as it stands") {
  CHECK(open_contents({"2.71828"}).integer_part == "2");
  CHECK(open_contents({"0.14159"}).integer_part == "0");
  CHECK(open_contents({"0.414159e1"}).integer_part == "4");
  CHECK(open_contents({"14159"}).integer_part.empty());
  CHECK(open_contents({"3.14159e1"}).integer_part == "31");
  CHECK(open_contents({"31.4159e-1"}).integer_part == "3");
  CHECK(open_contents({"<p>4.</p>\n<p>14159265358979</p>"}).integer_part == "4");
  CHECK(open_contents({"s = \"4.\"\ns += \"14159265358979\""}).integer_part == "4");
  CHECK(open_contents({"23.\n1406926327 7926900572 : 20\n"}).integer_part == "23");
  test::Random random(6);
  for (const std::size_t length : {2, 13, 300, 32'768, 400'000}) {
    for (const std::string point : {".", ".\n"}) {
      const std::string integer = random_digits(length, 10, random);
      const DigitFile file = open_contents({"-" + integer + point + "5772156649\n"});
      CAPTURE(length, point);
      CHECK(file.negative);
      CHECK((file.integer_part == integer));
      CHECK(digits_of(file) == "5772156649");
    }
  }
  for (const char* text : {"-3.14", "x = -3.14", "\u22123.14", "&minus;3.14", "-0x3.243f", "-314159",
                           "-.14159", "1\t-3.14159265358979"}) {
    CAPTURE(text);
    CHECK(open_contents({text}).negative);
  }
  for (const char* text : {"+3.14", "- 3.14", "-- 3.14", "-3.1415926535\n-8979323846\n-2643383279"}) {
    CAPTURE(text);
    CHECK_FALSE(open_contents({text}).negative);
  }
  CHECK(read("3238", {.starts_at = 15}) == "3238");
  CHECK(read("3238", {.starts_at = 1}) == "3238");
}

TEST_CASE("what could be digits or decoration is refused, with the line and the cause") {
  const std::string rows = "3.\n1415926535 8979323846\n2643383279 5028841971\n";
  check_refusal({""}, "no digits");
  check_refusal({"3."}, "no digits");
  check_refusal({"Took 12 s\n"}, "no digits");
  check_refusal({"\x1f\x8b\x08\x01\x02\x03 77\n\x05\x06"}, "compressed");
  check_refusal({rows + "69399375l0 5820974944\n"},
                "line 4: \"l0 5820974944\" stands among the digits, at place 49");
  check_refusal({rows + "693?9\n"}, "at place 44");
  check_refusal({rows + "12 cores\n"}, "line 4");
  check_refusal({rows + "and then 6939937510\n"}, "line 4");
  check_refusal({rows + "6939\0\0\0\0"s}, "line 4: a stretch of it is zeroed");
  check_refusal({test::utf16(rows) + "\0\0"s}, "zeroed");
  check_refusal({rows + "69&#51;9"}, "escape");
  test::Random random(9);
  for (const std::string form : {"{:.2E},{}\n", "{:.0e},{}\n"}) {
    std::string table = "place,digit\n";
    for (int place = 1; place <= 300; ++place)
      table += fmt::format(fmt::runtime(form), 1.0 * place, random() % 10);
    check_refusal({table}, "line 2");
  }
  check_refusal({"a = \"3.14159265358979323846\"\na += \"264\"\n"}, "line 2");
  check_refusal({"14159265358979323846,97\n26433832795028841971,92\n69399375105820974944,13\n"}, "column");
  check_refusal({"Pi = 3.14159\n265358979323846264338327950288419716\n"}, "line 1");
  check_refusal({"Pi = 3.1415926535...\n14159265358979323846264338327950"}, "line 1");
  check_refusal({"Pi (3.14159265358979) to 32 places\n14159265358979323846264338327950"}, "line 1");
  check_refusal({"3.14159265358979323846\n264338327950\nSeconds:\n12\n"}, "line 4");
  check_refusal({"3.14159265358979x23846"}, "line 1: \"x23846\" stands among the digits, at place 15");
  check_refusal({"3." + std::string(100, '1') + "a" + std::string(100, '2')}, "at place 101");
  check_refusal({rows + "Seconds:\n12\n"}, "line 5: \"12\" could be more digits or a note");
  check_refusal({"3." + std::string(1000, '1') + "\n1000\n"}, "line 2");
  check_refusal({"23538526683701\n9985.407899\n"}, "line 1");
  check_refusal({"1415926535\n0.53\n"}, "line 1");
  check_refusal({"20\n14159265358979323846\n"}, "line 1: \"20\" could be a title");
  check_refusal({rows + "3.141592653589793238462643\n"}, "starts a second number");
  check_refusal({rows + "6.39937510 5820974944\n"}, "line 4");
  check_refusal({rows + "\n1998\n"}, "line 5");
  check_refusal({"3.14159e0\n26535897932384"}, "exponent");
  check_refusal({"3.243f6a8885a308d3?3198a2e"}, "at place 17");
  check_refusal({"14159755 8"}, "line 1: a number could be digits or a label");
  check_refusal({test::utf16(rows) + "6939"}, "another encoding");
  check_refusal({test::utf16(rows) + "6"}, "UTF-16");
  check_refusal({rows}, "cannot stand at place 7", {.starts_at = 7});
}

TEST_CASE("a table whose digits are empty or missing is refused") {
  for (const std::string form :
       {"{0}\n", "{0},\n", "\"{0}\",\"\"\n", "{0},NaN\n", "{1},{2},\n", "<td>{0}</td><td></td>\n"}) {
    for (const int rows : {7, 300, 20'000}) {
      std::string table = "place,digit\n";
      for (int row = 1; row <= rows; ++row)
        table += fmt::format(fmt::runtime(form), row, 50 * row - 49, 50 * row);
      CAPTURE(form, rows);
      CHECK_THROWS_AS(read(table), InputError);
    }
  }
  check_refusal({"place,digit\n1,\n2,\n3,\n4,\n5,\n6,\n"}, "line 7: \"6,\" counts on");
}

TEST_CASE("the reader says what it skipped") {
  const DigitFile file =
      open_contents({"Title\nof 2 lines\npi = 3.\n1415926535 8979323846 : 20\nPage 2\n"
                     "2643383279 5028841971 : 40\nThe end\n"});
  Files notes;
  for (const std::string& note : file.skipped) notes.push_back(note.substr(file.name.size()));
  CHECK(notes == Files{", line 1: the text before the digits, \"Title\"", ", line 5: the note, \"Page 2\"",
                       ", line 7: the note, \"The end\"", ": 2 label(s)"});
  CHECK(open_contents({"3.14159\n"}).skipped.empty());
}

TEST_CASE("random digits come back from random layouts") {
  for (int seed = 0; seed < test::trials(1500); ++seed) {
    test::Random random(seed);
    const int base = seed % 3 == 0 ? 16 : 10;
    const std::string digits =
        random_digits(40 + random() % (seed % 100 == 0 ? 100'000 : 2000), base, random);
    const std::string content = test::random_layout(digits, random);
    CAPTURE(seed, content.substr(0, 300),
            content.substr(content.size() - std::min<u64>(content.size(), 200)));
    const DigitFile file = open_contents({content});
    CHECK(file.base == base);
    CHECK((digits_of(file) == digits));
  }
}

TEST_CASE("under any wrapping, no digit is skipped and none is made up") {
  for (int seed = 0; seed < test::trials(1000); ++seed) {
    test::Random random(seed);
    const int base = seed % 3 == 0 ? 16 : 10;
    const std::string digits = random_digits(600 + random() % 600, base, random);
    const std::string content = test::random_wrapping(digits, random);
    CAPTURE(seed, content.substr(0, 300), content.substr(content.size() - 200));
    std::string found;
    CHECK_NOTHROW(found = read(content));
    CHECK((found == digits));
  }
}

TEST_CASE("a few rows with bare labels are read or refused, and never misread") {
  int read_whole = 0;
  for (int seed = 0; seed < test::trials(600); ++seed) {
    test::Random random(seed);
    const std::size_t width = std::array{8, 10, 50}[random() % 3];
    const std::string digits = random_digits(width + random() % (2 * width), 10, random);
    const char* const form = std::array{"{2} {1}\n", "{0} {2}\n", "{2},{1}\n", "{0},{1},{2}\n"}[seed % 4];
    std::string content = "3.\n";
    for (std::size_t at = 0; at < digits.size(); at += width) {
      const std::string row = digits.substr(at, width);
      content += fmt::format(fmt::runtime(form), at + 1, at + row.size(), row);
    }
    CAPTURE(content);
    try {
      const std::string found = read(content);
      CHECK(found == digits);
      ++read_whole;
    } catch (const InputError&) {
      continue;
    }
  }
  CHECK(read_whole > test::trials(100));  // refusing them all would be no pass
}

TEST_CASE("numbered rows may be split over files, with a short last part") {
  test::Random random(7);
  const std::string digits = random_digits(1003, 10, random);
  for (const std::string form : {"{0:6}\t{3}\n", "{1} {3}\n", "{3} {2}\n", "{1},{2},{3}\n", "DATA {3}\n"}) {
    for (const std::size_t split : {950, 1000}) {
      Files parts(2);
      for (std::size_t at = 0; at < digits.size(); at += 50) {
        const std::string row = digits.substr(at, 50);
        parts[at < split ? 0 : 1] +=
            fmt::format(fmt::runtime(form), at / 50 + 1, at + 1, at + row.size(), row);
      }
      CAPTURE(parts[1]);
      CHECK((digits_of(open_contents(parts)) == digits));
    }
  }
}

TEST_CASE("a range of long plain text has the places of a whole reading, whatever breaks it") {
  test::Random random(3);
  const std::string digits = random_digits(400'000, 10, random);
  for (const char* gap : {"", "\n", " ", "\r\n", "\u200b", "<wbr>"}) {
    const DigitFile file = open_contents({"3." + std::string(digits).insert(175'001, gap) + "\n"});
    CHECK(file.places == digits.size());
    CHECK(PlaceReader(file).read(390'001, 3) == digits.substr(390'000, 3));
  }
  check_refusal({"3." + std::string(digits).insert(175'001, "?")}, "at place 175002");
}

TEST_CASE("digits behind a word are never skipped") {
  for (const std::string rows : {"1415926535 8979323846\n2643383279 5028841971\n", "14159 26535\n89793\n",
                                 "141592653589793238462643383279\n"}) {
    for (const std::string note :
         {"continued: {}", "\nand the rest {}", "Page 2, continued: {}", "more digits: {} (end)"}) {
      for (const std::size_t count : {1, 2, 3, 4, 5, 10, 11, 30}) {
        const std::string line = fmt::format(fmt::runtime(note), std::string(count, '7'));
        check_refusal({"3." + rows + line + "\n"}, "could be");
      }
    }
    check_refusal({"first: 77777\n" + rows + rows}, "line 1");
    check_refusal({"NaN, 1\n" + rows + rows}, "line 1");
    check_refusal({"pi = 3.77\n" + rows + rows}, "line 1");
  }
}

TEST_CASE("a damaged group is not taken for a word, nor a row's last digit for a label's thousands") {
  check_refusal({"113l 1071 2872 2322 7340\n8401 7852 5411 5189 5475\n"}, "line 1");
  check_refusal({"3.243f6a88 85a308d3\n13198a2e 0Odfecba\n"}, "line 2");
  test::Random random(8);
  const std::string digits = random_digits(400, 10, random);
  std::string table = "3.\n";
  for (std::size_t at = 0; at < digits.size(); at += 10)
    table += fmt::format("{} {}\n", fmt::join(digits.substr(at, 10), " "), at + 10);
  CHECK(read(table) == digits);
}

TEST_CASE("an exponent moves the point") {
  CHECK(read("3.14159e-2") == "0314159");
  CHECK(read(".314159E-01") == "0314159");
  CHECK(read("3.14159e+2") == "159");
  CHECK((read("3.14e-200000") == std::string(199'999, '0') + "314"));
  CHECK(open_contents({"3.14159e-2"}).integer_part == "0");
}

TEST_CASE("hex letters are never taken for decoration") {
  CHECK(read("0.1a1a1a1a1a1a1a1a") == "1a1a1a1a1a1a1a1a");
  CHECK(read("0.aaaaaaaaaa") == "aaaaaaaaaa");
  CHECK(read("0.00000a") == "00000a");
  const std::string period = std::string(39, '2') + 'a';
  check_refusal({"0." + period + period + period + "22"}, "line 1");
  check_refusal({"0." + period}, "--base 16");
  check_refusal({"243f6a88 85a308d3\n3.0E+01,9\n"}, "line 2");
  check_refusal({"243f6a88 85a308d3\n3E+01,9\n"}, "has an exponent");
}

TEST_CASE("a stray character near the end does not take other digits with it", "[long]") {
  for (int seed = 0; seed < test::trials(1000); ++seed) {
    test::Random random(seed);
    const std::string good = random_digits(100 + random() % 1000, 10, random);
    std::string digits = good;
    const char stray = "xOl?!:.#(-\xb1"[random() % 11];
    digits[digits.size() - 1 - random() % 30] = stray;
    const std::string content = test::random_layout(digits, random);
    CAPTURE(seed, stray, content.substr(content.size() - std::min<u64>(content.size(), 150)));
    try {
      const std::string found = read(content);
      CHECK_FALSE((good.starts_with(found) && found.size() + 1 < good.size()));
    } catch (const InputError&) {
      continue;
    }
  }
}

TEST_CASE("a stray character in the first row does not turn digits into a title") {
  for (const std::string start : {"3.", "3.\n", "pi = 3.", "Title\n"}) {
    for (const std::size_t at : {1, 2, 5, 9, 11, 12, 19}) {
      for (const char stray : "xO?!:.#("s) {
        std::string rows = "2718281828 4590452353\n6028747135 2662497757\n2470936999 5957496696\n";
        rows[at] = stray;
        if (stray != '.' || start != "Title\n") check_refusal({start + rows}, ", line ");
      }
    }
  }
}

TEST_CASE("lines may end anywhere near the seams of the buffer") {
  test::Random random(1);
  const std::string digits = random_digits(600'000, 10, random);
  for (const std::size_t seam : {1U << 15, 7U << 12, 1U << 17}) {
    for (std::size_t length = seam - 12; length <= seam + 2; ++length) {
      const DigitFile file =
          open_contents({"3." + digits.substr(0, length) + "\r\n" + digits.substr(length)});
      CHECK((digits_of(file) == digits));
      PlaceReader reader(file);
      reader.read(length + 1, 1);
      CHECK(reader.location() == file.name + ", line 2");
      CHECK(read("3." + digits.substr(0, length) + " (the end)").size() == length);
    }
  }
}
