#include "platform/signals.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <ctime>
#include <mutex>

#include "platform/portable.hpp"
#include "platform/terminal.hpp"

namespace pidigits {
namespace {

// A signal handler may neither lock nor allocate. So this list changes only during a SignalDelay, and the
// handler reads it only when there is none. It is never destroyed, since a signal may come during exit.
std::list<const char*>& temporary_paths = *new std::list<const char*>;
std::mutex temporary_paths_mutex;

constexpr int kStopping = -1;
std::atomic<int> delays;  // how many there are, or kStopping
std::atomic<int> delayed_signal;

// Whoever takes the line out owns it, so it cannot be freed while a handler on another thread prints it.
std::atomic<const std::string*> last_words;

// The work is not asked to wind down, as one product can take many seconds.
void stop(int signal) {
  delayed_signal = signal;
  // The last delay to end calls this again.
  if (int count = 0; !delays.compare_exchange_strong(count, kStopping) && count != kStopping) return;
  for (const char* path : temporary_paths) unlink(path);
  std::signal(SIGPIPE, SIG_IGN);  // Ctrl-C may have ended the reader of standard error too
  clear_status();
  if (const std::string* line = last_words.exchange(nullptr); line != nullptr && signal != SIGPIPE) {
    write_standard_error(*line);
  }
  std::signal(signal, SIG_DFL);  // only now, or a second signal could cut the removal short
  raise(signal);                 // dying by the signal lets a shell stop its loop
  _exit(128 + signal);           // a container's first process outlives that
}

std::atomic<bool> stops_gracefully;
std::atomic<int> requested_signal;
std::atomic<i64> requested_at;  // milliseconds; 0 before the first request

i64 monotonic_milliseconds() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);  // unlike std::chrono, it is known to be safe in a handler
  return now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
}

void on_signal(int signal) {
  // timeout(1) signals the process and then its whole group, so one request can arrive twice.
  constexpr i64 kSameRequestMilliseconds = 100;
  if (!stops_gracefully || signal == SIGPIPE) return stop(signal);
  const i64 now = monotonic_milliseconds();
  if (i64 first = 0; requested_at.compare_exchange_strong(first, now)) {
    requested_signal = signal;
  } else if (now - first > kSameRequestMilliseconds) {
    stop(signal);
  }
}

}  // namespace

void handle_signals() {
  struct sigaction action {};
  sigaction(SIGHUP, nullptr, &action);
  const bool under_nohup = action.sa_handler == SIG_IGN;
  action.sa_handler = on_signal;
  action.sa_flags = SA_NODEFER | SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGPIPE}) sigaction(signal, &action, nullptr);
  if (!under_nohup) sigaction(SIGHUP, &action, nullptr);
  std::signal(SIGXFSZ, SIG_IGN);
}

void say_when_stopped(const std::string& line) {
  delete last_words.exchange(line.empty() ? nullptr : new std::string(line + '\n'));
}

SignalDelay::SignalDelay() {
  int count = delays;
  do {
    while (count == kStopping) pause();  // another thread is ending the process
  } while (!delays.compare_exchange_weak(count, count + 1));
}

SignalDelay::~SignalDelay() {
  if (--delays == 0 && delayed_signal != 0) stop(delayed_signal);
}

GracefulStop::GracefulStop() { stops_gracefully = true; }

GracefulStop::~GracefulStop() {
  stops_gracefully = false;
  if (requested()) stop(requested_signal);
}

bool GracefulStop::requested() const { return requested_signal != 0; }

TemporaryPath::TemporaryPath(std::filesystem::path path) : path_(std::move(path)) {
  const SignalDelay delay;
  const std::lock_guard lock(temporary_paths_mutex);
  entry_ = temporary_paths.insert(temporary_paths.end(), path_.c_str());
}

TemporaryPath::~TemporaryPath() {
  if (entry_) unlink(path_.c_str());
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
