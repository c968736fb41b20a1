// What is the same on every system. The rest is in posix/ and windows/.
#include "platform/file.hpp"

#include <fmt/format.h>

#include <utility>

#include "platform/error.hpp"
#include "platform/paths.hpp"

namespace pidigits {

void throw_file_error(std::string_view action, std::string_view name) {
  const std::error_code cause = last_system_error();
  const std::string message = fmt::format("cannot {} {}: {}", action, name, cause.message());
  if (is_disk_full(cause)) throw DiskFullError(message);
  throw FileError(message);
}

bool is_present(const std::filesystem::path& path) {
  std::error_code unknown;
  return file_info(path, unknown).has_value();
}

bool is_regular(const std::filesystem::path& path) {
  std::error_code unknown;
  const std::optional<FileInfo> info = file_info(path, unknown);
  return info && info->kind == FileInfo::Kind::regular;
}

File::File(int descriptor, std::string name, std::string_view action)
    : descriptor_(descriptor), name_(std::move(name)) {
  if (descriptor_ < 0) throw_file_error(action, name_);
}

File::File(File&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)), name_(std::move(other.name_)) {}

File& File::operator=(File other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(name_, other.name_);
  return *this;
}

std::filesystem::path nearest_existing(const std::filesystem::path& path) {
  std::filesystem::path place = absolute_path(path);
  std::error_code error;
  while (!file_info(place, error) && error == std::errc::no_such_file_or_directory &&
         place.has_relative_path())
    place = place.parent_path();
  return place;
}

bool are_on_one_disk(const std::filesystem::path& one, const std::filesystem::path& other) {
  std::error_code unknown;
  const std::optional<FileInfo> first = file_info(nearest_existing(one), unknown);
  const std::optional<FileInfo> second = file_info(nearest_existing(other), unknown);
  return first && second && first->id.disk == second->id.disk;
}

}  // namespace pidigits
