#include "cli/progress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <system_error>

#include "cli/console.hpp"
#include "platform/terminal.hpp"
#include "report/units.hpp"

namespace pidigits::cli {

using namespace std::chrono_literals;

std::string progress_line(std::string_view phase, double done, double seconds_then, double seconds_now,
                          double first_done) {
  constexpr int kWidth = 20;
  const std::string bar(static_cast<std::size_t>(done * kWidth), '#');
  std::string line = fmt::format("[{:.<{}}] {:3}%  {}", bar, kWidth, static_cast<int>(done * 100), phase);
  if (done > first_done && done < 1) {
    const double left = seconds_then * (1 - first_done) / (done - first_done) - seconds_now;
    if (left > 0) line += fmt::format(", {} left", duration_text(std::ceil(left)));
  }
  return line;
}

Progress::Progress(bool quiet) {
  try {
    if (!quiet) painter_ = std::thread([this] { draw_until_finished(); });
  } catch (const std::system_error&) {
    return;  // the system has no thread to spare, and the work can do without this one
  }
}

void Progress::update(std::string_view phase, double done) {
  const std::lock_guard lock(mutex_);
  done = std::clamp(done, 0.0, 1.0);
  if (phase_.empty() || done < first_done_) {
    start_ = Clock::now();
    first_done_ = done;
  }
  if (done != done_) advanced_ = Clock::now();
  phase_ = phase;
  done_ = done;
}

void Progress::finish() {
  if (!painter_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    finished_ = true;
  }
  finishing_.notify_one();
  painter_.join();
  clear_status();
}

void Progress::draw_until_finished() {
  const bool animated = can_show_status();
  const auto since_start = [this](Clock::time_point time) {
    return std::chrono::duration<double>(time - start_).count();
  };
  std::unique_lock lock(mutex_);
  while (!finishing_.wait_for(lock, animated ? 200ms : 30'000ms, [this] { return finished_; })) {
    if (phase_.empty()) continue;
    const std::string line =
        progress_line(phase_, done_, since_start(advanced_), since_start(Clock::now()), first_done_);
    (animated ? show_status : note)(line);
  }
}

}  // namespace pidigits::cli
