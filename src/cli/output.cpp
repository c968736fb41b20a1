#include "cli/output.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cerrno>
#include <random>

#include "cli/console.hpp"
#include "cli/units.hpp"
#include "platform/error.hpp"

namespace pidigits::cli {
namespace {

namespace fs = std::filesystem;

constexpr unsigned kWidePipeBytes = 1 << 20;

// The standard stream that is open on this file, or -1. Replacing /dev/stdout's file would cut it off.
int standard_stream_on(const struct stat& file) {
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat open {};
    if (fstat(stream, &open) == 0 && open.st_dev == file.st_dev && open.st_ino == file.st_ino) return stream;
  }
  return -1;
}

// A symbolic link stays, and the file that it names is replaced, or made.
fs::path follow_links(const std::string& name) {
  try {
    fs::path path = fs::absolute(name);
    while (fs::is_symlink(path)) path = path.parent_path() / fs::read_symlink(path);
    return fs::canonical(path.parent_path()) / path.filename();
  } catch (const fs::filesystem_error& error) {
    throw FileError(fmt::format("cannot write '{}': {}", name, error.code().message()));
  }
}

}  // namespace

Output::Output(const std::string& path) : name_(fmt::format("'{}'", path)) {
  struct stat file {};
  const bool standard = path.empty() || path == "-";
  const bool exists = !standard && stat(path.c_str(), &file) == 0;
  if (!standard && !exists && errno != ENOENT) throw_file_error("write", name_);

  if (standard) {
    name_ = "standard output";
    file_.emplace(dup(STDOUT_FILENO), name_, "write");
  } else if (const int stream = exists ? standard_stream_on(file) : -1; stream >= 0) {
    file_.emplace(dup(stream), name_, "write");
  } else if (exists && !S_ISREG(file.st_mode)) {
    file_.emplace(path, O_WRONLY);
  } else {
    if (exists && access(path.c_str(), W_OK) != 0) throw_file_error("write", name_);
    target_ = follow_links(path);
    // Only a trial: with no file during the computation, even SIGKILL leaves nothing behind.
    opened().close();
    file_.reset();
    temporary_.reset();
    return;
  }
  if ((fcntl(file_->descriptor(), F_GETFL) & O_ACCMODE) == O_RDONLY) {
    throw FileError(fmt::format("cannot write {}: it is not open for writing", name_));
  }
}

void Output::require_room(u64 bytes, u64 digits) const {
  struct statvfs disk {};
  const bool known = file_ ? S_ISREG(file_->status().st_mode) && fstatvfs(file_->descriptor(), &disk) == 0
                           : statvfs(target_.parent_path().c_str(), &disk) == 0;
  if (!known || disk.f_blocks == 0) return;  // some file systems state no size
  const u64 room = u64{disk.f_bavail} * disk.f_frsize;
  if (bytes > room) {
    const u64 usable = room - std::min(room, u64{disk.f_frsize});  // a block is left for a header
    throw ResourceError(
        fmt::format("{} would take {}, and the disk has room for {}: at most {} digits fit there", name_,
                    size_text(bytes), size_text(room), static_cast<u64>(u128{digits} * usable / bytes)));
  }
}

void Output::write(std::string_view bytes) {
  const File& file = opened();
  if (is_terminal()) clear_status();
  // A wide pipe switches between writer and reader less often. Anything else refuses, at no harm.
  if (bytes.size() >= kWidePipeBytes)
    static_cast<void>(fcntl(file.descriptor(), F_SETPIPE_SZ, kWidePipeBytes));
  file.write(std::as_bytes(std::span(bytes)));
}

void Output::commit() {
  opened().close();
  if (temporary_ && rename(temporary_->c_str(), target_.c_str()) != 0) throw_file_error("write", name_);
  temporary_.reset();
}

bool Output::is_terminal() const { return target_.empty() && file_ && isatty(file_->descriptor()) == 1; }

File& Output::opened() {
  if (file_) return *file_;
  struct stat old {};
  const mode_t mode = stat(target_.c_str(), &old) == 0 ? old.st_mode & 0777 : 0666;  // private stays private
  temporary_.emplace(target_.parent_path() / fmt::format(".pidigits-{:08x}.tmp", std::random_device{}()));
  return file_.emplace(open(temporary_->c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode), name_,
                       "write");
}

void reserve_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0 && open("/", O_PATH) != stream) throw FileError("cannot open any file");
  }
}

void print(std::string_view text) {
  Output output("-");
  output.write(text);
  output.commit();
}

}  // namespace pidigits::cli
