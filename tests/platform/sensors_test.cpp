#include "platform/sensors.hpp"

#include <filesystem>

#include "support/test.hpp"

namespace pidigits {
namespace {

// The UUID whose bytes count up from `first` in steps of 0x11.
CardUuid uuid_from(int first) {
  CardUuid uuid{};
  for (std::size_t i = 0; i < uuid.size(); ++i) uuid[i] = static_cast<char>(first + 0x11 * i);
  return uuid;
}

SensorReadings read_mock_card(int first_byte) {
  const auto mock =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("libpidigits-mock-nvml.so");
  return Sensors(uuid_from(first_byte), mock.c_str()).read();
}

bool tells_nothing(const SensorReadings& readings) {
  return !readings.celsius && !readings.watts && !readings.megahertz;
}

TEST_CASE("sensors belong to the card with the UUID, and each may be missing") {
  const SensorReadings first = read_mock_card(0);
  CHECK(first.celsius == 71.0);
  CHECK(first.watts == 612.5);
  CHECK(first.megahertz == 1980.0);

  const SensorReadings second = read_mock_card(1);
  CHECK(second.celsius == 48.0);
  CHECK(!second.watts);
  CHECK(second.megahertz == 1410.0);
}

TEST_CASE("without the card, the library or its functions, sensors tell nothing") {
  CHECK(tells_nothing(read_mock_card(2)));
  CHECK(tells_nothing(Sensors(uuid_from(0), "libpidigits-no-such-library.so").read()));
  CHECK(tells_nothing(Sensors(uuid_from(0), "libc.so.6").read()));
  CHECK(tells_nothing(Sensors::of(Device{}).read()));
}

TEST_CASE("a real card tells a plausible temperature and clock", "[cuda]") {
  const SensorReadings readings = Sensors::of(test::device()).read();
  CHECK((readings.celsius > 0.0 && readings.celsius < 120.0));
  CHECK((readings.megahertz > 100.0 && readings.megahertz < 5000.0));
}

}  // namespace
}  // namespace pidigits
