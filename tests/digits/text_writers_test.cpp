#include <random>

#include "digits/writer.hpp"
#include "support/test.hpp"

namespace pidigits {
namespace {

const std::string kDigits = "14159265358979323846264338327950288419716939937510582097494459";

std::string written(WriterMaker make, Excerpt excerpt, std::string_view digits, std::size_t piece = 7) {
  std::string text;
  excerpt.last = excerpt.first + digits.size() - 1;
  const auto writer = make(excerpt, [&](std::string_view bytes) { text += bytes; });
  REQUIRE(text.empty());
  for (std::size_t at = 0; at < digits.size(); at += piece) writer->write(digits.substr(at, piece));
  writer->finish();
  CHECK(text.size() <= writer->max_bytes());
  return text;
}

TEST_CASE("each text format has its layout") {
  const Excerpt later{.first = 1001, .with_integer_part = false};
  CHECK(written(plain_writer, {}, kDigits) == "3." + kDigits + "\n");
  CHECK(written(plain_writer, later, kDigits) == kDigits + "\n");
  CHECK(written(grouped_writer, {}, kDigits) ==
        "3.\n"
        "1415926535 8979323846 2643383279 5028841971 6939937510  :  50\n"
        "5820974944 59                                           :  62\n");
  CHECK(written(grouped_writer, later, kDigits.substr(0, 50)) ==
        "1415926535 8979323846 2643383279 5028841971 6939937510  :  1050\n");
  CHECK(written(abridged_writer, {}, kDigits) == "3." + kDigits + "\n");
  CHECK(written(abridged_writer, {}, kDigits + kDigits) ==
        "3." + kDigits.substr(0, 50) + "..." + kDigits.substr(12) + "\n");
}

TEST_CASE("a file does not depend on the pieces that its digits came in") {
  std::mt19937_64 random(1);
  std::string digits(500'003, '0');
  for (char& digit : digits) digit = static_cast<char>('0' + random() % 10);
  for (const WriterMaker make : {plain_writer, grouped_writer, abridged_writer}) {
    const std::string whole = written(make, {}, digits, digits.size());
    for (const std::size_t piece : {1, 49, 50, 51, 65536}) CHECK((written(make, {}, digits, piece) == whole));
  }
}

TEST_CASE("plain digits reach the sink uncopied") {
  const char* received = nullptr;
  plain_writer({}, [&](std::string_view bytes) { received = bytes.data(); })->write(kDigits);
  CHECK(received == kDigits.data());
}

}  // namespace
}  // namespace pidigits
