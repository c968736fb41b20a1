// Whole files under temporary names, which take their real names together or not at all.
#pragma once

#include <deque>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "output/destination.hpp"
#include "output/temporary_files.hpp"

namespace pidigits {

// Without `commit`, the files go with this object.
class FinishedFiles {
 public:
  void add(File file, std::unique_ptr<TemporaryPath> temporary, std::shared_ptr<const WriterLock> lock,
           const Destination& destination);

  // Syncs the files, renames them all while signals wait, and syncs their folders. If one cannot be renamed,
  // the files that were replaced come back, the new ones are kept under other names, and a FileError says so.
  void commit();

 private:
  struct Entry {
    std::string name;  // for messages
    std::filesystem::path path;
    std::shared_ptr<const WriterLock> lock;
    std::unique_ptr<TemporaryPath> temporary;
    std::unique_ptr<TemporaryPath> replaced = {};  // the old file, for as long as it may have to come back
  };

  void sync_all_but(std::size_t count);
  static std::error_code set_old_file_aside(Entry& file);
  void rename_all();
  [[noreturn]] void roll_back(const Entry& failed, std::error_code cause);

  std::vector<Entry> files_;
  std::deque<File> unsynced_;  // the latest few, on their way to the disk
};

}  // namespace pidigits
