#include "commands/read/start.hpp"

#include "engine/run.hpp"
#include "formula/names.hpp"
#include "platform/error.hpp"

namespace pidigits {
namespace {

NumberStart proven_start(const Constant* constant, int base, PlaceRange places) {
  NumberStart start;
  const DigitSink take = from_place(places.first, [&](std::string_view digits) { start.places += digits; });
  const Job job{.digits = places.last, .base = base, .device = Device{}, .threads = 1, .constant = constant};
  start.integer_part = run(job, take).integer_part;
  return start;
}

}  // namespace

NumberStart start_of(const Constant* constant, int base, PlaceRange places) {
  try {
    return proven_start(constant, base, places);
  } catch (const BoundaryError&) {
    // A step away from zero, far smaller than the last place, gets off the boundary and keeps its digits.
    const mpq_class step(1, mpz_class(1) << gmp_count(4 * places.last + 8));
    const Constant above = linear_map(*constant, 1, step);
    NumberStart start = proven_start(&above, base, places);
    if (!start.integer_part.starts_with('-')) return start;
    const Constant below = linear_map(*constant, 1, -step);
    return proven_start(&below, base, places);
  }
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
    const auto [integer_part, places] = start_of(&constant, file.base, {1, kPlaces});
    if ((integer_part + places).starts_with(found) || places == found) return constant.name;
  }
  return std::nullopt;
}

}  // namespace pidigits
