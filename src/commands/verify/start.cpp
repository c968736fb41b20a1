#include "commands/verify/start.hpp"

#include "formula/constant.hpp"
#include "formula/names.hpp"

namespace pidigits {

ReadOptions expecting(const Constant* constant, ReadOptions options) {
  constexpr u64 kPlaces = 64;
  if (constant == nullptr) return options;
  options.decimal_start = start_of(constant, 10, kPlaces);
  options.hex_start = start_of(constant, 16, kPlaces);
  return options;
}

NumberStart start_of(const Constant* constant, int base, u64 places) {
  NumberStart start;
  const Job job{.digits = places, .base = base, .device = Device{}, .threads = 1, .constant = constant};
  start.integer_part = run(job, [&](std::string_view digits) { start.places += digits; }).integer_part;
  return start;
}

// Without a point, a file's places may begin with the integer part.
std::optional<std::string> recognise_constant(const DigitFile& file) {
  constexpr u64 kPlaces = 8;
  if (file.first_place != 1 || file.places < kPlaces) return std::nullopt;
  std::string found = file.integer_part;
  PlaceReader reader(file);
  for (u64 place = 1; place <= kPlaces; ++place) found += reader.read(place, 1);
  for (const Example& example : examples()) {
    const Constant constant = Constant::of_expression(example.expression);
    if (constant.is_pi()) continue;
    const auto [integer_part, places] = start_of(&constant, file.base, kPlaces);
    if ((integer_part + places).starts_with(found) || places == found) return constant.name;
  }
  return std::nullopt;
}

}  // namespace pidigits
