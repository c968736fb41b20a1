// A file of digits, whatever its format.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "digits/place_range.hpp"
#include "platform/portable.hpp"

namespace pidigits {

// One pass over digits.
class DigitReader {
 public:
  virtual ~DigitReader() = default;

  // The next digits after the point, as lower-case ASCII that lasts until the next call. Empty at the end.
  virtual std::string_view next() = 0;

  // Passes over at most `count` digits without reading them, and says how many. Wrapped text cannot.
  virtual u64 skip(u64 /*count*/) { return 0; }

  // Where those digits stand, for a message: "pi.txt, line 12".
  virtual std::string location() const = 0;
};

// How a .ycd header says that the number starts.
struct QuotedStart {
  std::string file;
  bool negative = false;
  std::string integer_part;
  std::string places;
};

struct DigitFile {
  std::string name;
  int base = 10;
  u64 first_place = 1;
  u64 places = 0;
  bool negative = false;
  std::string integer_part;  // without leading zeros; empty where the file has none
  i64 exponent = 0;          // of ten, where the digits were left as a significand
  std::vector<QuotedStart> quoted_starts = {};
  std::vector<std::string> skipped;  // what was taken for decoration, in words
  std::function<std::unique_ptr<DigitReader>()> read;

  u64 last_place() const { return first_place + places - 1; }
  PlaceRange range() const { return {first_place, last_place()}; }
};

// How the number that a file should hold begins. That tells its integer part from its places where there is
// no point, and hex from decimals where letters are rare.
struct NumberStart {
  std::string integer_part = "3";  // with its sign
  std::string places = {};  // pi needs none: they begin unlike its integer part, and soon show their base
};

// What the user says of the files. 0 leaves it to them.
struct ReadOptions {
  int base = 0;
  u64 starts_at = 0;
  // Which exponents stay beside their digits, instead of moving the point: none; those that would leave no
  // place or over a thousand zeros; or all. Only a single file can keep one.
  enum class Exponents { none, large, all } kept_exponents = Exponents::none;
  NumberStart decimal_start = {}, hex_start = {};
};

// No file holds a place beyond this, so sums of places cannot overflow.
inline constexpr u64 kFarthestPlace = u64{1} << 60;

// Opens text files in the order given, or .ycd blocks in any order, as one run of digits. Text is read
// through once, to count it. Throws FileError, or InputError with the line and the cause.
DigitFile open_digit_files(const std::vector<std::string>& paths, ReadOptions options = {});

// Hands out exactly the places asked for, in ascending order. In plain text and .ycd it seeks to them.
class PlaceReader {
 public:
  explicit PlaceReader(const DigitFile& file) : reader_(file.read()), place_(file.first_place) {}

  // From 1 to `most` digits, the first of them at `place`.
  std::string_view read(u64 place, u64 maximum);

  // The line of the digits that were read last.
  std::string location() const { return reader_->location(); }

 private:
  std::unique_ptr<DigitReader> reader_;
  std::string_view piece_;
  u64 place_;  // of piece_[0]
};

}  // namespace pidigits
