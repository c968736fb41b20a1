#include "digits/input_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "platform/error.hpp"
#include "platform/paths.hpp"

namespace pidigits {

InputFile::InputFile(const std::string& path)
    : name_(path == "-" ? "standard input" : path),
      file_(path == "-" ? File(StandardStream::input, name_) : File(path, File::Mode::read, name_)) {
  if (const FileInfo info = file_->info(); info.kind == FileInfo::Kind::regular) {
    start_ = std::min(file_->position(), info.size);
    has_path_ = path != "-";
    modified_ = info.modified;
    size_ = info.size - start_;
  } else {
    const std::string folder = temporary_folder().string();
    const std::string copy = fmt::format("a copy of {} in {} (TMPDIR chooses the folder)", name_, folder);
    stream_ = std::exchange(file_, File::nameless(folder, copy));
    max_copy_ = free_disk_bytes(folder).value_or(UINT64_MAX) / 2;
  }
}

u64 InputFile::size_up_to(u64 max_bytes) const {
  constexpr std::size_t kCopiedAtOnce = 1 << 18;
  for (std::vector<std::byte> bytes; stream_ && size_ < max_bytes;) {
    if (size_ > max_copy_) throw ResourceError(file_->name() + " has taken half of the free disk");
    bytes.resize(kCopiedAtOnce);
    const std::size_t count = stream_->read(bytes);
    file_->write(std::span(bytes).first(count), size_);
    size_ += count;
    if (count < bytes.size()) stream_.reset();
  }
  return std::min(size_, max_bytes);
}

std::string InputFile::first_bytes(u64 max_bytes) const {
  std::string bytes(size_up_to(max_bytes), '\0');
  read(0, bytes);
  return bytes;
}

std::size_t InputFile::read(u64 offset, std::span<char> bytes) const {
  bytes = bytes.first(std::max(size_up_to(offset + bytes.size()), offset) - offset);
  const std::span<std::byte> room = std::as_writable_bytes(bytes);
  if ((file_ ? file_->read(room, start_ + offset) : reopened().read(room, start_ + offset)) != bytes.size())
    throw FileError(name_ + ": the file changed while it was read");
  return bytes.size();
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
