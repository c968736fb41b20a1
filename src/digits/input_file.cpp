#include "digits/input_file.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <vector>

#include "platform/error.hpp"

namespace pidigits {
namespace {

File nameless_copy(const File& stream) {
  const char* chosen = std::getenv("TMPDIR");  // NOLINT(concurrency-mt-unsafe): nothing sets variables
  const char* folder = chosen != nullptr && *chosen != 0 ? chosen : "/tmp";
  File copy = File::nameless(
      folder, fmt::format("a copy of {} in {} (TMPDIR chooses the folder)", stream.name(), folder));
  std::vector<std::byte> bytes(1 << 18);
  for (std::size_t count = bytes.size(); count == bytes.size();) {
    count = stream.read(bytes);
    copy.write(std::span(bytes).first(count));
  }
  return copy;
}

}  // namespace

InputFile::InputFile(const std::string& path)
    : name_(path == "-" ? "standard input" : path),
      file_(path == "-" ? File(StandardStream::input, name_) : File(path, File::Mode::read, name_)) {
  if (const FileInfo info = file_->info(); info.kind == FileInfo::Kind::regular) {
    start_ = std::min(file_->position(), info.size);
    has_path_ = path != "-";
    modified_ = info.modified;
  } else {
    file_ = nameless_copy(*file_);
  }
  size_ = file_->info().size - start_;
}

std::size_t InputFile::read(u64 offset, std::span<char> bytes) const {
  const std::span<std::byte> room = std::as_writable_bytes(bytes);
  return file_ ? file_->read(room, start_ + offset) : reopened().read(room, start_ + offset);
}

void InputFile::close_between_reads() {
  if (has_path_) file_.reset();
}

File InputFile::reopened() const {
  File file(name_, File::Mode::read, name_);
  if (file.info().modified != modified_) {
    throw FileError(name_ + ": the file changed while it was read");
  }
  return file;
}

}  // namespace pidigits
