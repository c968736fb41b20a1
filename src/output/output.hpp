// Where results go: a stream, or a file that appears whole or not at all. Failures throw FileError.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "output/destination.hpp"
#include "output/finished_files.hpp"

namespace pidigits {

// A regular file is written under a temporary name beside it and renamed by `commit`; until then an existing
// file is untouched. Pipes and devices are written directly. Nothing is buffered.
class Output {
 public:
  // Finds out at once whether the file can be written.
  explicit Output(Destination destination);
  explicit Output(const std::string& path) : Output(Destination(path)) {}
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;

  void write(std::string_view bytes);
  // Returns once the file and its name would outlast a power cut. Where only the renaming fails, the finished
  // file is kept, and the error says under which name.
  void commit();
  // In place of `commit`, for one of several files that are to appear together.
  void finish(FinishedFiles& files);
  // After `finish`: goes on with another of them.
  void continue_with(Destination destination) { destination_ = std::move(destination); }

  bool is_terminal() const { return file_ && file_->is_terminal(); }

 private:
  // The file, which is the temporary one unless the output is direct.
  File& opened();

  Destination destination_;
  std::map<std::filesystem::path, std::shared_ptr<const WriterLock>> locks_;  // by folder
  std::unique_ptr<TemporaryPath> temporary_;
  std::optional<File> file_;
  u64 pending_bytes_ = 0;  // since write-back was last started
};

// Opens it for writing in place. A regular file is made or emptied, unless it is a standard stream.
File open_in_place(const Destination& destination);

// Waits until a file from `open_in_place`, and its name, are on the disk.
void sync_in_place(const File& file, const Destination& destination);

}  // namespace pidigits
