#include "kernels/ntt/passes.hpp"
#include "platform/cuda/launch.cuh"

namespace pidigits::ntt {
namespace {

__global__ void fill_roots(RootTables* tables) {
  const auto entry = static_cast<u32>(cuda::thread_index() % kLowRoots);
  const auto prime = static_cast<int>(cuda::thread_index() / kLowRoots);
  tables->forward[prime].fill(field(prime), Direction::forward, entry);
  tables->inverse[prime].fill(field(prime), Direction::inverse, entry);
}

}  // namespace

void fill_root_tables(const cuda::Stream& stream, RootTables* on_device) {
  cuda::launch(stream, "fill_roots", fill_roots, cuda::threads(kPrimes * kLowRoots), on_device);
}

}  // namespace pidigits::ntt
