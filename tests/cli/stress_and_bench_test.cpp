#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <nlohmann/json.hpp>

#include "cli/commands/stress_log.hpp"
#include "report/csv.hpp"
#include "support/program.hpp"
#include "support/test.hpp"

namespace pidigits::test {
namespace {

constexpr std::string_view kLogHeader = R"("seconds","device","round","digits","multiply","round_seconds",)"
                                        R"("passed","celsius","watts","megahertz","failure")"
                                        "\n";

// Starts a long test in the background, and waits until its log has so many lines.
std::string stress_until_logged(int lines, const std::string& options) {
  return fmt::format(
      "env --default-signal pidigits stress --duration 10m --log log.csv {} & "
      "until [ -e log.csv ] && [ $(wc -l <log.csv) -ge {} ] || ! kill -0 $!; do sleep 0.02; done; ",
      options, lines);
}

TEST_CASE("CSV quotes text, and keeps a spreadsheet from running it") {
  CHECK(csv_row({"1e5", "a,\"b\"\n", u64{12}, -3, 0.25, true, std::optional<double>(), ""}) ==
        "\"1e5\",\"a,\"\"b\"\"\n\",12,-3,0.25,true,,\"\"\n");
  CHECK(csv_row({"=1+1", "+1", "-1", "@A1", "a=1"}) == R"("'=1+1","'+1","'-1","'@A1","a=1")"
                                                       "\n");
}

TEST_CASE("the log has a round's readings and its failure") {
  const Scratch folder;
  cli::StressLog log{Destination(folder.path("log.csv"))};
  log.add({{DeviceKind::cuda, 1}, 7, 5000, "cufft", 1.5, 2, {71, {}, 1980}, "the bbp check failed, badly"});
  CHECK(folder.read("log.csv") ==
        std::string(kLogHeader) +
            R"(2,"cuda:1",7,5000,"cufft",0.5,false,71,,1980,"the bbp check failed, badly")"
            "\n");
}

TEST_CASE("an interrupted stress test reports the rounds that it logged", "[device]") {
  const int signal = GENERATE(SIGINT, SIGTERM, SIGHUP);
  const Scratch folder;
  const Outcome outcome =
      folder.shell(stress_until_logged(3, "--digits 2e4 --json --device " + device_id(device())) +
                   fmt::format("kill -{} $!; wait $!", signal));
  CAPTURE(outcome.out, outcome.err);
  CHECK(outcome.status == 128 + signal);
  const auto result = nlohmann::json::parse(outcome.out);
  const std::string log = folder.read("log.csv");
  CHECK(log.starts_with(kLogHeader));
  CHECK(result["rounds"].get<int>() == std::count(log.begin(), log.end(), '\n') - 1);
  CHECK(result["failures"].get<int>() == 0);
  CHECK(result["interrupted"].get<bool>());
}

TEST_CASE("a second signal stops a stress test that cannot report") {
  // Its standard output is a pipe that is full, and that nobody reads.
  const Outcome outcome =
      shell("mkfifo pipe; exec 3<>pipe; dd if=/dev/zero of=pipe bs=4096 oflag=nonblock 2>/dev/null; " +
            stress_until_logged(2, "--digits 2e4 --device cpu >pipe") +
            "kill -INT $!; sleep 0.5; kill -0 $! && echo waiting; kill -TERM $!; wait $!");
  CHECK(outcome.out == "waiting\n");
  CHECK(outcome.status == 128 + SIGTERM);
}

TEST_CASE("a stress test outlives its log") {
  // The file has room for the header alone.
  const Outcome outcome =
      shell(fmt::format("head -c 1000 /dev/zero >log.csv; prlimit --fsize={} "
                        "pidigits stress --device cpu --duration 1s --digits 100 --log - >>log.csv",
                        1000 + kLogHeader.size()));
  CHECK(outcome.status == 4);
  CHECK(has(outcome.err, "goes on without its log"));
  CHECK(has(outcome.err, "failures 0"));
}

TEST_CASE("a mistaken stress test or benchmark says why, and leaves the last log", "[long]") {
  const auto [arguments, status, cause] = GENERATE(table<std::string, int, std::string>({
      {"stress --log log.csv --digits 1e13", 3, "digits"},
      {"stress --log log.csv --all-cards", 3, "CUDA"},
      {"stress --log log.csv --all-cards --device cpu", 2, "leave out --device"},
      {"stress --log - --json", 2, "standard output"},
      {"stress --log missing/log.csv", 4, "missing"},
      {"stress --log /dev/full", 4, "No space left"},
      {"bench pi --csv --json", 2, "contradict"},
      {"bench pi --runs 0", 2, "'0'"},
      {"bench pi --runs 1e12", 2, "more than"},
      {"bench pi --no-gmp --sizes 1e13", 3, "at most"},
      {"bench bbp --multiply ntt", 2, "--multiply"},
  }));
  const Scratch folder;
  folder.write("log.csv", "old");
  const Outcome outcome = folder.shell("CUDA_VISIBLE_DEVICES= pidigits " + arguments);
  CAPTURE(outcome.err);
  CHECK(outcome.status == status);
  CHECK(outcome.out.empty());
  CHECK(has(outcome.err, cause));
  CHECK(folder.read("log.csv") == "old");
}

TEST_CASE("stress and bench warn of a multiplier that the device lacks") {
  for (const std::string command :
       {"stress --duration 0s --digits 100", "bench multiply --sizes 64 --runs 1"}) {
    const std::string on_cpu = "pidigits " + command + " -q --device cpu --multiply ";
    CHECK(has(shell(on_cpu + "cufft").err, "--multiply cufft has no effect on cpu"));
    CHECK(!has(shell(on_cpu + "gmp").err, "no effect"));
  }
}

TEST_CASE("all cards are tested, and each is named", "[cuda]") {
  const Outcome outcome =
      shell("pidigits stress --all-cards --duration 5s --digits 1e6 --multiply ntt --json");
  CHECK(outcome.status == 0);
  const auto cards = nlohmann::json::parse(outcome.out).at("devices");
  CHECK(std::to_string(cards.size()) + '\n' == shell("pidigits devices | grep -c ^cuda:").out);
  for (const auto& card : cards) CHECK(card.at("rounds").get<int>() > 0);
}

TEST_CASE("a benchmark's JSON is a record of what was measured") {
  const auto result = nlohmann::json::parse(
      shell("pidigits bench pi --device cpu --sizes 1000 --runs 4 --multiply gmp --no-gmp --json").out);
  CHECK(result.at("version").get<std::string>() == PIDIGITS_VERSION);
  CHECK(result.at("date").get<std::string>().ends_with('Z'));
  CHECK(result.at("driver").is_null());
  CHECK(result.at("system").at("processor").get<std::string>() == open_device(Device{}).name);
  CHECK(result.at("cpu").at("threads").get<int>() > 0);
  REQUIRE(result.at("rows").size() == 1);
  const auto& row = result["rows"][0];
  CHECK(row.at("multiply").get<std::string>() == "gmp");
  CHECK(row.at("runs").get<int>() == 4);
  CHECK(row.at("agrees").get<bool>());
  CHECK(row.at("min_seconds").get<double>() <= row.at("seconds").get<double>());
  CHECK(row.at("seconds").get<double>() <= row.at("greatest_seconds").get<double>());
}

TEST_CASE("a benchmark's CSV has a row for each size and engine") {
  const std::string command =
      "pidigits bench multiply --device cpu --sizes 2^6,2^7 --runs 2 --multiply gmp --csv";
  CHECK(shell(command + R"( | sed -E 's/^("multiply"),"[^"]*"/\1,name/' | cut -d, -f1,3-5,10,12)").out ==
        R"("benchmark","size","engine","multiply","runs","agrees"
"multiply",64,"pidigits","gmp",2,true
"multiply",64,"gmp","gmp",2,true
"multiply",128,"pidigits","gmp",2,true
"multiply",128,"gmp","gmp",2,true
)");
}

TEST_CASE("baseline prints a row before the others are done") {
  // Once the reader has gone, the next row ends the program. A table printed whole would end with 0.
  const Outcome outcome =
      shell("{ pidigits baseline -q --device cpu; echo $? >&2; } | head -n 3 | tail -n 1");
  CHECK(outcome.out.starts_with("sine "));
  CHECK(outcome.err == fmt::format("{}\n", 128 + SIGPIPE));
}

}  // namespace
}  // namespace pidigits::test
