#include <fmt/format.h>

#include "support/program.hpp"
#include "support/test.hpp"

using namespace pidigits;

namespace {

std::string on_device(const std::string& arguments) {
  return fmt::format("pidigits {} --device {}", arguments, device_id(test::device()));
}

bool holds(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

}  // namespace

TEST_CASE("bbp prints digits, leading zeros included", "[cli][device]") {
  const test::Scratch folder;
  const test::Outcome first = folder.shell(on_device("bbp --from 1"));
  CHECK(first.out == "243f6a8885a308d3\n");
  CHECK(holds(first.err, device_id(test::device())));

  const test::Outcome to_file = folder.shell(on_device("bbp --from 13 --count 4 -q -o hex.txt"));
  CHECK(to_file.out + to_file.err == "");
  CHECK(folder.read("hex.txt") == "08d3\n");
  CHECK(holds(folder.shell(on_device("bbp --from 13 --count 4 --json")).out, R"("digits": "08d3")"));
  CHECK(holds(folder.shell(on_device("bench bbp --sizes 1 --json")).out, R"("agrees": true)"));
}

TEST_CASE("baseline reports three times, repeats a seed and draws the plate", "[cli][device]") {
  const test::Scratch folder;
  const std::string json = folder.shell(on_device("baseline array --size 1001 --json")).out;
  for (const char* part : {R"("passed": true)", "upload", "kernel", "download", "gigabytes_per_second"}) {
    CHECK(holds(json, part));
  }
  const auto estimate = [&](const std::string& seed) {
    return folder.shell(on_device("baseline monte-carlo --size 1e6 --seed " + seed) + " | grep ^value").out;
  };
  CHECK(estimate("0") == estimate("0"));
  CHECK(estimate("0") != estimate("1"));

  CHECK(folder.shell(on_device("baseline heat --size 1 --image plate.ppm")).status == 0);
  const std::string cold("\0\0\xff", 3);
  const std::string hot("\xff\0\0", 3);
  CHECK(folder.read("plate.ppm") ==
        "P6\n3 3\n255\n" + cold + cold + cold + hot + "\xff\x80\x80" + hot + hot + hot + hot);
}

TEST_CASE("devices lists the device under test", "[cli][device][long]") {
  CHECK(holds(test::shell("pidigits devices --json").out,
              fmt::format(R"("id": "{}")", device_id(test::device()))));
}

TEST_CASE("baseline alone passes every problem and ends with the engine", "[cli][.][card]") {
  const test::Outcome outcome =
      test::shell(on_device("baseline") + " | awk 'NR > 2 { printf $1 \":\" $NF \" \" }'");
  CHECK(outcome.out == "sine:yes arctan:yes wallis:yes monte-carlo:yes array:yes heat:yes engine:yes ");
}

TEST_CASE("bbp and baseline refuse what they cannot do, on standard error alone", "[cli]") {
  const auto [command, status, cause] = GENERATE(table<std::string, int, std::string>({
      {"pidigits bbp", 2, "--from"},
      {"pidigits bbp --from 1000000000000001", 2, "1e15"},
      {"pidigits bbp --from 1 --count 1e10", 2, "1e9"},
      {"pidigits bbp --from 1e14 -o missing/hex.txt", 4, "missing"},
      {"pidigits bench bbp --sizes 1e16", 2, "1e15"},
      {"pidigits baseline sine --size 0", 2, "'0'"},
      {"pidigits baseline array --size 1e15", 3, "memory"},
      {"pidigits baseline array --size 5 --sweep", 2, "--sweep"},
      {"pidigits baseline heat --tolerance 1e-20", 2, "rounding"},
      {"pidigits baseline heat --tolerance nan", 2, "'nan'"},
      {"pidigits baseline heat --image missing/plate.ppm", 4, "missing"},
      {"pidigits baseline heat --image - --json", 2, "standard output"},
      {"OCL_ICD_VENDORS=. pidigits bbp --from 1 --device opencl", 3, "OpenCL"},
      {"OCL_ICD_VENDORS=. CUDA_VISIBLE_DEVICES= pidigits --digits 5 --device gpu", 3, "no GPU"},
  }));
  CAPTURE(command);
  const test::Outcome outcome = test::shell(command);
  CHECK(outcome.status == status);
  CHECK(outcome.out.empty());
  CHECK(holds(outcome.err, cause));
}
