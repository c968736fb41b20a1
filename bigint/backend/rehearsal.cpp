#include "bigint/backend/rehearsal.hpp"

namespace pidigits {
namespace {

// Addresses are never followed. They tell operands apart, and where each lies.
constexpr u64 kDeviceAddress = 1 << 12;
constexpr u64 kSpillAddress = u64{1} << 56;

}  // namespace

u64* Rehearsal::map(Place place, u64 /*size*/) {
  return std::bit_cast<u64*>((place.spilled ? kSpillAddress : kDeviceAddress) + place.offset * sizeof(u64));
}

void Rehearsal::combine_whole(const Combination& sum, const Limbs& /*scratch*/) {
  count_traffic({sum.out, sum.a.x.low(sum.out.size), sum.b.x.low(sum.out.size)});
}

void Rehearsal::multiply_whole(std::span<const Product> products, const Limbs& /*scratch*/) {
  for (const auto& [out, terms, first] : products)
    count_traffic({out, terms[0].x, terms[0].y, terms[1].x, terms[1].y});
}

void Rehearsal::count_traffic(std::initializer_list<Limbs> numbers) {
  for (const Limbs& number : numbers) {
    if (std::bit_cast<u64>(number.data) >= kSpillAddress)
      spill_traffic_ += number.size * number.count * sizeof(u64);
  }
}

}  // namespace pidigits
