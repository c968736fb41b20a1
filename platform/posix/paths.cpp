#include "platform/paths.hpp"

#include <mntent.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string>

namespace pidigits {
namespace {

constexpr const char* kOwnDescriptors = "/proc/self/fd";

std::error_code error_unless_zero(int result) { return {result == 0 ? 0 : errno, std::generic_category()}; }

bool is_mount_point(const std::filesystem::path& path) {
  const std::unique_ptr<FILE, int (*)(FILE*)> mounts(setmntent("/proc/self/mounts", "re"), endmntent);
  while (const mntent* mount = mounts ? getmntent(mounts.get()) : nullptr) {
    if (path.native() == mount->mnt_dir) return true;
  }
  return false;
}

}  // namespace

// /dev/stdout and /dev/fd are links into the folder of the process's descriptors.
std::optional<StandardStream> stream_named(const std::filesystem::path& path) {
  constexpr int kMaxLinks = 40;  // as in Linux
  std::error_code error;
  std::filesystem::path step = std::filesystem::absolute(path, error);
  for (int links = 0; links < kMaxLinks && std::filesystem::is_symlink(step, error); ++links) {
    if (std::filesystem::equivalent(step.parent_path(), kOwnDescriptors, error)) {
      if (step.filename() == "1") return StandardStream::output;
      if (step.filename() == "2") return StandardStream::error;
    }
    step = step.parent_path() / std::filesystem::read_symlink(step, error);
  }
  return std::nullopt;
}

std::filesystem::path path_of_stream(StandardStream stream) {
  return std::filesystem::path(kOwnDescriptors) / std::to_string(static_cast<int>(stream));
}

std::error_code write_refusal(const std::filesystem::path& path) {
  std::error_code absent;
  const int rights = std::filesystem::is_directory(path, absent) ? W_OK | X_OK : W_OK;
  return error_unless_zero(access(path.c_str(), rights));
}

std::string_view obstacle_to_replacing(const std::filesystem::path& path) {
  if (is_mount_point(path)) return "a mounted file cannot be replaced";
  // rmdir never removes a file. But before Linux says so, it checks the rights that a rename needs as well.
  if (rmdir(path.c_str()) != 0 && errno == EPERM) {
    return "it is another user's file in a shared folder, or protected from being replaced";
  }
  return "";
}

std::error_code rename_file(const std::filesystem::path& from, const std::filesystem::path& to) {
  return error_unless_zero(std::rename(from.c_str(), to.c_str()));
}

// The XDG Base Directory Specification has a relative path ignored.
std::filesystem::path cache_folder() {
  for (const auto& [variable, below] :
       {std::pair{"XDG_CACHE_HOME", "pidigits"}, {"HOME", ".cache/pidigits"}}) {
    if (const char* folder = std::getenv(variable); folder != nullptr && *folder == '/')
      return std::filesystem::path(folder) / below;
  }
  return {};
}

}  // namespace pidigits
