// --swap and --swap-size.
#pragma once

#include <filesystem>
#include <optional>

#include "cli/options/command.hpp"
#include "engine/run.hpp"

namespace pidigits::cli {

class SwapOptions {
 public:
  Option folder_option();
  Option size_option();

  // Room that the run needs elsewhere, and that swapping must leave free if it is on the same disk.
  struct Claim {
    std::filesystem::path path;
    u64 bytes;
  };
  // None without --swap. Makes the folders, and throws FileError where one cannot be written. A dry run
  // leaves the disks alone, and takes --swap-size on trust.
  std::optional<Swap> chosen(const std::vector<Claim>& claims, bool is_dry_run) const;

 private:
  std::vector<std::string> folders_;
  u64 max_bytes_ = 0;  // not given
};

}  // namespace pidigits::cli
