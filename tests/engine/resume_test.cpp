#include <algorithm>
#include <numeric>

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
      : folder(scratch.path("saved"), name_of(job), 0,
               {.warn = [](const std::string& warning) { FAIL(warning); }}) {}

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

TEST_CASE("A resumed job's progress starts about where it stopped", "[device][engine]") {
  const auto algorithm = GENERATE(Algorithm::chudnovsky, Algorithm::brent_salamin);
  Job job{.digits = 40'000, .algorithm = algorithm, .device = device()};
  const Scratch scratch;
  Saved saved(scratch, job);
  job.checkpoints = &saved.folder;
  double stopped_at = 0;
  const auto stop_half_way = [&](std::string_view phase, double done) {
    if (phase == "checkpoint") {
      stopped_at = done;
    } else if (stopped_at > 0.4) {
      throw Stop{};
    }
  };
  REQUIRE_THROWS_AS(digits_of(job, stop_half_way), Stop);

  const double planned = dry_run(job).saved_share;
  std::vector<double> shares;
  digits_of(job, [&](std::string_view, double done) { shares.push_back(done); });
  CHECK(shares.front() == planned);
  CHECK(std::abs(planned - stopped_at) < 0.1);
  CHECK(std::ranges::is_sorted(shares));
  CHECK(shares.back() == 1);
}

TEST_CASE("The room that is stated for checkpoints is enough, and not far too much", "[engine]") {
  const auto algorithm = GENERATE(Algorithm::chudnovsky, Algorithm::ramanujan, Algorithm::brent_salamin);
  Job job{.digits = 60'000, .base = GENERATE(10, 16), .algorithm = algorithm, .device = device()};
  const Scratch scratch;
  std::vector<Piece> before;
  u64 bytes_before = 0;
  u64 peak = 0;
  const auto measure = [&](const CheckpointFolder& folder) {
    for (const Piece& piece : folder.pieces()) {
      if (std::ranges::count(before, piece) != 0) continue;
      peak = std::max(peak, bytes_before + sizeof(u64) * std::reduce(piece.sizes.begin(), piece.sizes.end()));
    }
    before = folder.pieces();
    bytes_before = folder.bytes();
  };
  CheckpointFolder folder(scratch.path("saved"), name_of(job), 0, {.saved = measure});
  job.checkpoints = &folder;
  digits_of(job);
  CAPTURE(algorithm, job.base);
  CHECK(peak <= most_checkpoint_bytes(name_of(job)));
  CHECK(peak > most_checkpoint_bytes(name_of(job)) / 2);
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
