// Windows has no signals. It calls a console's handler on a new thread, and the exit codes are those of
// Linux.
#include "platform/signals.hpp"

#include "platform/stopping.hpp"
#include "platform/terminal.hpp"
#include "platform/windows/win32.hpp"

namespace pidigits {
namespace {

BOOL WINAPI on_console_event(DWORD event) {
  const auto now = static_cast<i64>(GetTickCount64());
  if (event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT) {
    stopping::on_signal(stopping::kInterrupt, now);
    return TRUE;
  }
  if (event == CTRL_LOGOFF_EVENT) return FALSE;  // a service hears it for every user
  stopping::on_signal(event == CTRL_CLOSE_EVENT ? stopping::kHangUp : stopping::kTermination, now);
  // The process ends as soon as this returns, and else after five seconds. A stop that waits gets those.
  Sleep(INFINITE);
  return TRUE;
}

}  // namespace

void handle_signals() { SetConsoleCtrlHandler(on_console_event, TRUE); }

// A file that is still open goes with the process's handles.
void stopping::remove_at_once(const wchar_t* path) { DeleteFileW(win32::system_name(path).c_str()); }

// ExitProcess would run each library's clean-up, in which a driver may wait for its card.
void stopping::end_process(int signal, std::string_view last_words) {
  clear_status();
  write_standard_error(last_words);
  TerminateProcess(GetCurrentProcess(), 128 + signal);
  std::_Exit(128 + signal);
}

}  // namespace pidigits
