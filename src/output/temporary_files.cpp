#include "output/temporary_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <random>
#include <set>
#include <utility>

#include "platform/error.hpp"
#include "platform/paths.hpp"

namespace pidigits {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kHiddenPrefix = ".pidigits-";
constexpr std::size_t kWriterDigits = 8;
constexpr std::size_t kLongestLabel = 100;  // leaves room for the rest of a name on any file system

// "pi.ycd" for "pi - 7.ycd". Any other name stays as it is.
std::string without_block_number(const std::string& name) {
  constexpr std::string_view kSeparator = " - ", kEnding = ".ycd";
  const std::size_t separator = name.rfind(kSeparator);
  if (separator == std::string::npos) return name;
  const std::size_t end = name.find_first_not_of("0123456789", separator + kSeparator.size());
  if (end == std::string::npos || name.substr(end) != kEnding) return name;
  return name.substr(0, separator).append(kEnding);
}

// The part of a temporary name that tells whose it is: "-pi.txt". A long name gives way to its hash, but
// keeps its block number.
std::string label_of(const fs::path& file) {
  const std::string name = folded_case(file.filename()).string();
  if (name.size() <= kLongestLabel) return '-' + name;
  const std::string whole = without_block_number(name);
  return fmt::format("-{:x}{}", std::hash<std::string>{}(whole),
                     whole == name ? "" : name.substr(name.rfind(" - ")));
}

fs::path hidden_path(const fs::path& folder, std::string_view writer, std::string_view rest) {
  return folder / fmt::format("{}{}{}", kHiddenPrefix, writer, rest);
}

struct HiddenFile {
  fs::path path;
  std::string label;
};

// By writer. One that has only its lock there has an empty list.
std::map<std::string, std::vector<HiddenFile>> hidden_files_in(const fs::path& folder) {
  std::map<std::string, std::vector<HiddenFile>> files;
  std::error_code error;
  for (const auto& [path, is_file] : list_folder(folder, error)) {
    const std::string stem = path.stem().string();
    const std::size_t label_start = kHiddenPrefix.size() + kWriterDigits;
    if (!stem.starts_with(kHiddenPrefix) || stem.size() < label_start) continue;
    const std::string writer = stem.substr(kHiddenPrefix.size(), kWriterDigits);
    if (writer.find_first_not_of("0123456789abcdef") != std::string::npos) continue;
    if (!is_file) continue;
    if (path.extension() == ".lock") files.try_emplace(writer);
    if (path.extension() == ".tmp" || path.extension() == ".old") {
      files[writer].push_back({path, stem.substr(label_start)});
    }
  }
  return files;
}

// For a file whose writer holds no lock, as those of version 0.1 did not. Where the system does not tell
// whether it is open, its age must.
bool may_be_written_still(const fs::path& path) {
  try {
    if (const std::optional<bool> open = File(path, File::Mode::read).has_writer()) return *open;
  } catch (const FileError&) {
    return true;
  }
  std::error_code error;
  const std::optional<FileInfo> info = file_info(path, error);
  const std::chrono::nanoseconds yesterday =
      std::chrono::system_clock::now().time_since_epoch() - std::chrono::days(1);
  return !info || std::cmp_greater(info->modified, yesterday.count());
}

// The leftovers of some outputs in one folder.
class FolderSweep {
 public:
  FolderSweep(fs::path folder, std::function<bool(const FileId&)> in_use)
      : folder_(std::move(folder)), in_use_(std::move(in_use)) {}

  // A run that writes any block of pi.ycd removes the leftovers of all, since their number may have changed.
  void add_output(const fs::path& file) {
    labels_.insert(without_block_number(label_of(file)));
    if (file.filename().string().size() > kLongestLabel) labels_.insert("");  // version 0.1 left it out
    if (!is_present(file)) missing_labels_.insert(label_of(file));
  }

  void run() const {
    std::vector<HiddenFile> unlocked;
    for (const auto& [writer, files] : hidden_files_in(folder_)) {
      const fs::path lock = hidden_path(folder_, writer, ".lock");
      if (is_present(lock)) {
        remove_if_dead(lock, files);
      } else {
        std::ranges::copy_if(files, std::back_inserter(unlocked),
                             [&](const HiddenFile& file) { return is_ours(file); });
      }
    }
    // A writer of blocks has only the latest one open.
    if (std::ranges::none_of(unlocked, may_be_written_still, &HiddenFile::path)) {
      for (const HiddenFile& file : unlocked) remove_unless_in_use(file.path);
    }
  }

 private:
  bool is_ours(const HiddenFile& file) const {
    // An old file that was set aside, and has nothing in its place, is still the output.
    if (file.path.extension() == ".old" && missing_labels_.contains(file.label)) return false;
    return labels_.contains(without_block_number(file.label));
  }

  void remove_if_dead(const fs::path& lock_path, const std::vector<HiddenFile>& files) const {
    try {
      const File lock(lock_path, File::Mode::write);
      if (lock.try_lock() != File::Locking::taken) return;
      std::size_t removed = 0;
      for (const HiddenFile& file : files) {
        if (is_ours(file) && remove_unless_in_use(file.path)) ++removed;
      }
      if (removed == files.size()) remove_unless_in_use(lock_path);
    } catch (const FileError&) {
      return;  // it is another user's, or its run has just ended
    }
  }

  bool remove_unless_in_use(const fs::path& path) const {
    std::error_code error;
    const std::optional<FileInfo> info = file_info(path, error);
    if (!info) return false;
    // An old file that was set aside may be a second link to the output, which is in use.
    const bool is_spare_link = path.extension() == ".old" && info->links > 1;
    return (is_spare_link || !in_use_(info->id)) && !remove_file(path);
  }

  fs::path folder_;
  std::function<bool(const FileId&)> in_use_;
  std::set<std::string> labels_;
  std::set<std::string> missing_labels_;  // of outputs that do not exist
};

}  // namespace

WriterLock::WriterLock(const fs::path& folder, const std::string& output_name) {
  // Between its making and its locking, another run may take the file for a leftover.
  do {
    number_ = fmt::format("{:0{}x}", std::random_device{}(), kWriterDigits);
    const SignalDelay delay;  // or the file could be made just after a signal has tried to remove it
    path_.emplace(hidden_path(folder, number_, ".lock"));
    file_ = File::replacement(path_->path(), {}, output_name);
  } while (file_->try_lock() == File::Locking::busy);
}

std::unique_ptr<TemporaryPath> WriterLock::name_for_new(const fs::path& file) const {
  return std::make_unique<TemporaryPath>(hidden_path(file.parent_path(), number_, label_of(file) + ".tmp"));
}

std::unique_ptr<TemporaryPath> WriterLock::name_for_old(const fs::path& file) const {
  return std::make_unique<TemporaryPath>(hidden_path(file.parent_path(), number_, label_of(file) + ".old"));
}

fs::path keep_for_the_user(TemporaryPath& temporary) {
  temporary.keep();
  const fs::path kept = fs::path(temporary.path()) += ".kept";
  return rename_file(temporary.path(), kept) ? temporary.path() : kept;
}

void remove_leftovers_of(const std::vector<fs::path>& outputs,
                         const std::function<bool(const FileId&)>& in_use) {
  std::map<fs::path, FolderSweep> sweeps;
  for (const fs::path& file : outputs) {
    sweeps.try_emplace(file.parent_path(), file.parent_path(), in_use).first->second.add_output(file);
  }
  for (const auto& [folder, sweep] : sweeps) sweep.run();
}

}  // namespace pidigits
