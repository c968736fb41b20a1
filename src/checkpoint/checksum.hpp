// The checksum of a piece's file.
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

// That of the newest version of the format.
std::unique_ptr<Checksum> make_checksum();

// The same in one call.
u64 hash_of(std::span<const std::byte> bytes);

}  // namespace pidigits
