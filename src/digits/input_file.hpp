// A file that can be read more than once.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "platform/file.hpp"

namespace pidigits {

// Failures throw FileError.
class InputFile {
 public:
  // "-" is standard input. What comes from a pipe is kept in a nameless temporary file, not in memory.
  explicit InputFile(const std::string& path);

  const std::string& name() const { return name_; }
  u64 size() const { return size_; }

  // Returns how many bytes it stored: fewer than were asked for only at the end of the file.
  std::size_t read(u64 offset, std::span<char> bytes) const;

  // From now on the file is open only during each read, if it can be found again by its name.
  void close_between_reads();

 private:
  File reopened() const;

  std::string name_;
  std::optional<File> file_;
  bool has_path_ = false;
  u64 modified_ = 0;  // tells it from a file that has taken its name
  u64 start_ = 0;     // standard input may stand in the middle of a file
  u64 size_ = 0;
};

}  // namespace pidigits
