#include "commands/stress/stress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <deque>
#include <map>
#include <utility>

#include "platform/error.hpp"

namespace pidigits {
namespace {

constexpr u64 kCpuDigits = 10'000'000;
constexpr u64 kGpuDigits = 500'000'000;

// After a fault in a kernel every later call fails, so more rounds would say nothing new.
constexpr int kMaxFailuresInARow = 10;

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
    for (const Job& job : jobs) queue_.push_back({job});
    if (listener_.round) sensors_ = Sensors::of(jobs.at(0).device.value());
    try {
      while (!queue_.empty() && failures_in_a_row_ < kMaxFailuresInARow) run_next_job();
    } catch (const TimeIsUp&) {
      return tally_;
    }
    read_clock();
    return tally_;
  }

 private:
  struct QueuedJob {
    Job job;
    bool has_run = false;
  };

  void run_next_job() {
    const auto [job, has_run] = queue_.front();
    queue_.pop_front();
    tick();
    StressRound round{.device = job.device.value(),
                      .number = tally_.rounds + 1,
                      .digits = job.digits,
                      .started = tally_.seconds};
    sensors_were_read_ = false;
    try {
      run_checked(job, round);
    } catch (const CheckError& error) {
      round.failure = error.what();
    } catch (const ResourceError& error) {
      if (tally_.rounds == 0) throw;
      if (!has_run) {  // cuFFT may not be installed, say
        listener_.event(fmt::format("leaving out {}: {}", describe(job), error.what()));
        return;
      }
      round.failure = error.what();  // the device has gone
    }
    count(job, round);
    queue_.push_back({job, true});
  }

  void run_checked(const Job& job, StressRound& round) {
    const auto discard = [](std::string_view) {};
    const auto progress = [&](std::string_view, double done) {
      if (done >= 0.5) read_sensors_once(round);
      if (done < 1) tick();
    };
    const auto planned = [&](const Report& plan) { round.multiplier = plan.multiplier; };
    const Report report = run(job, discard, progress, planned);
    if (hashes_.try_emplace(job.digits, report.digit_hash).first->second != report.digit_hash) {
      throw CheckError("the digits differ from an earlier round's");
    }
  }

  void count(const Job& job, StressRound& round) {
    read_sensors_once(round);  // it may have failed early
    read_clock();
    round.ended = tally_.seconds;
    ++tally_.rounds;
    if (round.failure.empty()) {
      tally_.digits += job.digits;
      failures_in_a_row_ = 0;
    } else {
      const std::string failure =
          fmt::format("round {} ({}): {}", round.number, describe(job), round.failure);
      if (tally_.failures++ == 0) tally_.first_failure = failure;
      ++failures_in_a_row_;
      listener_.event(failure);
    }
    if (listener_.round) listener_.round(round);
  }

  void read_sensors_once(StressRound& round) {
    if (!std::exchange(sensors_were_read_, true)) round.sensors = sensors_.read();
  }

  void read_clock() {
    tally_.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

  void tick() {
    read_clock();
    if (tally_.seconds >= seconds_ || listener_.should_stop()) throw TimeIsUp{};
    listener_.progress(tally_);
  }

  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double seconds_;
  const StressListener& listener_;
  Sensors sensors_;
  bool sensors_were_read_ = false;  // in this round
  std::deque<QueuedJob> queue_;
  std::map<u64, u64> hashes_;  // by size
  StressTally tally_;
  int failures_in_a_row_ = 0;
};

}  // namespace

std::vector<Job> stress_jobs(const DeviceInfo& device, const StressSettings& settings) {
  const bool on_cpu = device.device.kind == DeviceKind::cpu;
  const auto multipliers =
      device.device.kind != DeviceKind::cuda || settings.multiplier != MultiplierChoice::automatic
          ? std::vector{settings.multiplier}
          : std::vector{MultiplierChoice::ntt, MultiplierChoice::cufft};
  Job job{.device = device.device, .threads = settings.threads, .host_memory = settings.host_memory};
  u64 digits = settings.digits;
  if (digits == 0) {
    job.multiplier = multipliers.back();  // cuFFT takes the most memory
    digits = std::clamp<u64>(max_digits(job, device) / 4 * 3, 1, on_cpu ? kCpuDigits : kGpuDigits);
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
