// Progress on standard error: one line that changes on a terminal, and a line now and then in a log.
#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>

namespace pidigits::cli {

// A thread of its own draws the line, so updates are cheap, may come from any thread, and may be rare. Work
// that ends within a moment shows nothing.
class Progress {
 public:
  explicit Progress(bool quiet);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { finish(); }

  // Shows the phase, a bar for the share of all the work that is done, and the time left.
  void update(std::string_view phase, double done);

  std::function<void(std::string_view, double)> listener() {
    return [this](std::string_view phase, double done) { update(phase, done); };
  }

  std::function<void()> finisher() {
    return [this] { finish(); };
  }

  // Removes the line for good. Call it before printing results that may go to the same terminal.
  void finish();

 private:
  using Clock = std::chrono::steady_clock;

  void draw_until_finished();

  Clock::time_point start_ = Clock::now();  // of the first update, from which the pace is measured
  std::mutex mutex_;
  std::condition_variable finishing_;
  bool finished_ = false;
  std::string phase_;
  double done_ = 0;
  double first_done_ = 0;                // at `start_`; more than 0 in a resumed run
  Clock::time_point advanced_ = start_;  // when `done_` last changed
  std::thread painter_;
};

// The line for work that reached the share `done` after `seconds_then`, seen `seconds_now` after its start
// at the share `first_done`.
std::string progress_line(std::string_view phase, double done, double seconds_then, double seconds_now,
                          double first_done = 0);

}  // namespace pidigits::cli
