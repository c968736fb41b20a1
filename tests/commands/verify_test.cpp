#include "commands/verify/verify.hpp"

#include <array>
#include <map>

#include "commands/read/read.hpp"
#include "commands/search/search.hpp"
#include "commands/verify/decimal_interval.hpp"
#include "digits/ycd.hpp"
#include "platform/error.hpp"
#include "support/layouts.hpp"
#include "support/program.hpp"
#include "support/test.hpp"

using namespace pidigits;

namespace {

constexpr std::string_view kAlphabet = "0123456789abcdef";
constexpr VerifyMethod kMethods[] = {VerifyMethod::recompute, VerifyMethod::bbp};

// The engine's own tests hold these digits against independent ones.
std::string pi(std::size_t count, int base = 10) {
  static std::map<int, std::string> known;
  std::string& digits = known[base];
  if (digits.empty()) {
    run({.digits = 200'000, .base = base, .device = Device{}},
        [&](std::string_view more) { digits += more; });
  }
  return digits.substr(0, count);
}

DigitFile file_with(const std::string& content, ReadOptions options = {}) {
  const test::Scratch scratch;
  scratch.write("digits", content);
  return open_number({scratch.path("digits")}, options, nullptr);
}

Verification judge(const std::string& content, VerifyJob job = {}, ReadOptions options = {}) {
  job.device = test::device();
  return verify(file_with(content, options), job);
}

Verdict verdict(const std::string& content, VerifyJob job = {}, ReadOptions options = {}) {
  return judge(content, job, options).finding.verdict;
}

std::string spoiled(std::string digits, std::size_t place, int base, std::size_t by = 5) {
  digits[place - 1] = kAlphabet[(kAlphabet.find(digits[place - 1]) + by) % base];
  return digits;
}

// One unit more in the last place.
std::string raised(std::string digits, int base) {
  std::size_t place = digits.size();
  while ((digits = spoiled(digits, place, base, 1))[place - 1] == '0') --place;
  return digits;
}

// A changed, lost or extra digit, or a lost or repeated stretch.
std::string damaged(std::string digits, int base, test::Random& random) {
  const std::size_t at = 1 + random() % (digits.size() - 60);
  switch (random() % 5) {
    case 0:
      return spoiled(digits, at + 1, base, 1 + random() % (base - 1));
    case 1:
      return digits.erase(at, 1);
    case 2:
      return digits.insert(at, 1, kAlphabet[random() % base]);
    case 3:
      return digits.erase(at, 10);
    default:
      return digits.insert(at, digits.substr(at, 50));
  }
}

std::vector<u64> places_of(const std::string& pattern, const std::string& digits, u64 first_place = 1) {
  std::vector<u64> places;
  for (auto at = digits.find(pattern); at != std::string::npos; at = digits.find(pattern, at + 1)) {
    places.push_back(first_place + at);
  }
  return places;
}

}  // namespace

TEST_CASE("random damage in a random layout is found at its place", "[device][heavy]") {
  for (int seed = 0; seed < test::trials(300); ++seed) {
    test::Random random(seed);
    const int base = seed % 3 == 0 ? 16 : 10;
    const std::string good = pi(100 + random() % 2000, base);
    const std::string digits = seed % 4 == 0 ? good : damaged(good, base, random);
    const std::string content = test::random_layout(digits, random);
    CAPTURE(seed, content.substr(0, 300));
    const Verification result = judge(content);
    const std::string truth = pi(digits.size(), base);
    const u64 agreeing = std::mismatch(digits.begin(), digits.end(), truth.begin()).first - digits.begin();
    CHECK(result.range.count() == digits.size());
    CHECK(result.finding.verdict == (digits == truth ? Verdict::correct : Verdict::wrong));
    CHECK(result.first_wrong.value_or(digits.size() + 1) == agreeing + 1);
  }
}

TEST_CASE("under random wrappings, a planted wrong digit is never correct") {
  for (int seed = 0; seed < test::trials(200); ++seed) {
    test::Random random(seed);
    const int base = seed % 3 == 0 ? 16 : 10;
    const std::string good = pi(600 + random() % 600, base);
    // The ends are where a digit is most easily taken for decoration.
    const std::size_t place =
        std::array<u64, 3>{2 + random() % 60, 2 + random() % 590, good.size() - random() % 12}[random() % 3];
    const std::string content = test::random_wrapping(spoiled(good, place, base), random);
    CAPTURE(seed, place, content.substr(0, 300));
    const Verification result = judge(content);
    CHECK(result.finding.verdict == Verdict::wrong);
    CHECK(result.first_wrong == place);
    CHECK(result.range.count() == good.size());
  }
  for (const char* content :
       {"3.1415926535&nbsp;0000000000", "3.1415926535-0000000000", "3.14159 00000 00000 00000 00000 00000",
        "3.1415926535\n0000000001\n0000000002\n0000000003\n0000000004", "<pre>3.1415926535\n000</pre>"}) {
    CAPTURE(content);
    CHECK(verdict(content) == Verdict::wrong);
  }
}

TEST_CASE("a sign, a false header and another base are not pi") {
  CHECK(judge("-3.14159").first_wrong == 0);
  CHECK(judge("13.14159").first_wrong == 0);
  CHECK_THROWS_WITH(judge("11." + std::string(31, '0') + std::string(31, '1')), ContainsSubstring("base 2"));
  CHECK_THROWS_WITH(judge("3." + pi(1001), {}, {.base = 16}), ContainsSubstring("not hex"));

  std::string ycd;
  const auto writer = ycd_writer({10, 1, 200}, [&](std::string_view bytes) { ycd += bytes; });
  writer->write(pi(200));
  writer->finish();
  const std::size_t quote = ycd.find("3.14159");
  CHECK(verdict(ycd) == Verdict::correct);
  CHECK(judge(std::string(ycd).insert(quote, "-")).first_wrong == 0);
  CHECK(judge(ycd.replace(quote, 7, "3.14158")).first_wrong == 5);
}

TEST_CASE("a shortened, lost or repeated row is found although the labels no longer fit") {
  const std::string gap = GENERATE(" : ", " ");
  const bool before = GENERATE(false, true);
  const std::size_t copies = GENERATE(1, 0, 2);  // of the damaged row; a single one loses its last digit
  for (std::size_t victim = 0; victim < 19; ++victim) {
    std::string content = "3.\n";
    for (std::size_t row = 0; row < 20; ++row) {
      std::string digits = pi(400).substr(20 * row, 20).insert(10, " ");
      if (row == victim && copies == 1) digits.pop_back();
      std::string line = std::to_string(20 * row + (before ? 1 : 20));
      line = before ? line.append(gap).append(digits) : digits.append(gap).append(line);
      for (std::size_t copy = 0; copy < (row == victim ? copies : 1); ++copy) content += line + '\n';
    }
    CAPTURE(content);
    const Verification result = judge(content);
    CHECK(result.range.count() == std::array<u64, 3>{380, 399, 420}[copies]);
    const u64 start = 20 * victim + std::array<u64, 3>{1, 20, 21}[copies];
    CHECK(result.first_wrong.value_or(0) - start < 3);  // a shifted digit can be right by chance
  }
}

TEST_CASE("the digits around the first wrong one are shown") {
  const Verification result = judge("3.\n" + spoiled(pi(2000), 777, 10).insert(700, "\n"));
  const Difference& difference = result.finding.difference.value();
  CHECK(difference.first_place == 757);
  CHECK(difference.expected == pi(797).substr(756));
  CHECK(difference.found == spoiled(pi(797), 777, 10).substr(756));
  CHECK(difference.location.ends_with("line 3"));
  CHECK(judge("3.15").finding.difference.value().expected == "14");
}

TEST_CASE("an end is rounded only where rounding to nearest gives it") {
  const VerifyJob job{GENERATE(VerifyMethod::recompute, VerifyMethod::bbp)};
  for (const int base : {10, 16}) {
    // From 761 on, the six nines carry.
    for (const std::size_t count : {1, 2, 3, 4, 5, 13, 32, 761, 762, 766, 767, 768, 5000, 5001, 5002, 5003}) {
      CAPTURE(job.method, base, count);
      const std::string good = pi(count, base);
      const bool rounds_up = 2 * kAlphabet.find(pi(count + 1, base).back()) >= static_cast<u64>(base);
      const auto of = [&](const std::string& digits) { return verdict("3." + digits, job, {base}); };
      CHECK(of(good) == Verdict::correct);
      CHECK(of(raised(good, base)) == (rounds_up ? Verdict::rounded : Verdict::wrong));
      CHECK(of(raised(raised(good, base), base)) == Verdict::wrong);
      CHECK(of(spoiled(good, count, base, base - 1)) == Verdict::wrong);
    }
  }
  CHECK(verdict("3.14160", job) == Verdict::wrong);
  CHECK(verdict("3." + spoiled(pi(767), 767, 10, 1), job) == Verdict::wrong);  // the carry is lost
  CHECK(judge("4.14159", job).first_wrong == 0);
}

TEST_CASE("only the file's own end can be rounded") {
  CHECK(verdict("000", {}, {.starts_at = 763}) == Verdict::rounded);
  CHECK(verdict("3.14169", {.count = 4}) == Verdict::wrong);
}

TEST_CASE("a range judges its places and no others", "[device]") {
  const std::string content = "3." + spoiled(pi(3000, 16), 2000, 16);
  for (const VerifyMethod method : kMethods) {
    CHECK(verdict(content, {method, 1900, 100}) == Verdict::correct);
    CHECK(verdict(content, {method, 2001}) == Verdict::correct);
    CHECK(judge(content, {method, 1900, 101}).first_wrong == 2000);
    CHECK(judge(content, {method, 2000, 1}).range.count() == 1);
    CHECK_THROWS_AS(judge(content, {method, 3001}), InputError);
    CHECK_THROWS_AS(judge(content, {method, 2999, 3}), InputError);

    const std::string fragment = pi(70'200, 16).substr(70'000);
    CHECK(verdict(fragment, {method}, {.starts_at = 70'001}) == Verdict::correct);
    CHECK(judge(spoiled(fragment, 100, 16), {method}, {.starts_at = 70'001}).first_wrong == 70'100);
    CHECK_THROWS_AS(judge(fragment, {method, 70'000}, {.starts_at = 70'001}), InputError);
  }
}

TEST_CASE("BBP catches any one wrong decimal, and says where it only spot-checks", "[device][heavy]") {
  const VerifyJob bbp{VerifyMethod::bbp};
  test::Random random(3);
  for (const std::size_t count : {50, 1300, 1400, 4096, 4097, 20'000}) {
    const Verification good = judge("3." + pi(count), bbp);
    CHECK(good.finding.verdict == Verdict::correct);
    CHECK(good.spot_checks.size() == (count > 1300 ? 2 : 0));
    for (const std::size_t place : {std::size_t{1}, std::size_t{2}, 1 + random() % count, count - 1, count}) {
      CAPTURE(count, place);
      const Verification result = judge("3." + spoiled(pi(count), place, 10), bbp);
      CHECK(result.finding.verdict == Verdict::wrong);
      CHECK_FALSE(result.first_wrong);
    }
  }
  CHECK_THROWS_AS(judge("26535", bbp, {.starts_at = 6}), InputError);

  const Verification missed = judge("3." + spoiled(pi(9000, 16), 4000, 16), bbp);
  CHECK(missed.finding.verdict == Verdict::correct);
  CHECK(missed.spot_checks.size() == 2);
}

TEST_CASE("hex places of a decimal file are judged by the decimals that settle them") {
  CHECK(hex_places_within(1) == 0);
  CHECK(hex_places_within(1000) == 830);
  CHECK(hex_places_within(1'000'000'000) == 830'482'023);
  const std::string content = "3." + spoiled(pi(5000), 3000, 10);  // 10^-3000 is 16^-2491.4
  CHECK(verdict(content, {VerifyMethod::bbp, 1, 2480}) == Verdict::correct);
  CHECK(judge(content, {VerifyMethod::bbp, 2400, 200}).finding.difference.value().place - 2490 < 3);
  CHECK(verdict("3." + pi(1000), {VerifyMethod::bbp, 1, 830}) == Verdict::correct);
  CHECK(verdict("3." + pi(1000), {VerifyMethod::bbp, 830, 1}) == Verdict::correct);
  CHECK_THROWS_AS(judge("3." + pi(1000), {VerifyMethod::bbp, 831, 1}), InputError);
}

TEST_CASE("matches overlap and span pieces") {
  test::Random random(4);
  for (int round = 0; round < test::trials(200); ++round) {
    std::string digits(round % 50 == 0 ? 200'000 : 300, '0');
    for (char& digit : digits) digit = kAlphabet[random() % 2];
    const std::size_t length = 1 + random() % 12;
    const std::string pattern = digits.substr(random() % 100, length);
    std::vector<u64> places;
    bool context_is_right = true;
    Matcher matcher(pattern, 7, [&](const Match& match) {
      places.push_back(match.place);
      const std::size_t start = match.place - 7;
      const std::size_t before = std::min(start, Match::kContext);
      context_is_right &= match.before == digits.substr(start - before, before) &&
                          match.after == digits.substr(start + length, Match::kContext);
      return true;
    });
    const std::size_t piece = 1 + random() % (round % 2 == 0 ? digits.size() : 5);
    for (std::size_t at = 0; at < digits.size(); at += piece) matcher.take(digits.substr(at, piece));
    matcher.finish();
    CHECK((places == places_of(pattern, digits, 7)));
    CHECK(context_is_right);
  }
}

TEST_CASE("a search reads files and computed digits alike", "[device][heavy]") {
  test::Random random(5);
  std::vector<u64> places;
  const MatchListener keep = [&](const Match& match) {
    places.push_back(match.place);
    return true;
  };
  for (int round = 0; round < 20; ++round) {
    const DigitFile file = file_with(test::random_layout(pi(3000), random));
    DigitSearch(file).find_all("99", keep);
    CHECK(places == places_of("99", pi(3000)));
    places.clear();
  }
  DigitSearch search(Job{.digits = 200'000, .device = test::device()});
  search.find_all("999999", keep);
  CHECK(places == std::vector<u64>{762, 193'034});
  const std::string end = pi(200'000).substr(199'980);
  CHECK(search.find_first("999999").value().place == 762);
  CHECK(search.find_first(end).value().place == 199'981);
  CHECK_FALSE(search.find_first("0123456789"));
  CHECK(search.find_each(std::vector<std::string>{end, "0123456789", "999999"}) ==
        FirstPlaces{199'981, std::nullopt, 762});
  CHECK_FALSE(DigitSearch(Job{.digits = 766, .device = test::device()}).find_first("999999"));
  CHECK_THROWS_AS(DigitSearch(Job{.digits = 10'000'000'000'000, .device = test::device()}).find_first("1"),
                  ResourceError);
}

TEST_CASE("a pattern is read as people type it") {
  CHECK(parse_pattern("14.03.1879", 10) == "14031879");
  CHECK(parse_pattern("3.14.15", 10) == "31415");
  CHECK(parse_pattern("0xC0 FF-EE", 16) == "c0ffee");
  for (const char* text : {"", "--", "c0ffee", "3.14"}) CHECK_THROWS_AS(parse_pattern(text, 10), InputError);
}
