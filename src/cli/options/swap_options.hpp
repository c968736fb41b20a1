// --swap and --swap-size.
#pragma once

#include <optional>

#include "cli/options/command.hpp"
#include "engine/swap.hpp"

namespace pidigits::cli {

class SwapOptions {
 public:
  Option folder_option();
  Option size_option();

  // None without --swap.
  std::optional<Swap> chosen(const std::vector<DiskClaim>& claims, bool is_dry_run) const;

 private:
  std::vector<std::string> folders_;
  u64 max_bytes_ = 0;  // not given
};

}  // namespace pidigits::cli
