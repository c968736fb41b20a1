// Which ranks share a device. A rank cannot tell alone: where a scheduler binds each to a card of its own,
// every rank sees only that one, and calls it cuda:0.
#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include "platform/device.hpp"

namespace pidigits::mpi {

// Where a rank computes.
struct Placement {
  std::optional<CardUuid> card;
  int ranks_on_machine = 1;
  bool has_cpu_transform = false;
};

// Counts the placement itself. A rank without a card, or with one that has no UUID, shares its machine's
// memory with all who are there.
inline int ranks_on_device(const Placement& placement, std::span<const Placement> all) {
  if (!placement.card) return placement.ranks_on_machine;
  return static_cast<int>(std::ranges::count(all, placement.card, &Placement::card));
}

}  // namespace pidigits::mpi
