#include "output/output.hpp"

#include <algorithm>
#include <utility>

#include "platform/paths.hpp"

namespace pidigits {

namespace fs = std::filesystem;

Output::Output(Destination destination) : destination_(std::move(destination)) {
  opened();
  if (!destination_.is_replaced()) return;
  // That was only a trial: with no file during the computation, even a kill leaves nothing behind.
  file_.reset();
  temporary_.reset();
  locks_.clear();
}

// The disk works on one slice while the next is copied or computed, so the last sync has little to wait for.
void Output::write(std::string_view bytes) {
  constexpr u64 kSliceBytes = 8 << 20;
  constexpr u64 kLongWriteBytes = 1 << 20;
  const File& file = opened();
  if (is_terminal()) clear_status();
  if (bytes.size() >= kLongWriteBytes) file.widen_pipe();
  while (!bytes.empty()) {
    const std::string_view slice = bytes.substr(0, kSliceBytes - pending_bytes_);
    file.write(std::as_bytes(std::span(slice)));
    bytes.remove_prefix(slice.size());
    pending_bytes_ = (pending_bytes_ + slice.size()) % kSliceBytes;
    if (pending_bytes_ == 0) file.start_write_back();
  }
}

void Output::commit() {
  FinishedFiles files;
  finish(files);
  files.commit();
}

void Output::finish(FinishedFiles& files) {
  File file = std::move(opened());
  file_.reset();
  pending_bytes_ = 0;
  if (temporary_) {
    files.add(std::move(file), std::move(temporary_), locks_.at(destination_.path().parent_path()),
              destination_);
  } else {
    sync_in_place(file, destination_);
    file.close();
  }
}

File& Output::opened() {
  if (file_) return *file_;
  if (!destination_.is_replaced()) return file_.emplace(open_in_place(destination_));
  const fs::path& path = destination_.path();
  std::shared_ptr<const WriterLock>& lock = locks_[path.parent_path()];
  if (!lock) lock = std::make_shared<const WriterLock>(path.parent_path(), destination_.name());
  const SignalDelay delay;  // or the file could be made just after a signal has tried to remove it
  temporary_ = lock->name_for_new(path);
  return file_.emplace(File::replacement(temporary_->path(), path, destination_.name()));
}

File open_in_place(const Destination& destination) {
  if (const std::optional<StandardStream> stream = destination.stream()) return {*stream, destination.name()};
  return {destination.path(), destination.is_replaced() ? File::Mode::empty_or_make : File::Mode::write,
          destination.name()};
}

// The shell may have made a stream's file only just now, so its name needs saving too.
void sync_in_place(const File& file, const Destination& destination) {
  file.sync();
  if (file.info().kind != FileInfo::Kind::regular) return;
  std::error_code nameless;
  const fs::path path = resolved_path(destination.path(), nameless);
  if (!nameless && is_present(path)) sync_folder(path.parent_path());
}

}  // namespace pidigits
