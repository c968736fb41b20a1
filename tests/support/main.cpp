#define CATCH_CONFIG_RUNNER
#include <iostream>

#include "platform/error.hpp"
#include "support/test.hpp"

#if CATCH_VERSION_MAJOR >= 3
namespace clara = Catch::Clara;
#else
namespace clara = Catch::clara;
#endif

namespace {

constexpr int kSkipped = 77;
pidigits::Device device_under_test;

}  // namespace

pidigits::Device pidigits::test::device() { return device_under_test; }

int main(int argc, char** argv) {
  Catch::Session runner;
  std::string name = "cpu";
  runner.cli(runner.cli() | clara::Opt(name, "device")["--device"]("where [device] tests run"));
  if (const int status = runner.applyCommandLine(argc, argv); status != 0) return status;
  try {
    device_under_test = pidigits::open_device(pidigits::parse_device(name).value()).device;
  } catch (const pidigits::ResourceError& error) {
    std::cout << "skipped: " << error.what() << '\n';
    return kSkipped;
  }
  return runner.run() == 0 ? 0 : 1;
}
