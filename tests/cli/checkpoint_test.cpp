// --checkpoint and --dry-run, from the outside.
#include <fmt/format.h>

#include <chrono>
#include <csignal>
#include <random>

#include "support/program.hpp"
#include "support/test.hpp"

namespace pidigits::test {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSaving = " --checkpoint saved --checkpoint-every 0s";

std::vector<std::string> pieces(const Scratch& folder) {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder.path("saved"))) {
    if (entry.path().extension() == ".ckpt") names.push_back("saved/" + entry.path().filename().string());
  }
  return names;
}

// Leaves the finished binary value of 5000 digits, and returns its file.
std::string save_value(const Scratch& folder) {
  REQUIRE(folder.shell("pidigits 5000 --checkpoint saved >/dev/full").status == 4);
  REQUIRE(pieces(folder).size() == 1);
  return pieces(folder).front();
}

TEST_CASE("runs that are killed at random moments end with the right digits", "[long]") {
  std::mt19937 random(51);
  for (const auto& [job, wanted_kills] : {std::pair{"200000", 20},
                                          {"200000 --algorithm ramanujan", 10},
                                          {"100000 --hex --algorithm brent-salamin", 10},
                                          {"bbp --from 3e6", 10}}) {
    CAPTURE(job);
    const Scratch folder;
    const std::string command = fmt::format("pidigits {} -q --device cpu -o pi.txt{}", job, kSaving);
    const std::string expected = output_of(fmt::format("pidigits {}", job));
    const auto start = std::chrono::steady_clock::now();
    REQUIRE(folder.shell(command).status == 0);
    const double whole = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

    for (int kills = 0, status = 0; kills < wanted_kills || status != 0;) {
      fs::remove(folder.path("pi.txt"));
      const double limit = kills < wanted_kills ? std::uniform_real_distribution(1e-3, whole)(random) : 100;
      const Outcome outcome =
          folder.shell(fmt::format("timeout --foreground --preserve-status -s KILL {:.4f} {} --threads {}",
                                   limit, command, 1 + kills % 2));
      status = outcome.status;
      REQUIRE(outcome.err.empty());  // a kill damages nothing
      if (status == 128 + SIGKILL) {
        ++kills;
        continue;
      }
      REQUIRE(status == 0);
      REQUIRE((folder.read("pi.txt") == expected));
      REQUIRE(pieces(folder).empty());
    }
  }
}

TEST_CASE("the checkpoints of format 1 resume") {
  for (const auto& [stage, job] : {std::pair{"terms", "2000"},
                                   {"quotient", "2000 --hex --algorithm ramanujan"},
                                   {"steps", "2000 --algorithm brent-salamin"},
                                   {"value", "2000"},
                                   {"bbp", "bbp --from 1e6"}}) {
    CAPTURE(stage);
    const Scratch folder;
    fs::copy(fs::path(PIDIGITS_FIXTURES) / "checkpoints-1" / stage, folder.path("saved"));
    const Outcome outcome = folder.shell(fmt::format("pidigits {} --checkpoint saved", job));
    CHECK(outcome.out == output_of(fmt::format("pidigits {}", job)));
    CHECK(has(outcome.err, "resumed from a checkpoint"));
    CHECK(!has(outcome.err, "damaged"));
    CHECK(pieces(folder).empty());
  }
}

TEST_CASE("a damaged or short checkpoint is named and recomputed") {
  const Scratch folder;
  const std::string name = save_value(folder);
  const std::string whole = folder.read(name);
  const auto flipped = [&](std::size_t place) {
    std::string bytes = whole;
    bytes[place] ^= 2;
    return bytes;
  };
  const std::string expected = output_of("pidigits 5000");
  for (const std::string& bytes :
       {flipped(0), flipped(8), flipped(50), flipped(whole.size() / 2), flipped(whole.size() - 1),
        whole.substr(0, whole.size() - 1), whole.substr(0, 20), std::string(), whole + '\0'}) {
    folder.write(name, bytes);
    const Outcome outcome = folder.shell("pidigits 5000 --checkpoint saved --no-verify");
    CHECK((outcome.out == expected));
    CHECK(has(outcome.err, name + "' is damaged"));
    CHECK(pieces(folder).empty());
  }
}

TEST_CASE("a folder of another job, version or run is refused and left alone") {
  const Scratch folder;
  const std::string name = save_value(folder);
  const auto refuses = [&](const std::string& command, std::string_view cause) {
    const std::string before = folder.read(name);
    const Outcome outcome = folder.shell(command + " --checkpoint saved");
    CAPTURE(command, outcome.err);
    CHECK(outcome.status == 2);
    CHECK(has(outcome.err, cause));
    CHECK((folder.read(name) == before));
  };
  for (const std::string job :
       {"5001", "5000 --hex", "5000 --algorithm ramanujan", "bbp --from 1 --count 5000"}) {
    refuses("pidigits " + job, "5000 decimal places by chudnovsky");
  }
  refuses("flock saved/pidigits.lock pidigits 5000", "another run");

  std::string newer = folder.read(name);
  newer[8] = 3;
  newer[16] = ~3;
  folder.write(name, newer);
  refuses("pidigits 5000", "version 3");
  folder.write(name, newer.substr(0, 24));  // a newer header may be shorter
  refuses("pidigits 5000", "version 3");
}

TEST_CASE("success removes only the job's own files") {
  const Scratch folder;
  save_value(folder);
  folder.write("saved/model.ckpt", "weights");
  CHECK(folder.shell("pidigits 5000 --checkpoint saved").status == 0);
  CHECK(pieces(folder) == std::vector<std::string>{"saved/model.ckpt"});
}

TEST_CASE("a dry run prints the plan and writes no digits") {
  const Scratch folder;
  const Outcome outcome = folder.shell("pidigits 1e8 --device cpu --dry-run -o pi.txt --report plan.json");
  CHECK(outcome.status == 0);
  CHECK(has(outcome.out, "would take"));
  CHECK(has(folder.read("plan.json"), "host_planned"));
  CHECK(folder.names() == std::vector<std::string>{"plan.json"});
  CHECK(shell("pidigits 1e8 --device cpu --dry-run --host-memory 64MiB").status == 3);
}

#ifndef __SANITIZE_ADDRESS__  // which has an allocator of its own
TEST_CASE("the process's peak memory stays within the plan, on many threads too") {
  const std::string report = shell("pidigits 3e6 --device cpu --threads 8 -o /dev/null --report -").out;
  const auto bytes = [&](const std::string& key) {
    return std::stod(report.substr(report.find(':', report.find(key)) + 1));
  };
  CHECK(bytes("host_peak") <= bytes("host_planned"));
}
#endif

}  // namespace
}  // namespace pidigits::test
