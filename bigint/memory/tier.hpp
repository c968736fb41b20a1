// Memory is an ordered list of tiers, from fast to large: the device's own, then a card's host, then disks or
// other ranks. A number that a tier has no room for spills to the next.
#pragma once

#include <bit>
#include <optional>

#include "platform/portable.hpp"

namespace pidigits {

// Sizes are in bytes.
struct Tier {
  u64 bytes = 0;
  // A long number spills where it would reach into the last so many, which are kept for the work on it.
  u64 reserve = 0;
  // For a byte to move between here and the device. Each rank of a pool has a link of this rate.
  double byte_seconds = 0;
  // Kernels cannot address an external tier, so its numbers pass through the device in pieces of at most this
  // size: see ../external. Only the last tier may be external.
  u64 piece_bytes = 0;
  // The peak that a dry run found, which is allocated once. Without it, the device's buffers are allocated
  // one by one, and another tier is allocated whole.
  std::optional<u64> planned = {};
  // The most that one number may take: see DeviceInfo::max_buffer.
  u64 max_buffer = UINT64_MAX;

  bool is_external() const { return piece_bytes != 0; }
};

// The ranks that pool their memory as the last tier, and share the work on it.
struct Pooling {
  u64 rank = 0, ranks = 1;
  u64 max_local_limbs = UINT64_MAX;    // of a number that rank 0 keeps; by default, of any that fits
  u64 bytes = 0;                       // the first so many of the tier; the rest is on a disk
  u64 stripe_bytes = kMinStripeBytes;  // the ranks hold stripes of this size in turn
  u64 card_bytes = 0;  // the first so many of a rank's part lie on its card, and the rest in its host
  bool has_cpu_transform = false;  // on every rank, with the room to share it

  static constexpr u64 kMinStripeBytes = 256 << 10;
};

// An external number is a Limbs like any other, but its address lies where no real one can, and only names a
// place in the tier.
inline constexpr u64 kExternalAddress = u64{1} << 60;
inline bool is_external(const void* address) { return std::bit_cast<u64>(address) >= kExternalAddress; }
inline u64 external_offset(const void* address) { return std::bit_cast<u64>(address) - kExternalAddress; }

// So many pieces are in the host's memory at a time. Beside a product's blocks, each needs some slack.
inline constexpr u64 kPieceBuffers = 3;
inline constexpr u64 kPieceSlackBytes = 8 << 10;

}  // namespace pidigits
