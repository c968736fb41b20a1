// Whatever the .ycd reader accepts survives being written and read again.
#include "digits/ycd.hpp"
#include "fuzz/harness.hpp"

using namespace pidigits;

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  // Each signature starts another block.
  constexpr std::string_view kSignature = "#Compressed Digit File";
  std::vector<std::string> blocks;
  for (std::string_view rest(data, size); rest.starts_with(kSignature);) {
    rest.remove_prefix(blocks.emplace_back(rest.substr(0, rest.find(kSignature, 1))).size());
  }
  const auto reading = fuzz::read(blocks);
  if (!reading) return 0;

  std::string bytes;
  const auto writer = ycd_writer({reading->file.base, 1, reading->file.places},
                                 [&](std::string_view more) { bytes += more; });
  writer->write(reading->digits);
  writer->finish();
  const auto again = fuzz::read({bytes});
  fuzz::require(again && again->digits == reading->digits && bytes.size() <= writer->max_bytes());
  return 0;
}
