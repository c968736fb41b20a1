#include "platform/shared_library.hpp"

#include "support/test.hpp"

namespace pidigits::test {

TEST_CASE("A library that is opened at run time gives its functions, and names one that it lacks") {
  const SharedLibrary maths("libm.so.6");
  REQUIRE(maths.is_open());
  CHECK(maths.require<double (*)(double)>("floor")(2.5) == 2);
  CHECK(maths.find<void (*)()>("absent") == nullptr);
  CHECK_THROWS_WITH(maths.require<void (*)()>("absent"), "libm.so.6 lacks absent");
}

TEST_CASE("A missing library has a reason, and none of the program's own functions") {
  const SharedLibrary missing("libabsent.so");
  CHECK(!missing.is_open());
  CHECK(missing.failure().find("libabsent.so") != std::string::npos);
  CHECK(missing.find<void (*)()>("malloc") == nullptr);
}

}  // namespace pidigits::test
