#include "library/operands.hpp"

#include "platform/error.hpp"

namespace pidigits::library {

void require_room(SharedDevice& device, double bits) {
  // Beyond any memory, and still far from overflowing a count of bits.
  if (bits > 0x1p60) throw ResourceError("not enough memory for a number of more than 2^60 bits");
  const auto size = static_cast<u64>(bits / kLimbBits);
  if (size <= device.short_limbs()) return;
  const DeviceLock held(device, size);
  held.calculator().memory().require_room(size);
}

}  // namespace pidigits::library
