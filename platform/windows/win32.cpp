#include "platform/windows/win32.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace pidigits::win32 {
namespace {

constexpr std::wstring_view kLongPrefix = LR"(\\?\)";
constexpr std::wstring_view kLongSharePrefix = LR"(\\?\UNC\)";
constexpr std::wstring_view kDevicePrefix = LR"(\\.\)";
constexpr std::wstring_view kSharePrefix = LR"(\\)";

// The standard library's own would give its messages in the ANSI code page.
class ErrorCategory final : public std::error_category {
 public:
  const char* name() const noexcept override { return "windows"; }

  std::string message(int code) const override {
    std::array<wchar_t, 512> buffer{};
    const DWORD flags =
        FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK;
    FormatMessageW(flags, nullptr, code, 0, buffer.data(), buffer.size(), nullptr);
    std::string text = to_utf8(buffer.data());
    text.erase(text.find_last_not_of(". \r\n") + 1);
    return text.empty() ? "error " + std::to_string(code) : text;
  }

  // Only the one that callers tell apart.
  std::error_condition default_error_condition(int code) const noexcept override {
    if (code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND)
      return std::errc::no_such_file_or_directory;
    return {code, *this};
  }
};

}  // namespace

std::error_code error_of(DWORD code) {
  static const ErrorCategory category;
  return {static_cast<int>(code), category};
}

std::wstring to_utf16(std::string_view text) {
  const auto size = static_cast<int>(text.size());
  std::wstring wide(size, 0);
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
  return wide;
}

std::string to_utf8(std::wstring_view text) {
  const auto size = static_cast<int>(text.size());
  std::string narrow(3 * text.size(), 0);
  narrow.resize(
      WideCharToMultiByte(CP_UTF8, 0, text.data(), size, narrow.data(), 3 * size, nullptr, nullptr));
  return narrow;
}

std::wstring text_from(const std::function<DWORD(wchar_t*, DWORD)>& fill) {
  for (std::wstring text(MAX_PATH, 0);;) {
    const DWORD length = fill(text.data(), static_cast<DWORD>(text.size()));
    if (length < text.size()) return text.substr(0, length);
    text.resize(length + 1);
  }
}

// After \\?\ Windows takes a name as it stands. So GetFullPathName comes first, which deals with / and ..,
// and turns NUL into \\.\NUL.
std::wstring system_name(const std::filesystem::path& path) {
  const std::wstring full = text_from(
      [&](wchar_t* buffer, DWORD size) { return GetFullPathNameW(path.c_str(), size, buffer, nullptr); });
  if (full.empty() || full.starts_with(kLongPrefix) || full.starts_with(kDevicePrefix)) return full;
  if (full.starts_with(kSharePrefix))
    return std::wstring(kLongSharePrefix) + full.substr(kSharePrefix.size());
  return std::wstring(kLongPrefix) + full;
}

std::filesystem::path plain_name(std::wstring name) {
  if (name.starts_with(kLongSharePrefix)) return name.replace(0, kLongSharePrefix.size(), kSharePrefix);
  const bool has_drive = name.starts_with(kLongPrefix) && name.find(L':') == kLongPrefix.size() + 1;
  return has_drive ? name.substr(kLongPrefix.size()) : name;
}

bool names_device(std::wstring_view name) {
  return name.starts_with(kDevicePrefix) && name.find(L'\\', kDevicePrefix.size()) == name.npos;
}

bool names_pipe(std::wstring_view name) {
  constexpr std::wstring_view kPipes = LR"(\\.\pipe\)";
  return name.size() > kPipes.size() && _wcsnicmp(name.data(), kPipes.data(), kPipes.size()) == 0;
}

std::error_code with_patience(Denial denial, const std::function<bool()>& step) {
  constexpr ULONGLONG kMaxMilliseconds = 10'000;
  const ULONGLONG start = GetTickCount64();
  for (DWORD pause = 1; !step(); pause = std::min<DWORD>(2 * pause, 200)) {
    const DWORD cause = GetLastError();
    const bool may_pass =
        cause == ERROR_SHARING_VIOLATION || (cause == ERROR_ACCESS_DENIED && denial == Denial::may_pass);
    if (!may_pass || GetTickCount64() - start > kMaxMilliseconds) return error_of(cause);
    Sleep(pause);
  }
  return {};
}

Handle open_existing(const std::wstring& name, DWORD access, DWORD sharing) {
  const DWORD also_folders = FILE_FLAG_BACKUP_SEMANTICS;
  HANDLE handle = CreateFileW(name.c_str(), access, sharing, nullptr, OPEN_EXISTING, also_folders, nullptr);
  return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

std::filesystem::path path_of(HANDLE handle) {
  if (GetFileType(handle) != FILE_TYPE_DISK) return {};
  return plain_name(text_from(
      [&](wchar_t* buffer, DWORD size) { return GetFinalPathNameByHandleW(handle, buffer, size, 0); }));
}

HANDLE handle_of(StandardStream stream) {
  if (stream == StandardStream::input) return GetStdHandle(STD_INPUT_HANDLE);
  return GetStdHandle(stream == StandardStream::output ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
}

bool is_console(HANDLE handle) {
  DWORD mode = 0;
  return GetFileType(handle) == FILE_TYPE_CHAR && GetConsoleMode(handle, &mode) != 0;
}

bool write_console(HANDLE console, std::string_view text) {
  const std::wstring wide = to_utf16(text);
  DWORD count = 0;
  for (std::wstring_view rest = wide; !rest.empty(); rest.remove_prefix(count)) {
    if (WriteConsoleW(console, rest.data(), static_cast<DWORD>(rest.size()), &count, nullptr) == 0)
      return false;
  }
  return true;
}

// In version 12.2, GCC's library makes a path of a std::string with mbrtowc, which takes each byte for a
// character (its bug 95048). cmake/windows.cmake puts this one for UTF-8 in its place. A character of four
// bytes gives two units: the first for three bytes, and the one that `state` keeps for the last.
extern "C" std::size_t __wrap_mbrtowc(wchar_t* unit, const char* text, std::size_t size, mbstate_t* state) {
  std::memcpy(unit, state, sizeof *unit);
  *state = {};
  if (*unit != 0) return 1;
  const std::size_t length =
      std::clamp<std::size_t>(std::countl_one(static_cast<unsigned char>(*text)), 1, size);
  const std::wstring units = to_utf16({text, length});
  *unit = units.front();
  if (!IS_HIGH_SURROGATE(*unit)) return length;
  std::memcpy(state, &units[1], sizeof *unit);
  return length - 1;
}

}  // namespace pidigits::win32
