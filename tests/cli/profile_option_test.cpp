#include "support/program.hpp"
#include "support/test.hpp"

namespace pidigits::test {

TEST_CASE("--profile prints a table of the device's kernels on stderr, and changes no digit", "[device]") {
  const std::string command = "pidigits 1e5 -q --device " + device_id(device());
  const Outcome plain = shell(command), profiled = shell(command + " --profile");
  CHECK(plain.err.empty());
  CHECK(profiled.status == 0);
  CHECK(profiled.out.ends_with("5493624646\n"));
  CHECK((profiled.out == plain.out));
  const std::string prefix = device().kind == DeviceKind::cpu ? "\ncpu_" : "\n";
  for (const char* kernel : {"sum_leaves ", "combine ", "bbp "}) CHECK(has(profiled.err, prefix + kernel));
  CHECK(has(profiled.err, "\nno kernel running "));
}

}  // namespace pidigits::test
