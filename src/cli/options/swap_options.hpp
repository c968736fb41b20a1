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
  // None without --swap. Throws FileError where the folder cannot be written.
  std::optional<Swap> chosen(const std::vector<Claim>& claims) const;

 private:
  std::string folder_;
  u64 most_bytes_ = 0;  // not given
};

}  // namespace pidigits::cli
