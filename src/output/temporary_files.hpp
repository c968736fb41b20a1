// The hidden files that outputs are written to, and the removal of those that a killed run has left.
//
// pi.txt is written as .pidigits-1f0c93ab-pi.txt.tmp beside it. The number is the writer's, which also holds
// a lock on the empty file .pidigits-1f0c93ab.lock. The system drops a lock when its process dies, so another
// run can tell which files nobody will come back to. One lock covers any number of closed files.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "platform/file.hpp"
#include "platform/signals.hpp"

namespace pidigits {

// While it lives, no other run removes the temporary files that are named after it.
class WriterLock {
 public:
  // `output_name` is for the FileError where the folder cannot be written.
  WriterLock(const std::filesystem::path& folder, const std::string& output_name);

  // For a file of this folder: the names of its new contents, and of its old ones while they may have to come
  // back. Neither is made.
  std::unique_ptr<TemporaryPath> name_for_new(const std::filesystem::path& file) const;
  std::unique_ptr<TemporaryPath> name_for_old(const std::filesystem::path& file) const;

 private:
  std::string number_;
  std::optional<File> file_;
  std::optional<TemporaryPath> path_;
};

// Gives a temporary file a name that no run removes, if it can. Returns the name that it then has.
std::filesystem::path keep_for_the_user(TemporaryPath& temporary);

// Removes what dead runs have left of these outputs, apart from files that are `in_use`. Symbolic links in
// the paths must have been followed. A file that cannot be removed stays.
void remove_leftovers_of(const std::vector<std::filesystem::path>& outputs,
                         const std::function<bool(const FileId&)>& in_use);

}  // namespace pidigits
