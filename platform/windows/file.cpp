#include "platform/file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <random>
#include <utility>
#include <vector>

#include "platform/error.hpp"
#include "platform/paths.hpp"
#include "platform/stopping.hpp"
#include "platform/windows/win32.hpp"

namespace pidigits {
namespace {

// One call counts in 32 bits, and a network share may refuse far less.
constexpr std::size_t kMaxTransferBytes = 16 << 20;

// Only 32 bits of a handle are significant, and INVALID_HANDLE_VALUE is -1.
int descriptor_of(HANDLE handle) { return HandleToLong(handle); }
HANDLE handle_of(int descriptor) { return LongToHandle(descriptor); }

OVERLAPPED at_offset(u64 offset) {
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32);
  return place;
}

// For what the system gives no number.
FileId id_from_name(const std::wstring& name) {
  return {UINT64_MAX, std::hash<std::filesystem::path>{}(folded_case(name))};
}

// ReFS needs the number of 128 bits, FAT has only the short one, and some network shares give every file 0.
FileId id_of(HANDLE file) {
  FileId id;
  if (FILE_ID_INFO wide{}; GetFileInformationByHandleEx(file, FileIdInfo, &wide, sizeof wide) != 0) {
    id = {wide.VolumeSerialNumber, std::bit_cast<u128>(wide.FileId)};
  } else if (BY_HANDLE_FILE_INFORMATION facts{}; GetFileInformationByHandle(file, &facts) != 0) {
    id = {facts.dwVolumeSerialNumber, u64{facts.nFileIndexHigh} << 32 | facts.nFileIndexLow};
  }
  if (id.number == 0) id.number = id_from_name(win32::path_of(file)).number;
  return id;
}

std::optional<FileInfo> info_of(HANDLE handle) {
  const DWORD type = GetFileType(handle);
  if (type == FILE_TYPE_UNKNOWN) return std::nullopt;
  if (type != FILE_TYPE_DISK) {
    return FileInfo{type == FILE_TYPE_PIPE ? FileInfo::Kind::pipe_or_disk : FileInfo::Kind::device,
                    {UINT64_MAX - 1, static_cast<u64>(descriptor_of(handle))}};
  }
  FILE_STANDARD_INFO facts{};
  FILE_BASIC_INFO times{};
  if (GetFileInformationByHandleEx(handle, FileStandardInfo, &facts, sizeof facts) == 0 ||
      GetFileInformationByHandleEx(handle, FileBasicInfo, &times, sizeof times) == 0) {
    return std::nullopt;
  }
  constexpr u64 kTicksBefore1970 = 116'444'736'000'000'000;  // of 100 ns, from 1601
  return FileInfo{facts.Directory != 0 ? FileInfo::Kind::folder : FileInfo::Kind::regular, id_of(handle),
                  static_cast<u64>(facts.EndOfFile.QuadPart),
                  (times.LastWriteTime.QuadPart - kTicksBefore1970) * 100, facts.NumberOfLinks};
}

// Negative where it fails, with the cause in last_error().
int create(const std::filesystem::path& path, DWORD access, DWORD creation, DWORD flags = 0,
           SECURITY_ATTRIBUTES* security = nullptr) {
  const std::wstring name = win32::system_name(path);
  // A device must be opened as existing, and CON with no more sharing than its use.
  const bool is_device = win32::names_device(name);
  const DWORD sharing = !is_device               ? win32::kShareAll
                        : access == GENERIC_READ ? FILE_SHARE_READ
                                                 : FILE_SHARE_WRITE;
  HANDLE handle = INVALID_HANDLE_VALUE;
  const std::error_code error = win32::with_patience(win32::Denial::is_final, [&] {
    handle = CreateFileW(name.c_str(), access, sharing, security, is_device ? OPEN_EXISTING : creation, flags,
                         nullptr);
    return handle != INVALID_HANDLE_VALUE;
  });
  SetLastError(error.value());
  return descriptor_of(handle);
}

DWORD creation_for(File::Mode mode) {
  if (mode == File::Mode::empty_or_make) return CREATE_ALWAYS;
  return mode == File::Mode::write_or_make ? OPEN_ALWAYS : OPEN_EXISTING;
}

// Who may use the file. Empty where there is none, or its disk keeps no such list.
std::vector<std::byte> access_list_of(const std::filesystem::path& path) {
  const std::wstring name = win32::system_name(path);
  DWORD size = 0;
  GetFileSecurityW(name.c_str(), DACL_SECURITY_INFORMATION, nullptr, 0, &size);
  std::vector<std::byte> list(size);
  if (GetFileSecurityW(name.c_str(), DACL_SECURITY_INFORMATION, list.data(), size, &size) == 0) list.clear();
  return list;
}

}  // namespace

