// What a plan must know of a back end, without the device.
#pragma once

#include "kernels/limbs/limbs.hpp"
#include "platform/device.hpp"

namespace pidigits {

// Seconds in a product by remainders, for all five primes.
struct RemainderCosts {
  double setup;
  double transform;      // a point of an operand or a result, but for the next two
  double column_pass;    // a point, in each pass over columns
  double matrix_weight;  // a point, for each block that a matrix takes it from
  double column_sum;     // a limb of a result, each time that primes are added to it
  double exchange;       // for all ranks to meet
};

struct BackendTraits {
  // Outside the arena: a GPU's tables and counters, or the host's code and stacks.
  u64 fixed_bytes;
  // A tree of up to so many limbs a level is worked on level by level, each level as one batch.
  u64 max_batch_limbs;
  // The limbs of scratch for a Combination with this result.
  u64 (*combination_scratch)(const Limbs& out);
  RemainderCosts remainder_costs;
  bool computes_in_host_memory;

  static BackendTraits of(const DeviceInfo& device, int threads);
};

}  // namespace pidigits
