// A library for LD_PRELOAD that watches a program's calls to the file system, and makes them fail.
//
// A call's line is its name and its file, as in "rename /its/target". A PATTERN is the shell's, for such a
// line.
//
// - DISK_LOG=FILE appends the line of each fsync, sync_file_range, rename, remove and flock.
// - DISK_WRITES=FILE appends a line for each pwrite: the offset of its end, and its file.
// - DISK_FAIL=PATTERN makes such a call, or a pread or pwrite, fail with DISK_ERRNO or else EIO.
// - DISK_INTERRUPT=PATTERN sends Ctrl-C just before it, and DISK_KILL=PATTERN sends SIGKILL, before a pwrite
// too.
// - DISK_DAMAGE=PATTERN flips a bit of what a pread gives, and DISK_LOSE=PATTERN only pretends to pwrite.
// - DISK_AFTER=N spares the first N calls that a pattern matches.
// - DISK_FREE=BYTES gives every disk so much room.
#include <dlfcn.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <sys/file.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

namespace {

bool matches(const char* variable, const std::string& line) {
  const char* pattern = std::getenv(variable);
  const char* spared = std::getenv("DISK_AFTER");
  static std::atomic<long long> matched = 0;
  return pattern != nullptr && fnmatch(pattern, line.c_str(), 0) == 0 &&
         ++matched > (spared != nullptr ? std::atoll(spared) : 0);
}

std::string path_of(int descriptor) {
  return std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(descriptor));
}

template <class Result = int, class... Arguments>
Result call_original(const char* name, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

bool fails(const std::string& line) {
  if (!matches("DISK_FAIL", line)) return false;
  const char* number = std::getenv("DISK_ERRNO");
  errno = number != nullptr ? std::atoi(number) : EIO;
  return true;
}

template <class... Arguments>
int intercept(const char* name, const std::string& path, Arguments... arguments) {
  const std::string line = name + (' ' + path);
  if (const char* log = std::getenv("DISK_LOG")) std::ofstream(log, std::ios::app) << line << '\n';
  if (matches("DISK_INTERRUPT", line)) std::raise(SIGINT);
  if (matches("DISK_KILL", line)) std::raise(SIGKILL);
  return fails(line) ? -1 : call_original(name, arguments...);
}

}  // namespace

extern "C" {

int fsync(int descriptor) { return intercept("fsync", path_of(descriptor), descriptor); }
int flock(int descriptor, int how) noexcept {
  return intercept("flock", path_of(descriptor), descriptor, how);
}
int rename(const char* from, const char* to) noexcept { return intercept("rename", to, from, to); }
int sync_file_range(int descriptor, off64_t offset, off64_t size, unsigned flags) {
  return intercept("sync_file_range", path_of(descriptor), descriptor, offset, size, flags);
}
int remove(const char* path) noexcept { return intercept("remove", path, path); }

ssize_t pread(int descriptor, void* bytes, size_t size, off_t offset) {
  const std::string line = "pread " + path_of(descriptor);
  const ssize_t count = fails(line) ? -1 : call_original<ssize_t>("pread", descriptor, bytes, size, offset);
  if (count > 0 && matches("DISK_DAMAGE", line)) static_cast<char*>(bytes)[count / 2] ^= 1;
  return count;
}

ssize_t pwrite(int descriptor, const void* bytes, size_t size, off_t offset) {
  const std::string line = "pwrite " + path_of(descriptor);
  if (const char* log = std::getenv("DISK_WRITES"))
    std::ofstream(log, std::ios::app) << std::to_string(offset + size) + ' ' + path_of(descriptor) + '\n';
  if (matches("DISK_KILL", line)) std::raise(SIGKILL);
  if (matches("DISK_LOSE", line)) return static_cast<ssize_t>(size);
  return fails(line) ? -1 : call_original<ssize_t>("pwrite", descriptor, bytes, size, offset);
}

int statvfs(const char* path, struct statvfs* disk) noexcept {
  const int status = call_original("statvfs", path, disk);
  if (const char* free = std::getenv("DISK_FREE"); free != nullptr && status == 0) {
    disk->f_bavail = std::strtoull(free, nullptr, 10) / disk->f_frsize;
  }
  return status;
}

}  // extern "C"
