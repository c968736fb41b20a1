#include "cli/options/swap_options.hpp"

#include <fmt/format.h>

#include "cli/options/units.hpp"
#include "platform/error.hpp"
#include "platform/file.hpp"
#include "platform/paths.hpp"

namespace pidigits::cli {
namespace {

void prepare_swap_folder(const std::string& folder) {
  if (const std::error_code error = make_folders(folder))
    throw FileError(fmt::format("cannot make the swap folder '{}': {}", folder, error.message()));
  File::nameless(folder, fmt::format("swap files in '{}'", folder));  // a trial
}

}  // namespace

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

std::optional<Swap> SwapOptions::chosen(const std::vector<Claim>& claims, bool is_dry_run) const {
  constexpr u64 kUnstatedBytes = u64{1} << 50;
  if (folders_.empty()) {
    if (max_bytes_ != 0) throw InputError("--swap-size needs --swap DIR");
    return std::nullopt;
  }
  Swap swap{{}, max_bytes_ != 0 ? max_bytes_ : kUnstatedBytes};
  for (const std::string& folder : folders_) {
    if (!is_dry_run) prepare_swap_folder(folder);
    u64 free = free_disk_bytes(folder).value_or(kUnstatedBytes);
    for (const auto& [path, bytes] : claims) {
      if (!path.empty() && are_on_one_disk(path, folder)) free -= std::min(free, bytes);
    }
    // Folders on one disk share it.
    free /=
        std::max<u64>(std::ranges::count_if(
                          folders_, [&](const std::string& other) { return are_on_one_disk(other, folder); }),
                      1);
    swap.folders.push_back({folder, is_dry_run && max_bytes_ != 0 ? max_bytes_ : free});
  }
  return swap;
}

}  // namespace pidigits::cli
