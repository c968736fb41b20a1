// Which ranks share a device. A rank cannot tell alone: where a scheduler binds each to a card of its own,
// every rank sees only that one, and calls it cuda:0.
#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include "platform/cuda/cards.hpp"

namespace pidigits::mpi {

// Where a rank computes.
struct Seat {
  std::optional<cuda::CardUuid> card;
  int ranks_on_machine = 1;
};

// Counts the seat itself. A rank without a card shares its machine's memory with all who are there.
inline int ranks_on_device(const Seat& seat, std::span<const Seat> all) {
  if (!seat.card) return seat.ranks_on_machine;
  return static_cast<int>(std::ranges::count(all, seat.card, &Seat::card));
}

}  // namespace pidigits::mpi
