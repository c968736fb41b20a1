// How a machine's ranks share its cores. A launcher may bind each rank to cores of its own, several ranks to
// one socket, or none at all.
#pragma once

#include <span>

namespace pidigits::mpi {

// A rank may run on `cores`, and `ranks_on_core[c]` ranks may run on core c. They get equal parts of it.
// Gives the whole cores that those add up to, which may be none.
inline int fair_threads(std::span<const int> cores, std::span<const int> ranks_on_core) {
  double share = 1e-9;  // so that three thirds make a whole
  for (const int core : cores) share += 1.0 / ranks_on_core[core];
  return static_cast<int>(share);
}

}  // namespace pidigits::mpi
