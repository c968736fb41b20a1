#include "output/finished_files.hpp"

#include <fmt/format.h>

#include <set>

#include "platform/error.hpp"
#include "platform/paths.hpp"

namespace pidigits {

namespace fs = std::filesystem;

void FinishedFiles::add(File file, std::unique_ptr<TemporaryPath> temporary,
                        std::shared_ptr<const WriterLock> lock, const Destination& destination) {
  constexpr std::size_t kMaxOpenFiles = 16;
  files_.push_back({destination.name(), destination.path(), std::move(lock), std::move(temporary)});
  file.start_write_back();
  unsynced_.push_back(std::move(file));
  sync_all_but(kMaxOpenFiles);
}

void FinishedFiles::sync_all_but(std::size_t count) {
  for (; unsynced_.size() > count; unsynced_.pop_front()) {
    unsynced_.front().sync();
    unsynced_.front().close();
  }
}

void FinishedFiles::commit() {
  sync_all_but(0);
  rename_all();
  std::set<fs::path> folders;
  for (const Entry& file : files_) folders.insert(file.path.parent_path());
  files_.clear();
  for (const fs::path& folder : folders) sync_folder(folder);
}

// A second link leaves the old file in its place until the new one takes over. Not every disk has links.
std::error_code FinishedFiles::set_old_file_aside(Entry& file) {
  if (!is_regular(file.path)) return {};
  std::unique_ptr<TemporaryPath> aside = file.lock->name_for_old(file.path);
  std::error_code error = link_file(file.path, aside->path());
  if (error) error = rename_file(file.path, aside->path());
  if (!error) file.replaced = std::move(aside);
  return error;
}

void FinishedFiles::rename_all() {
  const SignalDelay delay;
  for (Entry& file : files_) {
    const bool is_last = &file == &files_.back();  // nothing can fail after it
    std::error_code error = is_last ? std::error_code() : set_old_file_aside(file);
    if (!error) error = rename_file(file.temporary->path(), file.path);
    if (error) roll_back(file, error);
  }
}

void FinishedFiles::roll_back(const Entry& failed, std::error_code cause) {
  std::string message = fmt::format("cannot write {}: {}", failed.name, cause.message());
  bool undone = true;
  for (Entry& file : files_) {
    const bool stays_new = &file < &failed && rename_file(file.path, file.temporary->path());
    if (stays_new || (file.replaced && rename_file(file.replaced->path(), file.path))) {
      undone = false;
      if (file.replaced) keep_for_the_user(*file.replaced);
    }
    const fs::path kept = keep_for_the_user(*file.temporary);
    if (&file == &failed && is_present(kept)) {  // its folder may be gone
      message += fmt::format("; the finished file is kept as '{}'", kept.string());
    }
  }
  if (files_.size() > 1) message += "; the run's other files are kept as .pidigits-* in their folders";
  if (!undone) message += ", and so are older ones that could not be put back";
  throw FileError(message);
}

}  // namespace pidigits
