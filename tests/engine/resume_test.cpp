#include "checkpoint/folder.hpp"
#include "engine/run.hpp"
#include "platform/error.hpp"
#include "support/program.hpp"
#include "support/test.hpp"

namespace pidigits::test {
namespace {

struct Stop {};

struct Saved {
  Saved(const Scratch& scratch, const Job& job)
      : folder(scratch.path("saved"), name_of(job), 0, [](const std::string& warning) { FAIL(warning); }) {}

  CheckpointFolder folder;
};

std::string digits_of(const Job& job, const ProgressListener& progress = {}) {
  std::string digits;
  run(
      job, [&](std::string_view piece) { digits += piece; }, progress);
  return digits;
}

}  // namespace

TEST_CASE("A job that stops after every save, and changes its device, gets the same digits",
          "[device][engine]") {
  const auto algorithm = GENERATE(Algorithm::chudnovsky, Algorithm::ramanujan, Algorithm::brent_salamin);
  Job job{.digits = 40'000, .algorithm = algorithm, .device = device()};
  const std::string expected = digits_of(job);
  const Scratch scratch;
  for (int stops = 0;; ++stops) {
    CAPTURE(algorithm, stops);
    REQUIRE(stops < 100);
    Saved saved(scratch, job);
    job.checkpoints = &saved.folder;
    job.device = stops % 2 == 0 ? device() : Device{};
    job.threads = 1 + stops % 3;
    try {
      const std::string found = digits_of(job, [&, before = saved.folder.pieces()](std::string_view, double) {
        if (saved.folder.pieces() != before) throw Stop{};
      });
      REQUIRE((found == expected));
      REQUIRE(saved.folder.resumed());
      REQUIRE(stops > 8);
      return;
    } catch (const Stop&) {
      continue;
    }
  }
}

TEST_CASE("A fault that was saved without the checks fails them on resuming", "[device][engine]") {
  Job job{.digits = 10'000, .device = device(), .verify = false, .fault = Fault::division};
  const Scratch scratch;
  Saved saved(scratch, job);
  job.checkpoints = &saved.folder;
  digits_of(job);
  job.verify = true;
  job.fault = Fault::none;
  REQUIRE_THROWS_AS(digits_of(job), CheckError);
}

}  // namespace pidigits::test
