#include "platform/signals.hpp"

#include <atomic>
#include <mutex>
#include <thread>

#include "platform/paths.hpp"
#include "platform/stopping.hpp"

namespace pidigits {
namespace {

// A signal handler may neither lock nor allocate. So this list changes only during a SignalDelay, and the
// handler reads it only when there is none. It is never destroyed, since a signal may come during exit.
auto& temporary_paths = *new std::list<const std::filesystem::path::value_type*>;
std::mutex temporary_paths_mutex;

constexpr int kStopping = -1;
std::atomic<int> delays;  // how many there are, or kStopping
std::atomic<int> delayed_signal;

// Whoever takes the line out owns it, so it cannot be freed while a handler on another thread prints it.
std::atomic<const std::string*> line_when_stopped;

std::atomic<bool> stops_gracefully;
std::atomic<int> requested_signal;
std::atomic<i64> requested_at;  // milliseconds; 0 before the first request

}  // namespace

// The work is not asked to wind down, as one product can take many seconds.
void stopping::stop(int signal) {
  delayed_signal = signal;
  // The last delay to end calls this again.
  if (int count = 0; !delays.compare_exchange_strong(count, kStopping) && count != kStopping) return;
  for (const auto* path : temporary_paths) remove_at_once(path);
  const std::string* line = line_when_stopped.exchange(nullptr);
  end_process(signal, line != nullptr && signal != kClosedPipe ? *line : std::string_view());
}

void stopping::on_signal(int signal, i64 milliseconds) {
  // timeout(1) signals the process and then its whole group, so one request can arrive twice.
  constexpr i64 kSameRequestMilliseconds = 100;
  if (!stops_gracefully || signal == kClosedPipe) return stop(signal);
  if (i64 first = 0; requested_at.compare_exchange_strong(first, milliseconds)) {
    requested_signal = signal;
  } else if (milliseconds - first > kSameRequestMilliseconds) {
    stop(signal);
  }
}

void say_when_stopped(const std::string& line) {
  delete line_when_stopped.exchange(line.empty() ? nullptr : new std::string(line + '\n'));
}

SignalDelay::SignalDelay() {
  int count = delays;
  do {
    while (count == kStopping) std::this_thread::sleep_for(std::chrono::hours(1));  // the process is ending
  } while (!delays.compare_exchange_weak(count, count + 1));
}

SignalDelay::~SignalDelay() {
  if (--delays == 0 && delayed_signal != 0) stopping::stop(delayed_signal);
}

GracefulStop::GracefulStop() { stops_gracefully = true; }

GracefulStop::~GracefulStop() {
  stops_gracefully = false;
  if (requested()) stopping::stop(requested_signal);
}

bool GracefulStop::requested() const { return requested_signal != 0; }

TemporaryPath::TemporaryPath(std::filesystem::path path) : path_(std::move(path)) {
  const SignalDelay delay;
  const std::lock_guard lock(temporary_paths_mutex);
  entry_ = temporary_paths.insert(temporary_paths.end(), path_.c_str());
}

TemporaryPath::~TemporaryPath() {
  if (entry_) remove_file(path_);
  keep();
}

void TemporaryPath::keep() {
  if (!entry_) return;
  const SignalDelay delay;
  const std::lock_guard lock(temporary_paths_mutex);
  temporary_paths.erase(*entry_);
  entry_.reset();
}

}  // namespace pidigits
