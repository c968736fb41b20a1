// CUB's reduction over items that a functor makes from their index, so that they never touch memory.
#pragma once

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <algorithm>
#include <cub/device/device_reduce.cuh>
#include <numeric>
#include <vector>

#include "platform/cuda/run_kernel.hpp"

namespace pidigits::baselines {

// CUB counts items in an `int` in older toolkits, and a display's watchdog kills a launch after a few
// seconds. So many take a small card a fraction of a second, and still outweigh a launch on a large one.
inline constexpr u64 kItemsPerCubCall = u64{1} << 28;

// 0 must be the identity of `Combine`. The constructor allocates, which keeps that out of the timings.
template <class Item, class Combine>
class DeviceReduction {
 public:
  DeviceReduction(const cuda::Stream& stream, u64 count, Item item)
      : stream_(stream),
        count_(count),
        item_(item),
        parts_(ceil_div(count, kItemsPerCubCall)),
        results_(stream.allocate<double>(parts_)) {
    enqueue_part(0);  // without scratch memory, CUB only says how much it needs; no later part is longer
    scratch_ = stream.allocate<char>(scratch_bytes_);
  }

  void enqueue() {
    for (u64 part = 0; part < parts_; ++part) enqueue_part(part);
  }

  // Waits for the stream.
  double result() const {
    std::vector<double> results(parts_);
    stream_.download(results.data(), results_.get(), parts_ * sizeof(double));
    return std::accumulate(results.begin(), results.end(), 0.0, Combine{});
  }

 private:
  void enqueue_part(u64 part) {
    const u64 first = part * kItemsPerCubCall;
    const auto length = static_cast<int>(std::min(count_ - first, kItemsPerCubCall));
    const auto items = thrust::make_transform_iterator(thrust::counting_iterator<u64>(first), item_);
    cuda::run_kernel(stream_, "reduce", [&](cudaStream_t handle) {
      cuda::check(cub::DeviceReduce::Reduce(scratch_.get(), scratch_bytes_, items, results_.get() + part,
                                            length, Combine{}, 0.0, handle),
                  "reducing");
    });
  }

  const cuda::Stream& stream_;
  u64 count_;
  Item item_;
  u64 parts_;
  cuda::DeviceArray<double> results_;  // one for each part
  cuda::DeviceArray<char> scratch_;
  std::size_t scratch_bytes_ = 0;
};

}  // namespace pidigits::baselines
