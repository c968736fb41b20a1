// The checksum of a piece's file, in each version of the format.
#pragma once

#include <memory>
#include <span>

#include "platform/portable.hpp"

namespace pidigits {

class Checksum {
 public:
  virtual ~Checksum() = default;

  virtual void add(std::span<const u64> words) = 0;
  // Of all the words so far.
  virtual u64 value() const = 0;
};

std::unique_ptr<Checksum> make_checksum(u64 version);

// The checksum of the newest version, in one call.
u64 hash_of(std::span<const std::byte> bytes);

}  // namespace pidigits
