#include "platform/paths.hpp"

#include "platform/file.hpp"
#include "platform/windows/win32.hpp"

namespace pidigits {
namespace {

namespace fs = std::filesystem;

fs::path folder_from_environment(const wchar_t* variable) {
  return win32::text_from(
      [&](wchar_t* buffer, DWORD size) { return GetEnvironmentVariableW(variable, buffer, size); });
}

std::error_code opening_refusal(const std::wstring& name, DWORD access) {
  return win32::with_patience(win32::Denial::is_final,
                              [&] { return win32::open_existing(name, access) != nullptr; });
}

}  // namespace

fs::path absolute_path(const fs::path& path) { return win32::plain_name(win32::system_name(path)); }

// A link to a file that does not exist counts as that file.
fs::path resolved_path(const fs::path& path, std::error_code& error) {
  const fs::path whole = absolute_path(path);
  error = whole.empty() ? win32::error_of(ERROR_INVALID_NAME) : std::error_code();
  const fs::path existing = nearest_existing(whole);
  const win32::Handle handle = win32::open_existing(win32::system_name(existing), 0);
  const fs::path resolved = handle ? win32::path_of(handle.get()) : fs::path();
  if (resolved.empty()) return whole;
  const std::wstring rest = whole.native().substr(existing.native().size());
  return rest.empty() ? resolved : resolved / rest.substr(rest.starts_with(L'\\') ? 1 : 0);
}

fs::path folded_case(const fs::path& path) {
  std::wstring name = path.native();
  const auto size = static_cast<int>(name.size());
  LCMapStringEx(LOCALE_NAME_INVARIANT, LCMAP_LOWERCASE, path.c_str(), size, name.data(), size, nullptr,
                nullptr, 0);
  return name;
}

std::vector<FolderEntry> list_folder(const fs::path& folder, std::error_code& error) {
  std::vector<FolderEntry> entries;
  WIN32_FIND_DATAW found{};
  HANDLE search = FindFirstFileW(win32::system_name(folder / "*").c_str(), &found);
  for (bool has_one = search != INVALID_HANDLE_VALUE; has_one; has_one = FindNextFileW(search, &found) != 0) {
    const std::wstring_view name = found.cFileName;
    // A name that is not Unicode is none of ours, and could not become a std::string.
    if (name == L"." || name == L".." || win32::to_utf16(win32::to_utf8(name)) != name) continue;
    const bool is_link = (found.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
                         found.dwReserved0 == IO_REPARSE_TAG_SYMLINK;
    entries.push_back({folder / name, !is_link && (found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) == 0});
  }
  const DWORD cause = GetLastError();
  // The root of an empty disk does not even hold "." and "..".
  error =
      win32::error_of(cause == ERROR_NO_MORE_FILES || cause == ERROR_FILE_NOT_FOUND ? ERROR_SUCCESS : cause);
  if (search != INVALID_HANDLE_VALUE) FindClose(search);
  return entries;
}

std::error_code make_folders(const fs::path& folder) {
  const auto is_there = [&] {
    std::error_code absent;
    const std::optional<FileInfo> info = file_info(folder, absent);
    return info && info->kind == FileInfo::Kind::folder;
  };
  if (is_there()) return {};
  if (const fs::path whole = absolute_path(folder);
      whole.has_relative_path() && !is_present(whole.parent_path())) {
    if (const std::error_code error = make_folders(whole.parent_path())) return error;
  }
  const std::wstring name = win32::system_name(folder);
  if (CreateDirectoryW(name.c_str(), nullptr) != 0) return {};
  const std::error_code error = win32::last_error();
  return is_there() ? std::error_code() : error;
}

std::optional<StandardStream> stream_named(const fs::path& /*path*/) { return std::nullopt; }

fs::path path_of_stream(StandardStream stream) { return win32::path_of(win32::handle_of(stream)); }

// The right to write a file's data is the same bit as the right to add a file to a folder.
std::error_code write_refusal(const fs::path& path) {
  const std::wstring name = win32::system_name(path);
  if (win32::names_device(name) || win32::names_pipe(name)) return {};
  return opening_refusal(name, FILE_WRITE_DATA);
}

// Most programs do not let others remove a file that they have open.
std::string_view obstacle_to_replacing(const fs::path& path) {
  const std::error_code refusal = opening_refusal(win32::system_name(path), DELETE);
  if (refusal.value() == ERROR_SHARING_VIOLATION) return "another program has it open";
  return refusal.value() == ERROR_ACCESS_DENIED ? "it is protected from being replaced" : "";
}

std::error_code rename_file(const fs::path& from, const fs::path& to) {
  const std::wstring old_name = win32::system_name(from);
  const std::wstring new_name = win32::system_name(to);
  return win32::with_patience(win32::Denial::may_pass, [&] {
    return MoveFileExW(old_name.c_str(), new_name.c_str(),
                       MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) != 0;
  });
}

std::error_code link_file(const fs::path& file, const fs::path& second_name) {
  const std::wstring old_name = win32::system_name(file);
  const std::wstring new_name = win32::system_name(second_name);
  return CreateHardLinkW(new_name.c_str(), old_name.c_str(), nullptr) != 0 ? std::error_code()
                                                                           : win32::last_error();
}

// Denied access is a file that is read-only, or whose removal only waits for its last handle.
std::error_code remove_file(const fs::path& file) {
  const std::wstring name = win32::system_name(file);
  const std::error_code error =
      win32::with_patience(win32::Denial::is_final, [&] { return DeleteFileW(name.c_str()) != 0; });
  return error == std::errc::no_such_file_or_directory ? std::error_code() : error;
}

fs::path temporary_folder() {
  const fs::path chosen = folder_from_environment(L"TMPDIR");
  if (!chosen.empty()) return chosen;
  return win32::text_from([](wchar_t* buffer, DWORD size) { return GetTempPathW(size, buffer); });
}

fs::path cache_folder() {
  const fs::path local = folder_from_environment(L"LOCALAPPDATA");
  return local.empty() ? local : local / "pidigits";
}

}  // namespace pidigits
