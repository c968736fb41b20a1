// What the files of this folder share: Windows' header, its errors, its UTF-16, and its names for files.
#pragma once

#define WIN32_LEAN_AND_MEAN
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>

#include "platform/terminal.hpp"

#ifndef __GLIBCXX__
#error "Build with GCC's library: no other takes a std::string for UTF-8 when it becomes a path"
#endif

namespace pidigits::win32 {

std::error_code error_of(DWORD code);
inline std::error_code last_error() { return error_of(GetLastError()); }

// What is not valid becomes U+FFFD.
std::wstring to_utf16(std::string_view text);
std::string to_utf8(std::wstring_view text);

// For the many functions that fill a buffer, and return the size that they need where it is too small. Empty
// where they fail.
std::wstring text_from(const std::function<DWORD(wchar_t* buffer, DWORD size)>& fill);

// The path as every call gets it: absolute, and after \\?\, which lifts the limit of 260 characters.
std::wstring system_name(const std::filesystem::path& path);
// The reverse: a name as users write it.
std::filesystem::path plain_name(std::wstring name);
// Whether a system name is that of a device, such as NUL or CON, or of a pipe.
bool names_device(std::wstring_view name);
bool names_pipe(std::wstring_view name);

// Virus scanners, indexers and backup programs hold a new file for a moment. This repeats a step that fails
// for that cause, for up to ten seconds. Renaming and removing may also report it as denied access.
enum class Denial { is_final, may_pass };
std::error_code with_patience(Denial denial, const std::function<bool()>& step);

// As on POSIX, others may use, rename and remove a file while we have it open.
inline constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

struct HandleCloser {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, HandleCloser>;

// Opens a file or a folder that exists. Null where that fails, with the cause in last_error().
Handle open_existing(const std::wstring& name, DWORD access, DWORD sharing = kShareAll);

// With links followed. Empty for what has no name, and on some RAM disks.
std::filesystem::path path_of(HANDLE handle);

HANDLE handle_of(StandardStream stream);
bool is_console(HANDLE handle);
// All of it, or false with the cause in last_error(). A console gets UTF-16, whatever its code page.
bool write_console(HANDLE console, std::string_view text);

}  // namespace pidigits::win32
