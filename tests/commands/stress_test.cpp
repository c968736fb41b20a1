#include "commands/stress/stress.hpp"

#include <map>
#include <set>

#include "commands/stress/together.hpp"
#include "platform/error.hpp"
#include "support/test.hpp"

namespace pidigits {
namespace {

constexpr double kAnHour = 3600;

std::vector<Job> small_jobs() { return stress_jobs(open_device(test::device()), {.digits = 30'000}); }

struct Watched {
  StressTally tally;
  std::vector<std::string> events;
};

// Counts rounds instead of seconds, so that a busy machine changes nothing.
Watched watch(const std::vector<Job>& jobs, u64 rounds) {
  struct Enough {};
  Watched watched;
  const auto progress = [&](const StressTally& tally) {
    watched.tally = tally;
    if (tally.rounds == rounds) throw Enough{};
  };
  const auto event = [&](const std::string& text) { watched.events.push_back(text); };
  CHECK_THROWS_AS(stress(jobs, kAnHour, {progress, event}), Enough);
  return watched;
}

TEST_CASE("a sound device passes rounds of several sizes and multipliers", "[device]") {
  const std::vector<Job> jobs = small_jobs();
  std::set<u64> sizes;
  std::set<MultiplierChoice> multipliers;
  u64 digits = 0;
  for (const Job& job : jobs) {
    sizes.insert(job.digits);
    multipliers.insert(job.multiplier);
    digits += job.digits;
  }
  CHECK(sizes == std::set<u64>{6000, 20'000, 30'000});
  CHECK(multipliers.size() == (test::device().kind == DeviceKind::cuda ? 2 : 1));

  const Watched watched = watch(jobs, 2 * jobs.size());
  CHECK(watched.events == std::vector<std::string>{});
  CHECK(watched.tally.failures == 0);
  CHECK(watched.tally.digits == 2 * digits);
}

TEST_CASE("a fault is reported with its round and its check", "[device]") {
  std::vector<Job> jobs = small_jobs();
  jobs[1].fault = Fault::series;
  const Watched watched = watch(jobs, 2 * jobs.size());
  CHECK(watched.tally.failures == 2);
  REQUIRE(watched.events.size() == 2);
  CHECK(watched.tally.first_failure == watched.events[0]);
  CAPTURE(watched.events[0]);
  CHECK(watched.events[0].starts_with("round 2 ("));
  CHECK(watched.events[0].find("bbp") != std::string::npos);
}

TEST_CASE("rounds of one size must agree even where the checks see nothing", "[device]") {
  std::vector<Job> jobs(2, small_jobs().front());
  jobs[1].fault = Fault::last_product;
  jobs[1].verify = false;
  CHECK(watch(jobs, 2).tally.first_failure.ends_with("the digits differ from an earlier round's"));
}

TEST_CASE("a device that fails every round ends the test early", "[device]") {
  Job job = small_jobs().front();
  job.fault = Fault::conversion;
  const StressTally tally = stress({job}, kAnHour);
  CHECK(tally.rounds == 10);
  CHECK(tally.failures == 10);
}

TEST_CASE("a job that cannot run is no fault of the device") {
  std::vector<Job> jobs = small_jobs();
  jobs[1].digits = 10'000'000'000'000;
  const Watched watched = watch(jobs, 5);
  CHECK(watched.tally.failures == 0);
  REQUIRE(watched.events.size() == 1);
  CHECK(watched.events[0].starts_with("leaving out 10,000,000,000,000 digits"));
  CHECK_THROWS_AS(stress({jobs[1]}, kAnHour), ResourceError);
}

TEST_CASE("a chosen multiplier is the only one", "[device]") {
  const auto jobs =
      stress_jobs(open_device(test::device()), {.digits = 30'000, .multiplier = MultiplierChoice::ntt});
  CHECK(jobs.size() == 3);
  for (const Job& job : jobs) CHECK(job.multiplier == MultiplierChoice::ntt);
}

TEST_CASE("every round that counts is heard, until the listener stops the test", "[device]") {
  std::vector<Job> jobs = small_jobs();
  jobs[1].fault = Fault::series;
  std::vector<StressRound> rounds;
  const StressTally tally = stress(jobs, kAnHour,
                                   {.round = [&](const StressRound& round) { rounds.push_back(round); },
                                    .should_stop = [&] { return rounds.size() == 3; }});
  CHECK(tally.rounds == 3);
  REQUIRE(rounds.size() == 3);
  for (std::size_t i = 0; i < rounds.size(); ++i) {
    CHECK(rounds[i].number == i + 1);
    CHECK(rounds[i].digits == jobs[i].digits);
    CHECK(!rounds[i].multiplier.empty());
    CHECK(rounds[i].failure.empty() == (i != 1));
    CHECK(rounds[i].started < rounds[i].ended);
    if (i > 0) CHECK(rounds[i - 1].ended <= rounds[i].started);
  }
}

// One device stands in for two.
TEST_CASE("devices that are tested together keep their own tallies", "[device][heavy]") {
  Job faulty = small_jobs().back();
  faulty.fault = Fault::conversion;
  std::map<bool, u64> heard;  // rounds, by whether they passed
  StressTally total;
  const auto tallies =
      stress_together({small_jobs(), {faulty}}, kAnHour,
                      {.progress = [&](const StressTally& tally) { total = tally; },
                       .round = [&](const StressRound& round) { ++heard[round.failure.empty()]; },
                       .should_stop = [&] { return heard[false] == 10 && heard[true] >= 20; }});
  REQUIRE(tallies.size() == 2);
  CHECK(tallies[0].rounds == heard[true]);
  CHECK(tallies[0].failures == 0);
  CHECK(tallies[1].failures == 10);
  CHECK(total.digits > 0);
  CHECK(total_of(tallies).rounds == heard[true] + 10);
  CHECK(total_of(tallies).first_failure.starts_with(device_id(test::device()) + ", round 1 ("));
}

TEST_CASE("an error on one device ends the test of all") {
  Job huge = small_jobs().front();
  huge.digits = 10'000'000'000'000;
  CHECK_THROWS_AS(stress_together({small_jobs(), {huge}}, kAnHour), ResourceError);
  CHECK_THROWS_AS(stress_together({{huge}, small_jobs()}, kAnHour), ResourceError);
}

}  // namespace
}  // namespace pidigits
