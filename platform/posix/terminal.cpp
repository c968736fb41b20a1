#include "platform/terminal.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <string>

#include "platform/error.hpp"

namespace pidigits {
namespace {

constexpr std::string_view kEraseLine = "\r\x1b[K";

std::atomic<bool> status_is_shown = false;

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

const char* const kEndOfInputKeys = "Ctrl-D";

void reserve_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0 && open("/", O_PATH) != stream) throw FileError("cannot open any file");
  }
}

bool is_terminal(StandardStream stream) { return isatty(static_cast<int>(stream)) == 1; }

bool has_window_of_its_own() { return false; }

void write_standard_error(std::string_view text) {
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, text.data(), text.size());
}

bool can_show_status() {
  const char* kind = std::getenv("TERM");
  return is_terminal(StandardStream::error) && (kind == nullptr || std::string_view(kind) != "dumb");
}

void show_status(std::string_view text) {
  status_is_shown = true;
  // A wrapped line would stay.
  write_standard_error(std::string(kEraseLine).append(text.substr(0, terminal_width() - 1)));
}

void clear_status() {
  if (status_is_shown.exchange(false)) write_standard_error(kEraseLine);
}

}  // namespace pidigits
