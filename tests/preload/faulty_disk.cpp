// A library for LD_PRELOAD that watches a program's calls to the file system, and makes them fail.
//
//   DISK_LOG=FILE           appends a line for each fsync, rename, linkat, remove and flock: "rename
//   /its/target" DISK_FAIL=PATTERN       a call whose line matches this shell pattern fails, with DISK_ERRNO
//   or else EIO DISK_INTERRUPT=PATTERN  Ctrl-C comes just before such a call DISK_FREE=BYTES         every
//   disk has so much room
#include <dlfcn.h>
#include <fnmatch.h>
#include <sys/file.h>
#include <sys/statvfs.h>
#include <unistd.h>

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
  return pattern != nullptr && fnmatch(pattern, line.c_str(), 0) == 0;
}

std::string path_of(int descriptor) {
  return std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(descriptor));
}

template <class... Arguments>
int call_original(const char* name, Arguments... arguments) {
  return reinterpret_cast<int (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

template <class... Arguments>
int intercept(const char* name, const std::string& path, Arguments... arguments) {
  const std::string line = name + (' ' + path);
  if (const char* log = std::getenv("DISK_LOG")) std::ofstream(log, std::ios::app) << line << '\n';
  if (matches("DISK_INTERRUPT", line)) std::raise(SIGINT);
  if (!matches("DISK_FAIL", line)) return call_original(name, arguments...);
  const char* number = std::getenv("DISK_ERRNO");
  errno = number != nullptr ? std::atoi(number) : EIO;
  return -1;
}

}  // namespace

extern "C" {

int fsync(int descriptor) { return intercept("fsync", path_of(descriptor), descriptor); }
int flock(int descriptor, int how) noexcept {
  return intercept("flock", path_of(descriptor), descriptor, how);
}
int rename(const char* from, const char* to) noexcept { return intercept("rename", to, from, to); }
int linkat(int from_folder, const char* from, int to_folder, const char* to, int flags) noexcept {
  return intercept("linkat", to, from_folder, from, to_folder, to, flags);
}
int remove(const char* path) noexcept { return intercept("remove", path, path); }

int statvfs(const char* path, struct statvfs* disk) noexcept {
  const int status = call_original("statvfs", path, disk);
  if (const char* free = std::getenv("DISK_FREE"); free != nullptr && status == 0) {
    disk->f_bavail = std::strtoull(free, nullptr, 10) / disk->f_frsize;
  }
  return status;
}

}  // extern "C"
