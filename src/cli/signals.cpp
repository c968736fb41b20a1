#include "cli/signals.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <stdexcept>

#include "cli/console.hpp"

namespace pidigits::cli {
namespace {

// A signal handler may neither lock nor allocate, so the paths stand in fixed slots.
std::array<std::atomic<const char*>, 8> temporary_paths;
// Whoever takes the line out owns it, so it cannot be freed while a handler on another thread prints it.
std::atomic<const std::string*> last_words;

bool replace_slot(const char* from, const char* to) {
  for (auto& slot : temporary_paths) {
    if (const char* expected = from; slot.compare_exchange_strong(expected, to)) return true;
  }
  return false;
}

// The work is not asked to wind down, as one product can take many seconds.
void stop(int signal) {
  for (const auto& slot : temporary_paths) {
    if (const char* path = slot.load()) unlink(path);
  }
  std::signal(SIGPIPE, SIG_IGN);  // Ctrl-C may have ended the reader of standard error too
  clear_status();
  if (const std::string* line = last_words.exchange(nullptr); line != nullptr && signal != SIGPIPE) {
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, line->data(), line->size());
  }
  std::signal(signal, SIG_DFL);  // only now, or a second signal could cut the removal short
  raise(signal);                 // dying by the signal lets a shell stop its loop
  _exit(128 + signal);           // a container's first process outlives that
}

}  // namespace

void handle_signals() {
  struct sigaction action {};
  sigaction(SIGHUP, nullptr, &action);
  const bool under_nohup = action.sa_handler == SIG_IGN;
  action.sa_handler = stop;
  action.sa_flags = SA_NODEFER;
  for (const int signal : {SIGINT, SIGTERM, SIGPIPE}) sigaction(signal, &action, nullptr);
  if (!under_nohup) sigaction(SIGHUP, &action, nullptr);
  std::signal(SIGXFSZ, SIG_IGN);
}

void say_when_stopped(const std::string& line) {
  delete last_words.exchange(line.empty() ? nullptr : new std::string(line + '\n'));
}

TemporaryPath::TemporaryPath(std::string path) : path_(std::move(path)) {
  if (!replace_slot(nullptr, c_str())) throw std::logic_error("too many temporary files");
}

TemporaryPath::~TemporaryPath() {
  if (!kept_) unlink(c_str());  // fails, as it should, where the file has taken its real name
  replace_slot(c_str(), nullptr);
}

void TemporaryPath::keep() {
  kept_ = true;
  replace_slot(c_str(), nullptr);
}

}  // namespace pidigits::cli
