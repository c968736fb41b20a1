#include "output/destination.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "platform/error.hpp"
#include "platform/file.hpp"
#include "platform/paths.hpp"
#include "report/units.hpp"

namespace pidigits {
namespace {

namespace fs = std::filesystem;

// Whether making the folder, with those above it, also makes `path`.
bool comes_with(const fs::path& folder, const fs::path& path) {
  if (folder.empty()) return false;
  std::error_code error;  // it is reported when the folder is made
  const fs::path whole = folded_case(resolved_path(folder, error));
  const fs::path part = folded_case(path);
  return std::mismatch(part.begin(), part.end(), whole.begin(), whole.end()).first == part.end();
}

}  // namespace

Destination::Destination(const std::string& path, const fs::path& coming_folder)
    : name_(fmt::format("'{}'", path)), path_(path) {
  const bool is_dash = path.empty() || path == "-";
  if (is_dash) name_ = "standard output";
  // Replacing the file behind /dev/stdout would cut the stream off.
  stream_ = is_dash ? StandardStream::output : stream_named(path);
  if (stream_) {
    path_ = path_of_stream(*stream_);
    return;
  }
  std::error_code absent;
  const std::optional<FileInfo> file = file_info(path, absent);
  if (!file && absent != std::errc::no_such_file_or_directory) refuse(absent.message());
  if (file) {
    if (file->kind == FileInfo::Kind::folder) refuse("it is a folder");
    if (const std::error_code refusal = write_refusal(path)) refuse(refusal.message());
    if (file->kind != FileInfo::Kind::regular) return;
  }

  replaced_ = true;
  std::error_code error;
  path_ =
      resolved_path(path, error);  // a symbolic link stays, and the file that it names is replaced, or made
  if (error) refuse(error.message());
  if (!path_.has_filename() || comes_with(coming_folder, path_)) refuse("it names a folder");
  require_writable_folder(coming_folder);
  if (file) require_replaceable();
}

void Destination::require_writable_folder(const fs::path& coming_folder) const {
  const fs::path folder = path_.parent_path();
  const std::error_code refusal = write_refusal(folder);
  if (refusal == std::errc::no_such_file_or_directory && comes_with(coming_folder, folder)) return;
  if (refusal) refuse(refusal.message());
}

void Destination::require_replaceable() const {
  if (const std::string_view obstacle = obstacle_to_replacing(path_); !obstacle.empty()) {
    refuse(fmt::format("{}: choose another name, or redirect standard output to it", obstacle));
  }
}

void Destination::refuse(std::string_view cause) const {
  throw FileError(fmt::format("cannot write {}: {}", name_, cause));
}

bool Destination::shares_disk(const Destination& other) const {
  return replaced_ && other.replaced_ && are_on_one_disk(path_, other.path_);
}

void Destination::require_room(u64 bytes, u64 digits) const {
  if (!replaced_ && !is_regular(path_)) return;
  const std::optional<u64> room = free_disk_bytes(path_);
  if (!room || bytes <= *room) return;
  constexpr u64 kHeaderBytes = 4096;  // which do not shrink with the digits
  const u64 usable = *room - std::min(*room, kHeaderBytes);
  throw ResourceError(
      fmt::format("{} would take {}, and the disk has room for {}: at most {} digits fit there", name_,
                  size_text(bytes), size_text(*room), static_cast<u64>(u128{digits} * usable / bytes)));
}

}  // namespace pidigits
