// What an output's name stands for, found by looking alone: nothing is opened, made or changed.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "platform/portable.hpp"
#include "platform/terminal.hpp"

namespace pidigits {

class Destination {
 public:
  // "" and "-" are standard output. Throws FileError where it is plain that writing would fail.
  // `coming_folder` counts as if it were there, since the caller will make it before writing.
  explicit Destination(const std::string& path, const std::filesystem::path& coming_folder = {});

  // What messages call it.
  const std::string& name() const { return name_; }
  // The standard stream that it names, as "-" and /dev/stderr do.
  std::optional<StandardStream> stream() const { return stream_; }
  // Whether it is a regular file, to be made or replaced as a whole. All else is written directly.
  bool is_replaced() const { return replaced_; }
  // A path to it, even if it is a stream. Where a file is replaced, symbolic links have been followed.
  const std::filesystem::path& path() const { return path_; }

  // Whether both are files that draw on the same free room.
  bool shares_disk(const Destination& other) const;

  // Throws ResourceError where the disk has no room for the bytes that so many digits take.
  void require_room(u64 bytes, u64 digits) const;

 private:
  void require_writable_folder(const std::filesystem::path& coming_folder) const;
  void require_replaceable() const;
  [[noreturn]] void refuse(std::string_view cause) const;

  std::string name_;
  std::optional<StandardStream> stream_;
  std::filesystem::path path_;
  bool replaced_ = false;
};

}  // namespace pidigits
