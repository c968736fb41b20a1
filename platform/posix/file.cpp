#include "platform/file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <tuple>
#include <utility>

#include "platform/error.hpp"

namespace pidigits {
namespace {

FileInfo::Kind kind_of(mode_t mode) {
  if (S_ISREG(mode)) return FileInfo::Kind::regular;
  if (S_ISDIR(mode)) return FileInfo::Kind::folder;
  return S_ISFIFO(mode) || S_ISBLK(mode) ? FileInfo::Kind::pipe_or_disk : FileInfo::Kind::device;
}

FileInfo info_from(const struct stat& status) {
  // Unsigned, since a date after 2262 wraps around.
  const u64 nanoseconds = static_cast<u64>(status.st_mtim.tv_sec) * 1'000'000'000 + status.st_mtim.tv_nsec;
  return {kind_of(status.st_mode),
          {status.st_dev, status.st_ino},
          static_cast<u64>(status.st_size),
          nanoseconds,
          status.st_nlink};
}

int open_flags(File::Mode mode) {
  if (mode == File::Mode::read) return O_RDONLY;
  if (mode == File::Mode::write) return O_WRONLY;
  return O_WRONLY | O_CREAT | (mode == File::Mode::empty_or_make ? O_TRUNC : 0);
}

}  // namespace

std::error_code last_system_error() { return {errno, std::generic_category()}; }

bool is_disk_full(std::error_code cause) { return cause.value() == ENOSPC || cause.value() == EDQUOT; }

std::optional<FileInfo> file_info(const std::filesystem::path& path, std::error_code& error) {
  struct stat status {};
  error.assign(stat(path.c_str(), &status) == 0 ? 0 : errno, std::generic_category());
  return error ? std::nullopt : std::optional(info_from(status));
}

std::optional<FileInfo> file_info(StandardStream stream) {
  struct stat status {};
  return fstat(static_cast<int>(stream), &status) == 0 ? std::optional(info_from(status)) : std::nullopt;
}

File::File(const std::filesystem::path& path, Mode mode, std::string name)
    : name_(name.empty() ? fmt::format("'{}'", path.string()) : std::move(name)) {
  descriptor_ = open(path.c_str(), open_flags(mode) | O_CLOEXEC, 0666);
  if (descriptor_ < 0) throw_file_error(mode == Mode::read ? "open" : "write", name_);
}

File::File(StandardStream stream, std::string name)
    : File(fcntl(static_cast<int>(stream), F_DUPFD_CLOEXEC, 0), std::move(name),
           stream == StandardStream::input ? "open" : "write") {
  if (stream != StandardStream::input && (fcntl(descriptor_, F_GETFL) & O_ACCMODE) == O_RDONLY) {
    throw FileError(fmt::format("cannot write {}: it is not open for writing", name_));
  }
}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

File File::nameless(const std::filesystem::path& folder, std::string name) {
  // Where the file system cannot make a file without a name, it has one for a moment.
  if (const int descriptor = open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600); descriptor >= 0)
    return {descriptor, std::move(name), "keep"};
  std::string path = folder / "pidigits-XXXXXX";
  File file(mkostemp(path.data(), O_CLOEXEC), std::move(name), "keep");
  if (unlink(path.c_str()) != 0) throw_file_error("keep", file.name_);
  return file;
}

File File::replacement(const std::filesystem::path& path, const std::filesystem::path& original,
                       std::string name) {
  struct stat old {};
  const bool replacing = stat(original.c_str(), &old) == 0;
  const mode_t mode = replacing ? 0600 : 0666;  // what was private is never open to others, even for a moment
  File file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode), std::move(name), "write");
  if (!replacing) return file;
  // Each step may be refused, to a user who is not root or on a file system without owners, and none is worth
  // the contents. The owner comes last, since only the owner may change the rest.
  constexpr auto kUnchanged = static_cast<id_t>(-1);
  std::ignore = fchown(file.descriptor_, kUnchanged, old.st_gid);
  std::ignore = fchmod(file.descriptor_, old.st_mode & 0777);
  std::ignore = fchown(file.descriptor_, old.st_uid, kUnchanged);
  return file;
}

