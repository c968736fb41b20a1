// Where results go: standard output, or a file that appears whole or not at all. Failures throw FileError.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "cli/signals.hpp"
#include "platform/file.hpp"

namespace pidigits::cli {

// A terminal is shown more digits than this only in part.
inline constexpr u64 kMostOnTerminal = 10'000;
inline constexpr std::string_view kAbridgedHint =
    "These are the first and last 50 digits. For all of them, add -o FILE or -o -";

// A regular file is written under a temporary name beside it and renamed by `commit`; until then an existing
// file is untouched. Pipes and devices are written directly. Nothing is buffered.
class Output {
 public:
  // "" and "-" are standard output. Finds out at once whether the file can be written.
  explicit Output(const std::string& path);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;

  // Throws ResourceError where the disk has no room for the bytes that so many digits take.
  void require_room(u64 bytes, u64 digits) const;

  void write(std::string_view bytes);
  void commit();

  bool is_terminal() const;

  // Whether committing one would undo the other.
  bool replaces_same_file(const Output& other) const { return !target_.empty() && target_ == other.target_; }

 private:
  // The file, which is the temporary one unless the output is direct.
  File& opened();

  std::string name_;              // for messages
  std::filesystem::path target_;  // the file to replace; empty where the output is direct
  std::optional<TemporaryPath> temporary_;
  std::optional<File> file_;
};

// Where a standard stream is closed, the next file to be opened would take its place, and progress lines
// would land among the digits. This occupies the place with a stream that fails as a closed one does.
void reserve_standard_streams();

// Writes to standard output.
void print(std::string_view text);

}  // namespace pidigits::cli
