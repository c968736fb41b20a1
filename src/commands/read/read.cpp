#include "commands/read/read.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "commands/read/start.hpp"
#include "platform/error.hpp"

namespace pidigits {
namespace {

constexpr u64 kStartPlaces = 64;
constexpr u64 kTellingDigits = 64;  // so many hex digits lack a letter only once in 10^13 times

PlaceRange start_range(const DigitFile& file) {
  return {file.first_place, file.first_place + std::min(file.places, kStartPlaces) - 1};
}

std::string first_places(const DigitFile& file) {
  std::string places;
  read_places(file, start_range(file), [&](std::string_view digits) {
    places += digits;
    return true;
  });
  return places;
}

bool has_digit_above(const DigitFile& file, char limit) {
  const auto has_one = [&](std::string_view digits) {
    return std::ranges::any_of(digits, [&](char digit) { return digit > limit; });
  };
  bool found = has_one(file.integer_part);
  read_places(file, file.range(),
              [&](std::string_view digits) { return !(found = found || has_one(digits)); });
  return found;
}

// Rounding may have added 1 to the last of these places, and carried out of the first.
bool begins_as(const DigitFile& file, const Constant& constant) {
  const NumberStart start = start_of(&constant, file.base, start_range(file));
  const std::string places = first_places(file);
  const mpz_class truncated(start.places, file.base);
  const mpz_class found(places, file.base);
  return found == truncated || found == truncated + 1 || mpz_class('1' + places, file.base) == truncated + 1;
}

void require_plausible_base(const DigitFile& file, const Constant* constant) {
  const bool states_its_base = !file.quoted_starts.empty();
  if (states_its_base || file.integer_part.size() + file.places < kTellingDigits) return;
  const bool binary = !has_digit_above(file, '1');
  if (!binary && (file.base == 10 || has_digit_above(file, '9'))) return;
  if (constant != nullptr && begins_as(file, *constant)) return;
  throw InputError(fmt::format("{} {}, and {}", file.name,
                               binary ? "has only the digits 0 and 1, so it looks like base 2"
                                      : "has no letter, so it is not hex by its looks",
                               constant != nullptr ? "does not begin as the constant does"
                                                   : "is read only if --constant names its value"));
}

}  // namespace

DigitFile open_number(const std::vector<std::string>& paths, ReadOptions options, const Constant* constant) {
  // How a huge number starts would take long to find, and tells nothing about a file of its significand.
  constexpr double kHugeBits = 1 << 22;
  if (constant != nullptr && constant->primary.log2_upper() > kHugeBits) constant = nullptr;
  if (constant != nullptr) {
    options.decimal_start = start_of(constant, 10, {1, kStartPlaces});
    options.hex_start = start_of(constant, 16, {1, kStartPlaces});
  }
  DigitFile file = open_digit_files(paths, options);
  require_plausible_base(file, constant);
  return file;
}

void read_places(const DigitFile& file, PlaceRange range, const std::function<bool(std::string_view)>& take,
                 const ProgressListener& progress) {
  constexpr u64 kPieceDigits = 1 << 18;  // stays in the cache
  PlaceReader reader(file);
  std::string piece;
  for (u64 done = 0; done < range.count();) {
    const u64 length = std::min(kPieceDigits, range.count() - done);
    piece.clear();
    while (piece.size() < length)
      piece += reader.read(range.first + done + piece.size(), length - piece.size());
    if (!take(piece)) return;
    done += length;
    if (progress) progress("reading", static_cast<double>(done) / static_cast<double>(range.count()));
  }
}

std::string signed_integer_part(const DigitFile& file, const Constant* constant) {
  constexpr u64 kFewestCompared = 8;  // places; fewer may agree by chance
  if (!file.integer_part.empty()) return (file.negative ? "-" : "") + file.integer_part;
  if (file.negative) return "-0";  // as bc writes it: -.5
  if (file.first_place != 1 || file.places < kFewestCompared) return "";
  const NumberStart start = start_of(constant, file.base, start_range(file));
  return first_places(file) == start.places ? start.integer_part : "";
}

}  // namespace pidigits
