// Timing on a GPU. A launch returns before its kernel starts, so the host's clock would time only the launch.
// Events travel down the stream with the work, and the card stamps each as it passes.
#pragma once

#include "platform/cuda/runtime.hpp"

namespace pidigits::baselines {

template <class Work>
double timed(const cuda::Stream& stream, const Work& enqueue) {
  const cuda::Event start(stream);
  enqueue();
  const cuda::Event stop(stream);
  return stop.seconds_since(start);
}

}  // namespace pidigits::baselines
