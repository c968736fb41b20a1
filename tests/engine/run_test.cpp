#include "engine/run.hpp"

#include <ctime>

#include "bigint/calculator.hpp"
#include "engine/compute.hpp"
#include "engine/dry_run.hpp"
#include "engine/plan.hpp"
#include "platform/error.hpp"
#include "platform/host.hpp"
#include "support/numbers.hpp"
#include "support/test.hpp"

namespace pidigits::test {
namespace {

struct FinishedRun {
  explicit FinishedRun(Job job) {
    job.device = device();
    report = run(job, [&](std::string_view piece) { digits += piece; });
  }

  std::string digits;
  Report report;
};

template <class Thrown>
std::string complaint(const std::function<void()>& action) {
  try {
    action();
  } catch (const Thrown& error) {
    return error.what();
  }
  return "";
}

u64 pinned_by(const Plan& plan) {
  return plan.settings.tiers.size() > 1 ? plan.settings.tiers[1].planned.value_or(0) : 0;
}

}  // namespace

TEST_CASE("A million digits have their published fingerprints", "[device][engine][long][heavy]") {
  const auto multiplier = GENERATE(from_range(multipliers()));
  const auto algorithm = GENERATE(Algorithm::chudnovsky, Algorithm::ramanujan, Algorithm::brent_salamin);
  CAPTURE(multiplier, algorithm);
  const FinishedRun outcome({.digits = 1'000'000, .algorithm = algorithm, .multiplier = multiplier});
  const Report& report = outcome.report;
  REQUIRE(outcome.digits.size() == 1'000'000);
  REQUIRE(outcome.digits.starts_with("14159265358979323846"));
  REQUIRE(report.last_digits == "56787961303311646283996346460422090106105779458151");
  REQUIRE(outcome.digits.ends_with(report.last_digits));
  REQUIRE(report.digit_counts ==
          std::vector<u64>{99959, 99758, 100026, 100229, 100230, 100359, 99548, 99800, 99985, 100106});
  REQUIRE(report.check_names() == std::vector<std::string>{"bbp", "residues", "conversion"});
  // The CPU's peak is that of a whole process, which memory_test.cpp holds against the plan.
  REQUIRE(report.memory.host_planned > 1'000'000);
  REQUIRE((report.memory.device_planned > 1'000'000) == (device().kind != DeviceKind::cpu));
  REQUIRE(report.memory.device_peak == report.memory.device_planned);
}

TEST_CASE("Every output is a prefix of a longer one", "[device][engine][heavy]") {
  const int base = GENERATE(10, 16);
  const std::string longest = FinishedRun({.digits = 20'000, .base = base}).digits;
  Numbers numbers(31);
  for (u64 trial = 1; trial <= 30U + trials(50); ++trial) {
    const u64 digits = trial <= 20 ? trial : trial <= 30 ? 738 + trial : numbers.size(20'000);
    CAPTURE(base, digits);
    REQUIRE((FinishedRun({.digits = digits, .base = base}).digits == longest.substr(0, digits)));
  }
}

TEST_CASE("Guard digits that are all nines are widened", "[device][engine]") {
  const auto series_phases = [](u64 digits) {
    int count = 0;
    std::string last;
    const Report report = run(
        {.digits = digits, .device = device(), .guard_digits = 5}, [](std::string_view) {},
        [&](std::string_view phase, double) {
          count += phase == "division" && last != phase;
          last = phase;
        });
    return std::pair(count, report.last_digits.substr(45));
  };
  REQUIRE(series_phases(760) == std::pair<int, std::string>(1, "72113"));
  REQUIRE(series_phases(761) == std::pair<int, std::string>(2, "21134"));
  REQUIRE(series_phases(762) == std::pair<int, std::string>(2, "11349"));
}

TEST_CASE("A flipped bit is caught by the check that covers it, and no digit leaves", "[device][engine]") {
  const auto algorithm = GENERATE(Algorithm::chudnovsky, Algorithm::brent_salamin);
  const int base = GENERATE(10, 16);
  for (const auto& [fault, check] : {std::pair{Fault::series, "the bbp check"},
                                     {Fault::division, "the bbp check"},
                                     {Fault::square_root, "the bbp check"},
                                     {Fault::last_product, "the residues check"},
                                     {Fault::conversion, "the conversion check"}}) {
    CAPTURE(algorithm, base, fault);
    const Job job{.digits = 30'000, .base = base, .algorithm = algorithm, .device = device(), .fault = fault};
    bool delivered = false;
    REQUIRE(complaint<CheckError>([&] {
              run(job, [&](std::string_view) { delivered = true; });
            }).starts_with(check));
    REQUIRE(!delivered);
  }
}

TEST_CASE("Without the checks the digits are the same, and none is claimed", "[device][engine]") {
  const FinishedRun checked({.digits = 5003});
  const FinishedRun unchecked({.digits = 5003, .verify = false});
  REQUIRE((unchecked.digits == checked.digits));
  REQUIRE(unchecked.report.digit_hash == checked.report.digit_hash);
  REQUIRE(unchecked.report.checks.empty());
}

TEST_CASE("Progress rises to 1, and its listener can cancel", "[device][engine]") {
  const Job job{.digits = 50'000, .device = device()};
  std::vector<double> shares;
  run(
      job, [](std::string_view) {}, [&](std::string_view, double done) { shares.push_back(done); });
  REQUIRE(std::ranges::is_sorted(shares));
  REQUIRE(shares.back() == 1);
  const auto cancel = [](std::string_view, double done) {
    if (done > 0.5) throw FileError("stop");
  };
  REQUIRE_THROWS_AS(run(
                        job, [](std::string_view) {}, cancel),
                    FileError);
}

TEST_CASE("Tight budgets cut and spill a job, and change no digit", "[device][engine][heavy]") {
  const auto multiplier = GENERATE(from_range(multipliers()));
  const auto algorithm = GENERATE(Algorithm::chudnovsky, Algorithm::brent_salamin);
  const u64 digits = is_card() ? 5'000'000 : device().kind == DeviceKind::cpu ? 100'000 : 500'000;
  const Job job{.digits = digits, .algorithm = algorithm, .multiplier = multiplier};
  const std::string uncut = FinishedRun(job).digits;
  for (const u64 bytes_per_digit : {1, 2, 4}) {
    CAPTURE(multiplier, algorithm, bytes_per_digit);
    CalculatorSettings budget = settings(multiplier, bytes_per_digit * digits, 2);
    budget.tiers.push_back({.bytes = 10 * digits, .byte_seconds = 0.021e-9});
    budget.tiers.front().reserve = bytes_per_digit * digits / 2;
    Observer nobody;
    Calculator dry_run(budget, Calculator::Mode::dry_run);
    compute(dry_run, job, nobody);
    const Memory& planned = dry_run.memory();
    REQUIRE(planned.peak_bytes(0) <= budget.tiers.front().bytes);
    REQUIRE(planned.peak_bytes(1) > 0);

    Calculator tight(dry_run.planned_settings());
    const Computed result = compute(tight, job, nobody);
    REQUIRE(result.checks.size() == 3);
    REQUIRE(tight.memory().peak_bytes(0) == planned.peak_bytes(0));
    REQUIRE(tight.memory().peak_bytes(1) == planned.peak_bytes(1));
    std::string found;
    if (result.digits) result.digits->read(digits, [&](std::string_view piece) { found += piece; });
    REQUIRE((found == uncut));
  }
}

TEST_CASE("A card's job that swaps fills the host before the disk", "[engine]") {
  constexpr u64 kGiB = 1 << 30;
  const DeviceInfo card{{DeviceKind::cuda, 0}, "", kGiB, kGiB};
  const Swap swap{{{"", 100 * kGiB}}, 100 * kGiB};
  const auto plan_with = [&](u64 host) {
    return try_plan({.digits = 1'000'000'000, .host_memory = host, .swap = &swap}, card).value_or(Plan{});
  };
  const Plan small = plan_with(kGiB / 2), large = plan_with(3 * kGiB / 2);
  REQUIRE(large.swap_bytes != 0);
  CHECK(pinned_by(large) > kGiB);
  CHECK(large.swap_bytes < small.swap_bytes - kGiB / 2);
  CHECK(large.external_bytes < 0.7 * small.external_bytes);
}

TEST_CASE("25 billion digits fit a card of 80 GB without the host's memory", "[engine]") {
  const DeviceInfo card{{DeviceKind::cuda, 0}, "", u64{79} << 30, u64{78} << 30};
  CHECK(try_plan({.digits = 25'000'000'000, .host_memory = 64 << 20}, card));
}

TEST_CASE("Pi is right in 2.3 bytes a digit", "[engine][long]") {
  Job job{.digits = 3'000'000, .device = Device{}, .threads = 1};
  const std::string expected = digits_of(job);
  job.host_memory = settings_for(job, describe_host(), 1, 0).fixed_bytes() + job.digits / 10 * 23;
  CHECK((digits_of(job) == expected));
}

TEST_CASE("Where pinning is refused or scarce, a job is planned again with less", "[engine][long]") {
  const DeviceInfo card{{DeviceKind::cuda, 0}, "", u64{2} << 30, u64{2} << 30};
  // The bytes that each plan wanted to pin, on a system that pins at most `allowed`. None fits: -1.
  const auto spills = [&](u64 digits, u64 allowed) {
    std::vector<i64> wanted;
    retry_with_less_pinning({.digits = digits, .host_memory = u64{8} << 30}, [&](const Job& job) {
      const std::optional<Plan> plan = try_plan(job, card);
      const u64 spill = plan ? pinned_by(*plan) : 0;
      wanted.push_back(plan ? static_cast<i64>(spill) : -1);
      if (spill > allowed) throw PinningError("refused", spill);
    });
    return wanted;
  };
  const std::vector<i64> fits_alone = spills(520'000'000, 0);
  CHECK(fits_alone.front() > 0);
  CHECK(fits_alone.back() == 0);
  const std::vector<i64> scarce = spills(700'000'000, spills(700'000'000, UINT64_MAX).front() - 1);
  CHECK(scarce.size() == 2);
  CHECK(scarce.back() > 0);
  CHECK(spills(1'500'000'000, 0).back() == -1);
}

TEST_CASE("An integrated GPU's memory is the host's, and is counted once", "[engine]") {
  DeviceInfo card{{DeviceKind::cuda, 0}, "", u64{2} << 30, u64{2} << 30};
  const Job job{.digits = 1'000'000'000, .host_memory = u64{8} << 30};
  CHECK(try_plan(job, card));
  card.integrated = true;
  CHECK(!try_plan(job, card));
  CHECK(try_plan({.digits = 100'000'000}, card));
  CHECK(!try_plan({.digits = 100'000'000, .host_memory = 100 << 20}, card));
}

TEST_CASE("The most digits of a large host are found at once", "[engine][long]") {
  const DeviceInfo host{{}, "", u64{256} << 30, u64{256} << 30};
  const std::clock_t start = std::clock();
  CHECK(max_digits({.threads = 16}, host) > 75'000'000'000);
  CHECK(std::clock() - start < 5 * CLOCKS_PER_SEC);  // ten times what it takes
}

TEST_CASE("A plan stays within the memory, and a refusal names a size that fits", "[engine][long]") {
  const auto kind = GENERATE(DeviceKind::cpu, DeviceKind::cuda);
  const auto multiplier = GENERATE(MultiplierChoice::ntt, MultiplierChoice::cufft);
  const DeviceInfo card{{kind, 0}, "", u64{1} << 30, u64{1} << 30};
  Job job{.multiplier = multiplier, .threads = 4, .host_memory = u64{1} << 30};
  job.digits = max_digits(job, card);
  CAPTURE(kind, multiplier, job.digits);
  REQUIRE(job.digits > 100'000'000);
  const Plan plan = try_plan(job, card).value_or(Plan{});
  REQUIRE(plan.host_bytes > 0);
  REQUIRE((kind == DeviceKind::cpu ? plan.host_bytes : plan.device_bytes) <= card.free_memory);
  REQUIRE(pinned_by(plan) <= job.host_memory);
  const std::string maximum = std::to_string(job.digits);
  job.digits *= 2;
  REQUIRE(!try_plan(job, card));
  REQUIRE(complaint<ResourceError>([&] {
            refuse(job, card);
          }).ends_with("at most " + maximum + " digits fit; --swap DIR lets a job use a disk too"));
}

}  // namespace pidigits::test
