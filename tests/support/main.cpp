#define CATCH_CONFIG_RUNNER
#include <cmath>
#include <cstdlib>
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
pidigits::DeviceInfo device_under_test;
double trial_multiplier = 1;

}  // namespace

pidigits::Device pidigits::test::device() { return device_under_test.device; }

bool pidigits::test::is_card() { return device().kind != DeviceKind::cpu && !device_under_test.is_processor; }

int pidigits::test::trials(int usual) { return static_cast<int>(std::ceil(usual * trial_multiplier)); }

int main(int argc, char** argv) {
  Catch::Session runner;
  std::string name = "cpu";
  bool needs_card = false;
  runner.cli(runner.cli() | clara::Opt(name, "device")["--device"]("where [device] tests run") |
             clara::Opt(needs_card)["--card"]("skip all unless that is a real card"));
  if (const int status = runner.applyCommandLine(argc, argv); status != 0) return status;
  if (const char* text = std::getenv("PIDIGITS_TEST_MULTIPLIER")) {
    char* end = nullptr;
    trial_multiplier = std::strtod(text, &end);
    if (*end != '\0' || !(trial_multiplier > 0 && trial_multiplier <= 10'000)) {
      std::cerr << "PIDIGITS_TEST_MULTIPLIER must be above 0 and at most 10000, not '" << text << "'\n";
      return 1;
    }
  }
  // CUDA's OpenCL loader cuts this list short where it stands, so programs that the tests start would lose
  // devices.
  const char* listed = std::getenv("OCL_ICD_FILENAMES");
  const std::string drivers = listed != nullptr ? listed : "";
  try {
    device_under_test = pidigits::open_device(pidigits::parse_device(name).value());
    if (needs_card && !pidigits::test::is_card()) throw pidigits::ResourceError(name + " is no card");
  } catch (const pidigits::ResourceError& error) {
    std::cout << "skipped: " << error.what() << '\n';
    return kSkipped;
  }
  if (!drivers.empty() && setenv("OCL_ICD_FILENAMES", drivers.c_str(), 1) != 0) return 1;
  return runner.run() == 0 ? 0 : 1;
}
