// CUB's reduction over items that a functor makes from their index, so that they never touch memory.
#pragma once

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_reduce.cuh>

#include "platform/cuda/runtime.hpp"

namespace pidigits::baselines {

// 0 must be the identity of `Combine`. The constructor allocates, which keeps that out of the timings.
template <class Item, class Combine>
class DeviceReduction {
 public:
  DeviceReduction(const cuda::Stream& stream, u64 count, Item item)
      : stream_(stream), count_(count), item_(item), result_(stream.allocate<double>(1)) {
    enqueue();  // without scratch memory, CUB only says how much it needs
    scratch_ = stream.allocate<char>(scratch_bytes_);
  }

  void enqueue() {
    const auto items = thrust::make_transform_iterator(thrust::counting_iterator<u64>(0), item_);
    cuda::check(cub::DeviceReduce::Reduce(scratch_.get(), scratch_bytes_, items, result_.get(), count_,
                                          Combine{}, 0.0, stream_.select()),
                "reducing");
  }

  // Waits for the stream.
  double result() const { return stream_.read(result_.get()); }

 private:
  const cuda::Stream& stream_;
  u64 count_;
  Item item_;
  cuda::DeviceArray<double> result_;
  cuda::DeviceArray<char> scratch_;
  std::size_t scratch_bytes_ = 0;
};

}  // namespace pidigits::baselines
