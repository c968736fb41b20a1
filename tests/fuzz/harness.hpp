// What the fuzz targets share. Any input may be refused with an InputError; anything else is a finding.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

#include "digits/digit_file.hpp"
#include "platform/error.hpp"

namespace pidigits::fuzz {

inline void require(bool holds) {
  if (!holds) std::abort();
}

struct Reading {
  DigitFile file;
  std::string digits;
};

// Reads files with these contents to their end.
inline std::optional<Reading> read(const std::vector<std::string>& contents, ReadOptions options = {}) {
  std::vector<int> descriptors;
  std::vector<std::string> paths;
  for (const std::string& content : contents) {
    const int descriptor = descriptors.emplace_back(memfd_create("digits", 0));
    require(write(descriptor, content.data(), content.size()) == static_cast<ssize_t>(content.size()));
    paths.push_back("/dev/fd/" + std::to_string(descriptor));
  }
  std::optional<Reading> reading;
  try {
    reading = Reading{open_digit_files(paths, options), ""};
    if (reading->file.places > 1 << 24) throw InputError("an exponent asks for too many zeros to hold");
    const auto reader = reading->file.read();
    for (auto piece = reader->next(); !piece.empty(); piece = reader->next()) reading->digits += piece;
    require(reading->file.places != 0 && reading->digits.size() == reading->file.places);
    require(reading->digits.find_first_not_of("0123456789abcdef", 0, reading->file.base) ==
            std::string::npos);
    const u64 middle = reading->file.places / 2;
    require(PlaceReader(reading->file).read(reading->file.first_place + middle, 1)[0] ==
            reading->digits[middle]);
  } catch (const InputError&) {
    reading.reset();
  }
  for (const int descriptor : descriptors) require(close(descriptor) == 0);
  return reading;
}

}  // namespace pidigits::fuzz
