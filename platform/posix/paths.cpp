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

constexpr int kMaxLinks = 40;  // as in Linux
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

std::filesystem::path absolute_path(const std::filesystem::path& path) {
  std::error_code gone;
  return std::filesystem::absolute(path, gone);
}

// weakly_canonical alone would stop at a link to a file that does not exist.
std::filesystem::path resolved_path(const std::filesystem::path& path, std::error_code& error) {
  std::filesystem::path step = std::filesystem::absolute(path, error);
  std::error_code absent;
  for (int links = 0; !error && links < kMaxLinks && std::filesystem::is_symlink(step, absent); ++links)
    step = step.parent_path() / std::filesystem::read_symlink(step, error);
  return error ? std::filesystem::path() : std::filesystem::weakly_canonical(step, error);
}

std::filesystem::path folded_case(const std::filesystem::path& path) { return path; }

std::vector<std::string> expand_wildcards(const std::string& name) { return {name}; }

std::vector<FolderEntry> list_folder(const std::filesystem::path& folder, std::error_code& error) {
  std::vector<FolderEntry> entries;
  for (std::filesystem::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    std::error_code gone;
    entries.push_back({entry->path(), !entry->is_symlink(gone) && entry->is_regular_file(gone)});
  }
  return entries;
}

std::error_code make_folders(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  return error;
}

// /dev/stdout and /dev/fd are links into the folder of the process's descriptors.
std::optional<StandardStream> stream_named(const std::filesystem::path& path) {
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

std::error_code link_file(const std::filesystem::path& file, const std::filesystem::path& second_name) {
  return error_unless_zero(link(file.c_str(), second_name.c_str()));
}

std::error_code remove_file(const std::filesystem::path& file) {
  std::error_code error;
  std::filesystem::remove(file, error);
  return error;
}

std::filesystem::path temporary_folder() {
  const char* chosen = std::getenv("TMPDIR");
  return chosen != nullptr && *chosen != 0 ? chosen : "/tmp";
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
