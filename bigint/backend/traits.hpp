// What a plan must know of a back end, without the device.
#pragma once

#include "kernels/limbs/limbs.hpp"
#include "platform/device.hpp"

namespace pidigits {

struct BackendTraits {
  // Outside the arena: a GPU's tables and counters, or the host's code and stacks.
  u64 fixed_bytes;
  // Of a series' leaves: at most kSeriesLeafLimbs, and a power of two.
  u64 leaf_limbs;
  // A tree of up to so many limbs a level is worked on level by level, each level as one batch.
  u64 most_batch_limbs;
  // The limbs of scratch for a Combination with this result.
  u64 (*combination_scratch)(const Limbs& out);

  static BackendTraits of(const DeviceInfo& device, int threads);
};

}  // namespace pidigits