FileInfo File::info() const {
  struct stat status {};
  if (fstat(descriptor_, &status) != 0) throw_file_error("read", name_);
  return info_from(status);
}

bool File::is_terminal() const { return isatty(descriptor_) == 1; }

u64 File::position() const {
  const off_t position = lseek(descriptor_, 0, SEEK_CUR);
  if (position < 0) throw_file_error("read", name_);
  return position;
}

std::size_t File::read(std::span<std::byte> bytes, std::optional<u64> offset) const {
  std::size_t done = 0;
  while (done < bytes.size()) {
    const std::span rest = bytes.subspan(done);
    const ssize_t count =
        offset ? pread(descriptor_, rest.data(), rest.size(), static_cast<off_t>(*offset + done))
               : ::read(descriptor_, rest.data(), rest.size());
    if (count == 0) break;
    if (count < 0 && errno != EINTR) throw_file_error("read", name_);
    if (count > 0) done += count;
  }
  return done;
}

void File::write(std::span<const std::byte> bytes, std::optional<u64> offset) const {
  while (!bytes.empty()) {
    const ssize_t count = offset
                              ? pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(*offset))
                              : ::write(descriptor_, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes = bytes.subspan(count);
      if (offset) *offset += count;
    } else if (errno == EAGAIN) {  // a full pipe that its owner made non-blocking
      pollfd ready{descriptor_, POLLOUT, 0};
      if (poll(&ready, 1, -1) < 0 && errno != EINTR) throw_file_error("write", name_);
    } else if (errno != EINTR) {
      throw_file_error("write", name_);
    }
  }
}

void File::reserve(u64 bytes) const {
  const auto size = static_cast<off_t>(bytes);
  if (size == 0 || fallocate(descriptor_, 0, 0, size) == 0) return;
  if (errno != EOPNOTSUPP || ftruncate(descriptor_, size) != 0) throw_file_error("write", name_);
}

// Anything but a pipe refuses, at no harm.
void File::widen_pipe() const {
  constexpr int kWidePipeBytes = 1 << 20;
  std::ignore = fcntl(descriptor_, F_SETPIPE_SZ, kWidePipeBytes);
}

// A pipe refuses, and a failure of the disk is reported by `sync`.
void File::start_write_back() const {
  std::ignore = sync_file_range(descriptor_, 0, 0, SYNC_FILE_RANGE_WRITE);
}

// EINVAL comes from what has nothing to sync: a pipe, a terminal, and a folder on some file systems.
void File::sync() const {
  if (fsync(descriptor_) != 0 && errno != EINVAL) throw_file_error("write", name_);
}

void File::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0) throw_file_error("write", name_);
}

File::Locking File::try_lock() const {
  if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0) {
    return errno == EWOULDBLOCK ? Locking::busy : Locking::unsupported;
  }
  struct stat status {};
  return fstat(descriptor_, &status) == 0 && status.st_nlink != 0 ? Locking::taken : Locking::busy;
}

// Linux grants a read lease only on a file that nobody has open for writing. Whoever opens it during the
// lease causes a signal, so that is changed to one which is ignored.
std::optional<bool> File::has_writer() const {
  if (fcntl(descriptor_, F_SETSIG, SIGURG) != 0) return std::nullopt;
  if (fcntl(descriptor_, F_SETLEASE, F_RDLCK) != 0)
    return errno == EAGAIN ? std::optional(true) : std::nullopt;
  std::ignore = fcntl(descriptor_, F_SETLEASE, F_UNLCK);
  return false;
}

void sync_folder(const std::filesystem::path& folder) {
  // A folder that may be written but not read cannot be opened. Then only syncing every disk will do.
  if (access(folder.c_str(), R_OK) != 0) return ::sync();
  File(folder, File::Mode::read).sync();
}

std::optional<u64> free_disk_bytes(const std::filesystem::path& path) {
  struct statvfs disk {};
  if (statvfs(nearest_existing(path).c_str(), &disk) != 0 || disk.f_blocks == 0) return std::nullopt;
  return u64{disk.f_bavail} * disk.f_frsize;
}

}  // namespace pidigits
