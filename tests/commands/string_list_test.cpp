#include "commands/search/string_list.hpp"

#include "commands/search/list_matcher.hpp"
#include "platform/error.hpp"
#include "support/digit_files.hpp"
#include "support/program.hpp"
#include "support/test.hpp"

namespace pidigits::test {
namespace {

using Strings = std::vector<std::string>;

StringList list_with(const std::string& content) {
  const Scratch scratch;
  scratch.write("list", content);
  return StringList(scratch.path("list"));
}

std::string utf16_of(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8);
  }
  return bytes;
}

TEST_CASE("a list of strings is read as people save it") {
  const std::u16string wide = u"\ufeff007\r\n\r\n1\u00a0000\r\n14.03.79\r\n";
  for (const std::string& content :
       Strings{"007\n1 000\n14.03.79", "\ufeff007\r\n1_000\r\n14.03.79\r\n\r\n", "007\r1000\r14.03.79\r",
               "\n  007\t\n \n1\u202f000\n14.03.79 \n", "'007,,\n,,\n\"1,000\",,\n\"14.03.79\";\n",
               utf16_of(wide, false), utf16_of(wide, true), utf16_of(wide.substr(1), false)}) {
    CAPTURE(content);
    const StringList list = list_with(content);
    CHECK(list.patterns(10) == Strings{"007", "1000", "140379"});
    CHECK(list.strings().back() == "14.03.79");
  }
  CHECK(list_with("0xC0FFEE").patterns(16) == Strings{"c0ffee"});
}

TEST_CASE("what is not a list of strings is refused, with its line") {
  for (const auto& [content, cause] : std::vector<std::pair<std::string, std::string>>{
           {"date\n123\n", "line 1: 'date'"},
           {"1\r\n\r\n2;3\r\n", "line 3: '2;3'"},
           {"1\n1.23E+11\n", "line 2"},
           {utf16_of(u"\ufeff12\uff13", false), "line 1"},
           {"1\n12,34\n", "line 2: '12,34' could be several columns"},
           {"1,141\n", "several columns"},
           {"\"12\",\"34\"\n", "several columns"},
           {"12    34\n", "several columns"},
           {utf16_of(u"\ufeff12", false) + "3", "save it as UTF-8"},
           {"\r\n", "no strings"}}) {
    CAPTURE(content);
    try {
      list_with(content).patterns(10);
      FAIL("it was accepted");
    } catch (const InputError& error) {
      CHECK(has(error.what(), cause));
    }
  }
}

TEST_CASE("each of many strings is found where it first occurs") {
  Random random(6);
  for (int round = 0; round < trials(60); ++round) {
    const int base = round % 2 == 0 ? 10 : 16;
    std::string digits = random_digits(round % 10 == 0 ? 150'000 : 500, base, random);
    // Few kinds of digit make long strings share their keys, and zeros look like the padding before place 1.
    if (round % 3 == 0)
      std::ranges::transform(digits, digits.begin(), [](char c) { return c == '1' ? '1' : '0'; });
    Strings patterns{digits.substr(0, 1), '0' + digits.substr(0, 9), digits.substr(digits.size() - 17),
                     digits + '0'};
    for (int i = 0; i < 200; ++i) {
      patterns.push_back(digits.substr(random() % digits.size(), 1 + random() % 40));
      if (i % 4 == 0) patterns.back().front() = '7';
      if (i % 50 == 0) patterns.push_back(patterns.back());
    }
    FirstPlaces expected;
    for (const std::string& pattern : patterns) {
      const std::size_t at = digits.find(pattern);
      expected.push_back(at == std::string::npos ? std::nullopt : std::optional<u64>(7 + at));
    }
    ListMatcher matcher(patterns, 7);
    const std::size_t piece = 1 + random() % (digits.size() > 500 || round % 4 == 0 ? digits.size() : 20);
    for (std::size_t at = 0; at < digits.size(); at += piece) matcher.take(digits.substr(at, piece));
    CAPTURE(round);
    CHECK((matcher.places() == expected));
  }
}

// Compared one by one at each place, these would take hours.
TEST_CASE("strings that share their ends, or nearly match everywhere, take linear time") {
  const std::string threes(1'000'000, '3');
  Strings patterns(30'000, "3");
  for (int i = 0; i < 40'000; ++i) patterns.push_back(std::to_string(i) + '1' + threes.substr(0, 16));
  patterns.push_back(threes.substr(0, 200'000) + '1' + threes.substr(0, 200'000));
  patterns.insert(patterns.end(), 40'000, "4");
  ListMatcher matcher(patterns, 1);
  matcher.take(threes);
  CHECK(std::ranges::count(matcher.places(), std::optional<u64>(1)) == 30'000);
  CHECK(std::ranges::count(matcher.places(), std::optional<u64>()) == 80'001);
  matcher.take('1' + threes);
  CHECK(matcher.places()[70'000] == 800'001);
  CHECK(matcher.places()[30'033] == 999'999);
}

TEST_CASE("a list that is all found wants no more digits") {
  const Strings patterns{"41", "265", "41"};
  ListMatcher matcher(patterns, 1);
  CHECK(matcher.take("1415926"));
  CHECK_FALSE(matcher.take("5"));
  CHECK(matcher.places() == FirstPlaces{2, 6, 2});
}

}  // namespace
}  // namespace pidigits::test
