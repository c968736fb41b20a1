// What differs in pieces of the format's first version, which are still read but no longer written.
#pragma once

#include <array>
#include <memory>

#include "checkpoint/checksum.hpp"
#include "checkpoint/piece.hpp"

namespace pidigits::version_1 {

// As it lies in the file. That version knew only pi, so it has no formula and no node.
struct Header {
  JobName::Method method;
  u64 base, first_place, digits;
  Milestone milestone;
  u64 precision, first, last;
  std::array<u64, 2> scalars;
  std::array<u64, 4> sizes;

  // What it lacks is 0.
  PieceHeader widened() const;
};

// The earlier words as one integer, modulo a prime. One follows the header, at word 17, and one is last.
std::unique_ptr<Checksum> make_checksum();

}  // namespace pidigits::version_1
