#include "platform/profile.hpp"

#include "kernels/bbp/head.hpp"
#include "support/test.hpp"

namespace pidigits::test {
namespace {

void record_interval(const char* name, double start, double end) {
  record_launch(name, [=] { return LaunchTime{start, end}; });
}

}  // namespace

TEST_CASE("A profile sums each kernel, and counts as idle only what no kernel covers") {
  record_interval("too early", 0, 100);
  start_profile();
  record_interval("short", 10, 11);
  record_interval("long", 13, 20);
  record_interval("short", 15, 16);
  record_interval("short", 21, 22);
  const Profile profile = finish_profile();
  CHECK(!is_profiling());
  REQUIRE(profile.kernels.size() == 2);
  CHECK((profile.kernels[0].name == "long" && profile.kernels[0].launches == 1 &&
         profile.kernels[0].seconds == 7));
  CHECK((profile.kernels[1].name == "short" && profile.kernels[1].launches == 3 &&
         profile.kernels[1].seconds == 3));
  CHECK(profile.seconds == 12);
  CHECK(profile.idle_seconds == 3);
}

TEST_CASE("A long profile counts every launch, and holds only the latest") {
  constexpr u64 kLaunches = 20'000;
  const auto held = std::make_shared<int>();
  start_profile();
  for (u64 i = 0; i < kLaunches; ++i)
    record_launch("tick", [held, start = 2.0 * i] { return LaunchTime{start, start + 1}; });
  CHECK(held.use_count() < 5000);
  const Profile profile = finish_profile();
  CHECK(profile.kernels.at(0).launches == kLaunches);
  CHECK(profile.idle_seconds == kLaunches - 1);
}

TEST_CASE("A device's launches appear in a profile, on the host's clock", "[device]") {
  start_profile();
  const double before = profile_clock_seconds();
  run_cpu_kernel("nothing", [] {});
  for (int i = 0; i < 2; ++i)
    bbp::sum_head(device(), 1, bbp::Arithmetic::words32, {1'000'000, 0, 1, bbp::kNarrowLimbs}, {0, 50'000});
  const double elapsed = profile_clock_seconds() - before;
  const Profile profile = finish_profile();
  const auto sums = std::ranges::find(profile.kernels, 2U, &Profile::Kernel::launches);
  REQUIRE(sums != profile.kernels.end());
  CHECK(sums->seconds > 0);
  CHECK(profile.seconds <= 1.01 * elapsed + 1e-3);
  CHECK(std::abs(profile.seconds - profile.idle_seconds - sums->seconds) < 0.01 * elapsed + 1e-3);
}

}  // namespace pidigits::test
