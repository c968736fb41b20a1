// The status line is redrawn with a carriage return and spaces. Unlike escape codes, those work in the old
// console as in Windows Terminal, with no mode to change and to restore.
#include "platform/terminal.hpp"

#include <algorithm>
#include <atomic>
#include <string>

#include "platform/windows/win32.hpp"

namespace pidigits {
namespace {

std::atomic<std::size_t> status_length = 0;

std::size_t console_width() {
  CONSOLE_SCREEN_BUFFER_INFO console{};
  if (GetConsoleScreenBufferInfo(win32::handle_of(StandardStream::error), &console) == 0) return 80;
  return std::max(console.srWindow.Right - console.srWindow.Left + 1, 1);
}

}  // namespace

const char* const kEndOfInputKeys = "Ctrl-Z and Enter";

// No file ever takes the place of a standard handle.
void reserve_standard_streams() {}

bool is_terminal(StandardStream stream) { return win32::is_console(win32::handle_of(stream)); }

bool has_window_of_its_own() {
  DWORD process = 0;
  return is_terminal(StandardStream::input) && is_terminal(StandardStream::output) &&
         GetConsoleProcessList(&process, 1) == 1;
}

void write_standard_error(std::string_view text) {
  HANDLE handle = win32::handle_of(StandardStream::error);
  if (win32::is_console(handle)) {
    win32::write_console(handle, text);
  } else if (DWORD written = 0; !text.empty()) {
    WriteFile(handle, text.data(), static_cast<DWORD>(text.size()), &written, nullptr);
  }
}

bool can_show_status() { return is_terminal(StandardStream::error); }

void show_status(std::string_view text) {
  const std::size_t room = console_width() - 1;  // a wrapped line would stay
  std::string line(text.substr(0, room));
  line.resize(std::clamp(status_length.exchange(line.size()), line.size(), room), ' ');
  write_standard_error('\r' + line);
}

void clear_status() {
  if (const std::size_t length = std::min(status_length.exchange(0), console_width() - 1); length != 0)
    write_standard_error('\r' + std::string(length, ' ') + '\r');
}

}  // namespace pidigits