std::error_code last_system_error() { return win32::last_error(); }

bool is_disk_full(std::error_code cause) {
  constexpr int kQuotaExceeded = 1295;  // ERROR_DISK_QUOTA_EXCEEDED, which MinGW lacks
  const int code = cause.value();
  return code == ERROR_DISK_FULL || code == ERROR_HANDLE_DISK_FULL || code == kQuotaExceeded;
}

std::optional<FileInfo> file_info(const std::filesystem::path& path, std::error_code& error) {
  error.clear();
  const std::wstring name = win32::system_name(path);
  // Opening a pipe would use up its connection.
  if (win32::names_pipe(name)) return FileInfo{FileInfo::Kind::pipe_or_disk, id_from_name(name)};
  if (win32::names_device(name)) return FileInfo{FileInfo::Kind::device, id_from_name(name)};
  // "12:30.txt" would be a hidden part of the file "12".
  if (name.find(L':', name.rfind(L'\\')) != name.npos) {
    error = win32::error_of(ERROR_INVALID_NAME);
    return std::nullopt;
  }
  const win32::Handle handle = win32::open_existing(name, FILE_READ_ATTRIBUTES);
  const std::optional<FileInfo> info = handle ? info_of(handle.get()) : std::nullopt;
  if (!info) error = win32::last_error();
  return info;
}

std::optional<FileInfo> file_info(StandardStream stream) { return info_of(win32::handle_of(stream)); }

File::File(const std::filesystem::path& path, Mode mode, std::string name)
    : name_(name.empty() ? fmt::format("'{}'", path.string()) : std::move(name)) {
  descriptor_ = create(path, mode == Mode::read ? GENERIC_READ : GENERIC_WRITE, creation_for(mode));
  if (descriptor_ < 0) throw_file_error(mode == Mode::read ? "open" : "write", name_);
}

File::File(StandardStream stream, std::string name) : name_(std::move(name)) {
  HANDLE copy = nullptr;
  HANDLE self = GetCurrentProcess();
  if (DuplicateHandle(self, win32::handle_of(stream), self, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS) == 0)
    throw_file_error(stream == StandardStream::input ? "open" : "write", name_);
  descriptor_ = descriptor_of(copy);
}

File::~File() {
  if (descriptor_ >= 0) CloseHandle(handle_of(descriptor_));
}

// It has a name, but the system removes it with its last handle.
File File::nameless(const std::filesystem::path& folder, std::string name) {
  std::random_device random;
  const std::filesystem::path path = folder / fmt::format("pidigits-{:08x}{:08x}", random(), random());
  const DWORD flags = FILE_FLAG_DELETE_ON_CLOSE | FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_NOT_CONTENT_INDEXED;
  return {create(path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW, flags), std::move(name), "keep"};
}

File File::replacement(const std::filesystem::path& path, const std::filesystem::path& original,
                       std::string name) {
  std::vector<std::byte> list = original.empty() ? std::vector<std::byte>() : access_list_of(original);
  SECURITY_ATTRIBUTES security{sizeof security, list.empty() ? nullptr : list.data(), FALSE};
  return {create(path, GENERIC_WRITE, CREATE_NEW, 0, &security), std::move(name), "write"};
}

FileInfo File::info() const {
  const std::optional<FileInfo> info = info_of(handle_of(descriptor_));
  if (!info) throw_file_error("read", name_);
  return *info;
}

bool File::is_terminal() const { return win32::is_console(handle_of(descriptor_)); }

u64 File::position() const {
  LARGE_INTEGER position{};
  if (SetFilePointerEx(handle_of(descriptor_), {}, &position, FILE_CURRENT) == 0)
    throw_file_error("read", name_);
  return position.QuadPart;
}

std::size_t File::read(std::span<std::byte> bytes, std::optional<u64> offset) const {
  HANDLE handle = handle_of(descriptor_);
  std::size_t done = 0;
  while (done < bytes.size()) {
    const auto wanted = static_cast<DWORD>(std::min(bytes.size() - done, kMaxTransferBytes));
    OVERLAPPED place = at_offset(offset.value_or(0) + done);
    DWORD count = 0;
    SetLastError(ERROR_SUCCESS);
    const bool succeeded = ReadFile(handle, &bytes[done], wanted, &count, offset ? &place : nullptr) != 0;
    const DWORD cause = GetLastError();
    if (cause == ERROR_OPERATION_ABORTED && is_terminal())
      continue;  // by Ctrl-C, which is no end of the input
    if (!succeeded && cause != ERROR_HANDLE_EOF && cause != ERROR_BROKEN_PIPE)
      throw_file_error("read", name_);
    // A pipe that is still open gives nothing where its writer has written nothing.
    if (count == 0 && (!succeeded || PeekNamedPipe(handle, nullptr, 0, nullptr, nullptr, nullptr) == 0))
      break;
    done += count;
  }
  return done;
}

