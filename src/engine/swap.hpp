// The disks for a job's numbers, from the folders that the user names.
#pragma once

#include <filesystem>

#include "engine/run.hpp"

namespace pidigits {

// Room that the run needs elsewhere, and that swapping must leave free if it is on the same disk.
struct DiskClaim {
  std::filesystem::path path;
  u64 bytes;
};

// Makes the folders, and throws FileError where one cannot be written. `max_bytes` may be 0, for what is
// free. A dry run leaves the disks alone, and takes that figure on trust.
Swap swap_in(const std::vector<std::string>& folders, u64 max_bytes, const std::vector<DiskClaim>& claims,
             bool is_dry_run = false);

}  // namespace pidigits
