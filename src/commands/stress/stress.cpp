#include "commands/stress/stress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <deque>
#include <map>

#include "platform/error.hpp"

namespace pidigits {
namespace {

constexpr u64 kCpuDigits = 10'000'000;
constexpr u64 kGpuDigits = 500'000'000;

// After a fault in a kernel every later call fails, so more rounds would say nothing new.
constexpr int kMostFailuresInARow = 10;

struct TimeIsUp {};

std::string describe(const Job& job) {
  const char* multiplier = job.multiplier == MultiplierChoice::cufft ? " by cufft"
                           : job.multiplier == MultiplierChoice::ntt ? " by ntt"
                                                                     : "";
  return fmt::format("{} digits{}", fmt::group_digits(job.digits), multiplier);
}

class StressTest {
 public:
  StressTest(double seconds, const StressListener& listener) : seconds_(seconds), listener_(listener) {}

  StressTally run_in_turn(const std::vector<Job>& jobs) {
    for (const Job& job : jobs) turns_.push_back({job});
    try {
      while (!turns_.empty() && failures_in_a_row_ < kMostFailuresInARow) take_turn();
    } catch (const TimeIsUp&) {
      return tally_;
    }
    read_clock();
    return tally_;
  }

 private:
  struct Turn {
    Job job;
    bool has_run = false;
  };

  void take_turn() {
    const Turn turn = turns_.front();
    turns_.pop_front();
    try {
      run_round(turn.job);
    } catch (const CheckError& error) {
      count_failure(turn.job, error);
    } catch (const ResourceError& error) {
      if (tally_.rounds == 0) throw;
      if (!turn.has_run) {  // cuFFT may not be installed, say
        listener_.event(fmt::format("leaving out {}: {}", describe(turn.job), error.what()));
        return;
      }
      count_failure(turn.job, error);  // the device has gone
    }
    turns_.push_back({turn.job, true});
  }

  void run_round(const Job& job) {
    tick();
    const auto discard = [](std::string_view) {};
    const Report report = run(job, discard, [this](std::string_view, double done) {
      if (done < 1) tick();
    });
    if (hashes_.try_emplace(job.digits, report.digit_hash).first->second != report.digit_hash) {
      throw CheckError("the digits differ from an earlier round's");
    }
    ++tally_.rounds;
    tally_.digits += job.digits;
    failures_in_a_row_ = 0;
  }

  void count_failure(const Job& job, const Error& error) {
    const std::string failure =
        fmt::format("round {} ({}): {}", ++tally_.rounds, describe(job), error.what());
    if (tally_.failures++ == 0) tally_.first_failure = failure;
    ++failures_in_a_row_;
    listener_.event(failure);
  }

  void read_clock() {
    tally_.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

  void tick() {
    read_clock();
    if (tally_.seconds >= seconds_) throw TimeIsUp{};
    listener_.progress(tally_);
  }

  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double seconds_;
  const StressListener& listener_;
  std::deque<Turn> turns_;
  std::map<u64, u64> hashes_;  // by size
  StressTally tally_;
  int failures_in_a_row_ = 0;
};

}  // namespace

std::vector<Job> stress_jobs(const DeviceInfo& device, u64 digits, int threads) {
  const bool on_cpu = device.device.kind == DeviceKind::cpu;
  const auto multipliers = on_cpu ? std::vector{MultiplierChoice::automatic}
                                  : std::vector{MultiplierChoice::ntt, MultiplierChoice::cufft};
  Job job{.device = device.device, .threads = threads};
  if (digits == 0) {
    job.multiplier = multipliers.back();  // cuFFT takes the most memory
    digits = std::clamp<u64>(most_digits(job, device) / 4 * 3, 1, on_cpu ? kCpuDigits : kGpuDigits);
  }
  // The largest comes first, so that a size that does not fit is refused at once. No two sizes are a power
  // of two apart, so their transforms differ.
  std::vector<Job> jobs;
  for (const u64 size : {digits, digits - digits / 3, ceil_div(digits, 5)}) {
    for (const MultiplierChoice multiplier : multipliers) {
      job.digits = size;
      job.multiplier = multiplier;
      jobs.push_back(job);
    }
  }
  return jobs;
}

StressTally stress(const std::vector<Job>& jobs, double seconds, const StressListener& listener) {
  return StressTest(seconds, listener).run_in_turn(jobs);
}

}  // namespace pidigits