void File::write(std::span<const std::byte> bytes, std::optional<u64> offset) const {
  HANDLE handle = handle_of(descriptor_);
  if (is_terminal()) {
    if (!win32::write_console(handle, {reinterpret_cast<const char*>(bytes.data()), bytes.size()}))
      throw_file_error("write", name_);
    return;
  }
  DWORD count = 0;
  for (std::size_t done = 0; done < bytes.size(); done += count) {
    const auto wanted = static_cast<DWORD>(std::min(bytes.size() - done, kMaxTransferBytes));
    OVERLAPPED place = at_offset(offset.value_or(0) + done);
    if (WriteFile(handle, &bytes[done], wanted, &count, offset ? &place : nullptr) != 0) continue;
    const DWORD cause = GetLastError();
    if (cause == ERROR_NO_DATA || cause == ERROR_BROKEN_PIPE || cause == ERROR_PIPE_NOT_CONNECTED)
      stopping::stop(stopping::kClosedPipe);
    throw_file_error("write", name_);
  }
}

void File::reserve(u64 bytes) const {
  FILE_END_OF_FILE_INFO end{};
  end.EndOfFile.QuadPart = static_cast<i64>(bytes);
  if (SetFileInformationByHandle(handle_of(descriptor_), FileEndOfFileInfo, &end, sizeof end) == 0)
    throw_file_error("write", name_);
}

// A pipe keeps the width that it was made with, and the cache starts writing by itself.
void File::widen_pipe() const {}
void File::start_write_back() const {}

// A console would refuse, and a pipe would wait for its reader.
void File::sync() const {
  HANDLE handle = handle_of(descriptor_);
  if (GetFileType(handle) != FILE_TYPE_DISK) return;
  if (FlushFileBuffers(handle) == 0 && GetLastError() != ERROR_INVALID_FUNCTION)
    throw_file_error("write", name_);
}

void File::close() {
  if (CloseHandle(handle_of(std::exchange(descriptor_, -1))) == 0) throw_file_error("write", name_);
}

// A lock keeps others from reading its bytes, so it is on one that no file reaches.
File::Locking File::try_lock() const {
  HANDLE handle = handle_of(descriptor_);
  OVERLAPPED place = at_offset(u64{1} << 62);
  if (LockFileEx(handle, LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &place) == 0)
    return GetLastError() == ERROR_LOCK_VIOLATION ? Locking::busy : Locking::unsupported;
  FILE_STANDARD_INFO facts{};
  const bool has_lost_name =
      GetFileInformationByHandleEx(handle, FileStandardInfo, &facts, sizeof facts) != 0 &&
      facts.DeletePending != 0;
  return has_lost_name ? Locking::busy : Locking::taken;
}

// A handle that would not share the file with writers is refused while it has one.
std::optional<bool> File::has_writer() const {
  const std::wstring name = win32::system_name(win32::path_of(handle_of(descriptor_)));
  if (win32::open_existing(name, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE)) return false;
  return GetLastError() == ERROR_SHARING_VIOLATION ? std::optional(true) : std::nullopt;
}

// Windows does not promise that a folder can be flushed, so a refusal is no failure. What it does promise is
// that rename_file waits for the disk.
void sync_folder(const std::filesystem::path& folder) {
  if (const win32::Handle handle = win32::open_existing(win32::system_name(folder), FILE_ADD_FILE))
    FlushFileBuffers(handle.get());
}

std::optional<u64> free_disk_bytes(const std::filesystem::path& path) {
  std::filesystem::path folder = nearest_existing(path);
  if (is_regular(folder)) folder = folder.parent_path();
  const std::wstring name = win32::system_name(folder / "");  // a network share needs the closing backslash
  ULARGE_INTEGER free{};
  ULARGE_INTEGER total{};
  if (GetDiskFreeSpaceExW(name.c_str(), &free, &total, nullptr) == 0 || total.QuadPart == 0)
    return std::nullopt;
  return free.QuadPart;
}

}  // namespace pidigits
