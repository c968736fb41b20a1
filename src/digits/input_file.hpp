// A file that can be read more than once.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "platform/file.hpp"

namespace pidigits {

// A pipe or a device is copied to a nameless temporary file, but only as far as it is read. So an endless one
// ends where its reader refuses it, or else in a ResourceError once the copy has half of the free disk.
// Other failures throw FileError.
class InputFile {
 public:
  explicit InputFile(const std::string& path);  // "-" is standard input

  const std::string& name() const { return name_; }

  // Returns how many bytes it stored: fewer than were asked for only at the end of the file.
  std::size_t read(u64 offset, std::span<char> bytes) const;

  // The length of the file, or `max_bytes` if it is longer.
  u64 size_up_to(u64 max_bytes) const;
  std::string first_bytes(u64 max_bytes) const;

  // From now on the file is open only during each read, if it can be found again by its name.
  void close_between_reads();

 private:
  File reopened() const;

  std::string name_;
  std::optional<File> file_;
  bool has_path_ = false;
  u64 modified_ = 0;                    // tells it from a file that has taken its name
  u64 start_ = 0;                       // standard input may stand in the middle of a file
  mutable std::optional<File> stream_;  // that file_ is a copy of, until it has ended
  mutable u64 size_ = 0;                // so far
  u64 max_copy_ = 0;
};

}  // namespace pidigits
