#include <algorithm>
#include <numeric>
#include <set>

#include "bigint/calculator.hpp"
#include "checkpoint/checkpoints.hpp"
#include "checkpoint/folder.hpp"
#include "engine/run.hpp"
#include "platform/error.hpp"
#include "support/numbers.hpp"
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

// None where the job saved something, and was stopped there.
std::optional<std::string> digits_unless_it_saves(const Job& job) {
  try {
    return digits_of(job, [&, before = job.checkpoints->pieces()](std::string_view, double) {
      if (job.checkpoints->pieces() != before) throw Stop{};
    });
  } catch (const Stop&) {
    return std::nullopt;
  }
}

std::filesystem::path first_format(const std::string& milestone) {
  return std::filesystem::path(PIDIGITS_FIXTURES) / "checkpoints-1" / milestone;
}

std::vector<std::string> saved_files(const Scratch& scratch) {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(scratch.path("saved"))) {
    if (entry.path().extension() == kPieceSuffix)
      names.push_back("saved/" + entry.path().filename().string());
  }
  return names;
}

}  // namespace

TEST_CASE("A job that stops after every save, and changes its device, gets the same digits",
          "[device][engine][heavy]") {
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
    if (const std::optional<std::string> found = digits_unless_it_saves(job)) {
      REQUIRE((found == expected));
      REQUIRE(saved.folder.resumed());
      REQUIRE(stops > 8);
      return;
    }
  }
}

TEST_CASE("A folder that mixes both formats resumes again and again", "[device][engine][heavy]") {
  Job job{.digits = 2000, .device = device()};
  const std::string expected = digits_of(job);
  // The gap is filled in the new format, on the left of the old pieces, between them or on their right.
  const std::string gap = GENERATE("1-76", "77-114", "133-150");
  CAPTURE(gap);
  const Scratch scratch;
  std::filesystem::copy(first_format("terms"), scratch.path("saved"));
  REQUIRE(scratch.shell("rm saved/pidigits-terms-" + gap + "-*").status == 0);
  int mixed_starts = 0;
  std::optional<std::string> found;
  for (int stops = 0; !found; ++stops) {
    REQUIRE(stops < 100);
    std::set<char> versions;
    for (const std::string& name : saved_files(scratch)) versions.insert(scratch.read(name)[8]);
    if (versions == std::set<char>{1, 2}) ++mixed_starts;
    Saved saved(scratch, job);
    job.checkpoints = &saved.folder;
    found = digits_unless_it_saves(job);
  }
  CHECK((found == expected));
  // The right half is summed first, so its old pieces are gone by the time that a gap on their left is
  // filled.
  CHECK(mixed_starts >= (gap == "1-76" ? 1 : 2));
}

TEST_CASE("The nodes of a formula neither load nor replace each other's pieces", "[engine]") {
  constexpr u64 kPrecision = 9;
  const Scratch scratch;
  const JobName job = JobName::of_formula("log(2) + log(3)", 10, 100);
  Calculator calculator(settings());
  Observer observer;
  const auto number_of = [](u64 node, u64 index) { return Numbers(8 * node + index).number(1 + index); };
  const auto terms_of = [](u64 node) {
    return Piece{
        .milestone = Milestone::terms, .first = 1, .last = 9, .scalars = {1, 2, 3, 4, 5, 6, 7, node}};
  };
  {
    CheckpointFolder folder(scratch.path("saved"), job, 0, {});
    for (const u64 node : {1, 2}) {
      std::array<Buffer, kPieceNumbers> buffers;
      PieceNumbers numbers;
      for (u64 index = 0; index < kPieceNumbers; ++index) {
        numbers[index] = buffers[index] = upload(calculator, {number_of(node, index)}, 1 + index);
      }
      REQUIRE(Checkpoints(&folder, kPrecision, calculator, observer, node).save(terms_of(node), numbers));
    }
    REQUIRE(
        Checkpoints(&folder, kPrecision, calculator, observer, 3).save({.milestone = Milestone::value}, {}));
  }

  CheckpointFolder folder(scratch.path("saved"), job, 0, {});
  for (const u64 node : {1, 2}) {
    Checkpoints checkpoints(&folder, kPrecision, calculator, observer, node);
    CHECK(checkpoints.found(Milestone::value).empty());
    const std::vector<Piece> found = checkpoints.found(Milestone::terms);
    REQUIRE(found.size() == 1);
    CHECK(found[0].scalars == terms_of(node).scalars);
    const auto numbers = checkpoints.load<kPieceNumbers>(found[0]);
    for (u64 index = 0; index < kPieceNumbers; ++index) {
      CHECK(to_mpz(calculator, numbers[index]) == number_of(node, index));
    }
  }
  CHECK(Checkpoints(&folder, kPrecision, calculator, observer).found(Milestone::terms).empty());

  for (const JobName& other : {JobName::of_formula("log(2) + log(5)", 10, 100), name_of({.digits = 100})}) {
    CHECK_THROWS_AS(CheckpointFolder(scratch.path("saved"), other, {}), InputError);
  }
}

TEST_CASE("A flipped bit in any byte of a piece is found, in both formats", "[engine]") {
  Job job{.digits = 2000};
  const Scratch scratch;
  if (GENERATE(1, 2) == 1) {
    std::filesystem::copy(first_format("value"), scratch.path("saved"));
  } else {
    Saved saved(scratch, job);
    job.checkpoints = &saved.folder;
    digits_of(job);
  }
  const std::string name = saved_files(scratch).at(0);
  const std::string whole = scratch.read(name);
  const auto is_accepted = [&](const std::string& bytes) {
    scratch.write(name, bytes);
    return !CheckpointFolder(scratch.path("saved"), name_of(job), {}).pieces().empty();
  };
  REQUIRE(is_accepted(whole));
  for (std::size_t place = 0; place < whole.size(); ++place) {
    std::string bytes = whole;
    bytes[place] = static_cast<char>(bytes[place] ^ (1 << place % 7));
    CAPTURE(place);
    REQUIRE(!is_accepted(bytes));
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
  CHECK(peak <= max_checkpoint_bytes(name_of(job)));
  CHECK(peak > max_checkpoint_bytes(name_of(job)) / 2);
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
