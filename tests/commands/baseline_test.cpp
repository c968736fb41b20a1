#include "commands/baseline/baselines.hpp"

#include <algorithm>
#include <numbers>

#include "platform/error.hpp"
#include "support/test.hpp"

using namespace pidigits;
using namespace pidigits::baselines;

namespace {

DeviceInfo opened_device() { return open_device(test::device()); }

}  // namespace

TEST_CASE("Philox gives its authors' known answer", "[baselines]") {
  const auto [x, y, z, w] = philox(0, 0);
  CHECK(std::vector{x, y, z, w} == std::vector<u32>{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8});
}

TEST_CASE("Reductions match a plain loop at sizes around a block", "[baselines][device]") {
  const u64 size = GENERATE(1, 2, 3, 255, 256, 257, 4097, 600'001);
  const u64 seed = 0x123456789abcdef;
  CAPTURE(size);
  long double sines = 0;
  long double slopes = 0;
  long double product = 2;
  u64 inside = 0;
  for (u64 i = 0; i < size; ++i) {
    const long double x = (i + 0.5L) / size;
    const long double k = i + 1;
    sines += std::sin(std::numbers::pi_v<long double> * x) * std::numbers::pi_v<long double> / size;
    slopes += 4 / (1 + x * x) / size;
    product *= 4 * k * k / (4 * k * k - 1);
    const Draw draw = philox(seed, i / 2);
    inside +=
        std::hypot((i % 2 == 0 ? draw.x : draw.z) | 1, (i % 2 == 0 ? draw.y : draw.w) | 1) < 0x1p32 ? 1 : 0;
  }
  for (const auto& [solve, expected] :
       {std::pair{&sine, sines}, std::pair{&arctan, slopes}, std::pair{&wallis, product},
        std::pair{&monte_carlo, 4.0L * inside / size}}) {
    const Result result = solve(opened_device(), {.size = size, .seed = seed});
    CHECK(std::abs(result.value - expected) < 1e-13);
    CHECK(result.passed);
    CHECK(result.seconds.kernel > 0);
  }
}

TEST_CASE("Wallis's product keeps the factors that round to 1", "[baselines][device]") {
  const Result result = wallis(opened_device(), {.size = 100'000'000});
  CHECK(std::abs(result.error - std::numbers::pi / 4e8) < 1e-12);
  CHECK(result.correct_digits == 8);
}

TEST_CASE("Reductions count past 2^32", "[baselines][.][card]") {
  for (const auto solve : {sine, arctan, wallis, monte_carlo})
    CHECK(solve(opened_device(), {.size = 10'000'000'019}).passed);
}

// The bound on the error is far below the weight of one item.
TEST_CASE("No item is lost or doubled between CUDA's launches", "[baselines][cuda]") {
  constexpr u64 kLaunch = u64{1} << 28;
  for (const u64 size : {kLaunch - 1, kLaunch, kLaunch + 1, 8 * kLaunch, 8 * kLaunch + 3}) {
    CAPTURE(size);
    CHECK(arctan(opened_device(), {.size = size}).passed);
  }
}

TEST_CASE("No item is lost or doubled between OpenCL's launches", "[baselines][opencl][.]") {
  CHECK(arctan(opened_device(), {.size = (u64{1} << 27) + 3}).passed);
}

TEST_CASE("Every element of an array is reached once, and none beyond it", "[baselines][device]") {
  const u64 size = GENERATE(1, 3, 4, 5, 1023, 1024, 1025, 1'000'003);
  std::vector<float> elements(size + 1, 1);
  add(test::device(), {elements.data(), size}, 2);
  CHECK(std::count(elements.begin(), elements.end() - 1, 3) == static_cast<i64>(size));
  CHECK(elements.back() == 1);

  const Result result = array(opened_device(), {.size = size});
  CHECK(result.passed);
  CHECK(result.value == size);
  CHECK((result.seconds.upload > 0) == (test::device().kind != DeviceKind::cpu));
}

TEST_CASE("The plate agrees with the CPU's and nears the exact one, at sides around a tile",
          "[baselines][device]") {
  const u64 side = GENERATE(1, 2, 3, 7, 8, 9, 31, 32, 33, 41);
  CAPTURE(side);
  const Result result = heat(opened_device(), {.size = side, .tolerance = 1e-6});
  CHECK(result.passed);
  CHECK(result.error < 33.0 / ((side + 1) * (side + 1)));
  // The settled 3 x 3 plate, from its six equations.
  if (side == 3) CHECK(std::abs(result.value - (100 - 5900.0 / 112)) < 1e-9);
}

TEST_CASE("The plate settles at the smallest tolerance that is accepted", "[baselines]") {
  for (u64 side = 1; side <= 24; ++side) {
    const double smallest = 2.23e-14 * static_cast<double>((side + 1) * (side + 1));
    CHECK(heat(opened_device(), {.size = side, .tolerance = smallest}).passed);
    CHECK_THROWS_AS(heat(opened_device(), {.size = side, .tolerance = smallest * 0.99}), InputError);
  }
}

TEST_CASE("Sizes of zero or beyond reach are refused", "[baselines][device]") {
  for (const auto solve : {sine, arctan, wallis, monte_carlo, array, heat}) {
    CHECK_THROWS_AS(solve(opened_device(), {.size = 0}), InputError);
  }
  CHECK_THROWS_AS(sine(opened_device(), {.size = 1'000'000'000'001}), InputError);
  for (const u64 size : {u64{1} << 44, u64{1} << 62, ~u64{0}}) {
    CHECK_THROWS_AS(array(opened_device(), {.size = size}), ResourceError);
    CHECK_THROWS_AS(heat(opened_device(), {.size = size}), ResourceError);
  }
}
