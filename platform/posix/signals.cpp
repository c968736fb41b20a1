#include "platform/signals.hpp"

#include <unistd.h>

#include <csignal>
#include <ctime>

#include "platform/stopping.hpp"
#include "platform/terminal.hpp"

namespace pidigits {
namespace {

static_assert(stopping::kHangUp == SIGHUP && stopping::kInterrupt == SIGINT &&
              stopping::kClosedPipe == SIGPIPE && stopping::kTermination == SIGTERM);

void signal_handler(int signal) {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);  // unlike std::chrono, it is known to be safe in a handler
  stopping::on_signal(signal, now.tv_sec * 1000 + now.tv_nsec / 1'000'000);
}

}  // namespace

void handle_signals() {
  struct sigaction action {};
  sigaction(SIGHUP, nullptr, &action);
  const bool under_nohup = action.sa_handler == SIG_IGN;
  action.sa_handler = signal_handler;
  action.sa_flags = SA_NODEFER | SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGPIPE}) sigaction(signal, &action, nullptr);
  if (!under_nohup) sigaction(SIGHUP, &action, nullptr);
  std::signal(SIGXFSZ, SIG_IGN);
}

void stopping::remove_at_once(const char* path) { unlink(path); }

void stopping::end_process(int signal, std::string_view last_words) {
  std::signal(SIGPIPE, SIG_IGN);  // Ctrl-C may have ended the reader of standard error too
  clear_status();
  if (!last_words.empty()) write_standard_error(last_words);
  std::signal(signal, SIG_DFL);  // only now, or a second signal could cut the removal short
  raise(signal);                 // dying by the signal lets a shell stop its loop
  _exit(128 + signal);           // a container's first process outlives that
}

}  // namespace pidigits
