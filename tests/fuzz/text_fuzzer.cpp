// The text reader invents no digit, and reads the same after the file is saved with other line ends.
#include "digits/text/characters.hpp"
#include "fuzz/harness.hpp"

using namespace pidigits;

namespace {

constexpr std::size_t kMaxBytes = 300'000;

// In an input that ends with the byte 1, that byte stands for a long run of digits. Short inputs then reach
// the seams of the buffer, and the rest stay fast.
std::string inflated(std::string_view input) {
  std::string text;
  for (const char c : input) {
    const bool run = c == 1 && input.ends_with("\1") && text.size() < kMaxBytes;
    text.append(run ? 12'287 : 1, run ? '7' : c);
  }
  return text;
}

bool is_subsequence(std::string_view digits, std::string_view text) {
  for (const char c : text) {
    if (!digits.empty() && digits[0] == (c | 0x20)) digits.remove_prefix(1);
  }
  return digits.empty();
}

std::string with_crlf(std::string_view text) {
  std::string saved;
  for (const char c : text) saved.append(c == '\n' ? "\r" : "").push_back(c);
  return saved;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const std::string text = inflated({data, size});
  if (text.starts_with("#Compressed")) return 0;
  const ReadOptions options{size % 8 == 0 ? 16 : 0, size % 5 == 0 ? size : 0};
  const auto reading = fuzz::read({text}, options);
  if (reading) {  // an exponent may stand for leading zeros
    const std::string digits = reading->file.integer_part + reading->digits;
    fuzz::require(
        is_subsequence(digits.substr(std::min(digits.find_first_not_of('0'), digits.size())), text));
  }
  // Bytes cannot be put into UTF-16 one at a time.
  if (text.size() == size && !pidigits::text::has_any(text, {"\r\0\xff", 3})) {
    const auto again = fuzz::read({with_crlf(text)}, options);
    fuzz::require(reading ? again && again->digits == reading->digits : !again);
  }
  return 0;
}
