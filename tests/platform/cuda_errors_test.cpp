// What CUDA's errors become. This needs no card.
#include "platform/cuda/runtime.hpp"
#include "platform/error.hpp"
#include "support/test.hpp"

namespace pidigits::test {

TEST_CASE("Only a fault of the card puts the digits in doubt") {
  CHECK_NOTHROW(cuda::check(cudaSuccess, "testing"));
  CHECK_THROWS_AS(cuda::check(cudaErrorMemoryAllocation, "testing"), ResourceError);
  CHECK_THROWS_AS(cuda::check(cudaErrorLaunchTimeout, "testing"), ResourceError);
  CHECK_THROWS_AS(cuda::check(cudaErrorIllegalAddress, "testing"), CheckError);
}

}  // namespace pidigits::test
