#include "support/digit_files.hpp"

#include <cstring>

#include "digits/ycd.hpp"
#include "platform/error.hpp"
#include "support/program.hpp"
#include "support/test.hpp"

namespace pidigits::test {

DigitFile open_contents(const Files& contents, ReadOptions options) {
  const Scratch scratch;
  Files paths;
  for (const std::string& content : contents) {
    const std::string name = "file" + std::to_string(paths.size());
    scratch.write(name, content);
    paths.push_back(scratch.path(name));
  }
  return open_digit_files(paths, options);
}

std::string digits_of(const DigitFile& file) {
  std::string digits;
  const auto reader = file.read();
  for (auto piece = reader->next(); !piece.empty(); piece = reader->next()) digits += piece;
  REQUIRE(digits.size() == file.places);
  return digits;
}

void check_refusal(const Files& contents, const std::string& cause, ReadOptions options) {
  std::string message = "(accepted)";
  try {
    digits_of(open_contents(contents, options));
  } catch (const InputError& error) {
    message = error.what();
  }
  CAPTURE(contents[0].substr(0, 300), message, cause);
  CHECK(message.find(cause) != std::string::npos);
}

std::string random_digits(std::size_t count, int base, Random& random) {
  std::string digits = "1";
  while (digits.size() < count) digits += "0123456789abcdef"[random() % base];
  return digits;
}

std::string written_ycd(int base, std::string_view digits, std::size_t piece) {
  std::string bytes;
  const auto writer = ycd_writer({base, 1, digits.size()}, [&](std::string_view more) { bytes += more; });
  for (std::size_t at = 0; at < digits.size(); at += piece) writer->write(digits.substr(at, piece));
  writer->finish();
  REQUIRE(bytes.size() <= writer->max_bytes());
  return bytes;
}

std::string ycd_block(int id, u64 first_word, u64 second_word, int total) {
  std::string words(16, '\0');
  std::memcpy(words.data(), &first_word, 8);
  std::memcpy(words.data() + 8, &second_word, 8);
  return "#Compressed Digit "
         "File\r\n\r\nFileVersion:\t1.0.0\r\n\r\nBase:\t10\r\n\r\nFirstDigits:\t3.14\r\n\r\n"
         "Unknown:\tkey\r\n\r\nTotalDigits:\t" +
         std::to_string(total) + "\r\n\r\nBlocksize:\t20\r\nBlockID:\t" + std::to_string(id) +
         "\r\n\r\nEndHeader\r\n\r\n" + '\0' + words + "\xff\xff\xff\xff\xff\xff\xff\xff junk";
}

}  // namespace pidigits::test
