// A new file whose pages are made in the background, before its bytes are known. Most of the cost of writing
// a file is in getting its pages, and Linux lets only one thread at a time write to it. Pages that exist
// already can be filled by several threads, through a mapping.
#pragma once

#include <memory>
#include <thread>

#include "platform/file.hpp"

namespace pidigits {

class PreparedFile {
 public:
  // Begins to prepare the first `bytes` of a file in `folder`, or as many as the page cache easily holds. The
  // file has no name, so it goes however the process ends; `name` is for messages. None where there is too
  // little to gain, or the system cannot do it.
  static std::unique_ptr<PreparedFile> start(const std::filesystem::path& folder, const std::string& name,
                                             u64 bytes, int threads);

  const File& file() const { return file_; }
  // Gives the file a name in its folder, unless the system refuses.
  bool link(const char* path) const;

  // Takes consecutive pieces, which may end before or after the prepared part. The first one ends the
  // preparation. Throws FileError.
  void write(std::span<const std::byte> bytes);
  // Cuts off what was prepared and not written. Throws FileError.
  void finish();

 private:
  PreparedFile(File file, u64 bytes, int threads);

  void prepare(const std::stop_token& stop, u64 bytes);
  void stop_preparing();
  bool write_through_mapping(std::span<const std::byte> bytes) const;

  File file_;
  int threads_;
  u64 prepared_ = 0;  // bytes; the preparer's own until it is joined
  u64 written_ = 0;
  std::jthread preparer_;  // last, so that it ends before the rest
};

}  // namespace pidigits
