// Moves a range's sum from one rank's device to another's. The numbers stream through the hosts a few MiB at
// a time, so they may have any length, and MPI need not know CUDA.
#pragma once

#include "mpi/world.hpp"
#include "series/ranges.hpp"

namespace pidigits::mpi {

// Waits until the other rank asks for it.
void send_sum(const World& world, int to, Backend& backend, const PartialSum& sum);

// `into` has the sum's sizes. Returns its seals.
SumResidues receive_sum(const World& world, int from, Backend& backend, const PartialSum& into);

}  // namespace pidigits::mpi
