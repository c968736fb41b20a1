#include "cli/options/swap_options.hpp"

#include "cli/options/units.hpp"
#include "platform/error.hpp"

namespace pidigits::cli {

Option SwapOptions::folder_option() {
  Option option = text_list_option(
      "--swap", "DIR", "Let numbers that outgrow the memory go to this folder's disk; may be repeated",
      folders_);
  option.repeated = false;  // in "--swap DIR 1e9" the count is no folder
  option.recurs = true;
  return option;
}

Option SwapOptions::size_option() {
  return {"--swap-size", "SIZE", "The most to take of those disks (default: what is free)",
          [this](const std::string& text) { max_bytes_ = parse_size(text); }};
}

std::optional<Swap> SwapOptions::chosen(const std::vector<DiskClaim>& claims, bool is_dry_run) const {
  if (!folders_.empty()) return swap_in(folders_, max_bytes_, claims, is_dry_run);
  if (max_bytes_ != 0) throw InputError("--swap-size needs --swap DIR");
  return std::nullopt;
}

}  // namespace pidigits::cli
