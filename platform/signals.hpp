// Stopping at once on a signal, and leaving nothing behind.
#pragma once

#include <filesystem>
#include <list>
#include <optional>
#include <string>

namespace pidigits {

// From now on Ctrl-C, a termination, a hang-up or a closed pipe removes the temporary files and ends the
// process by that signal. On Windows a closed console is a hang-up. A write past the file size limit fails
// instead of killing.
void handle_signals();

// The line to print if a signal other than a closed pipe stops the process. Empty, as at first, is none.
void say_when_stopped(const std::string& line);

// While any of these lives, a signal waits. It is for short steps that must not be cut in two.
class SignalDelay {
 public:
  SignalDelay();
  SignalDelay(const SignalDelay&) = delete;
  SignalDelay& operator=(const SignalDelay&) = delete;
  ~SignalDelay();
};

// For work that can wind down and report, such as a stress test. While this lives, the first Ctrl-C,
// termination or hang-up is only noted, and takes effect when this goes. A second one takes effect at once,
// since a card that hangs would never let the work wind down.
class GracefulStop {
 public:
  GracefulStop();
  GracefulStop(const GracefulStop&) = delete;
  GracefulStop& operator=(const GracefulStop&) = delete;
  ~GracefulStop();

  bool requested() const;
};

// The name of a file that goes with this object, or with the process if a signal stops it. There may be any
// number of them, on any threads.
class TemporaryPath {
 public:
  explicit TemporaryPath(std::filesystem::path path);
  TemporaryPath(const TemporaryPath&) = delete;
  TemporaryPath& operator=(const TemporaryPath&) = delete;
  ~TemporaryPath();

  const std::filesystem::path& path() const { return path_; }
  // Lets the file stay after all.
  void keep();

 private:
  std::filesystem::path path_;
  std::optional<std::list<const std::filesystem::path::value_type*>::iterator>
      entry_;  // among those that a signal removes
};

}  // namespace pidigits
