#include "cli/options/swap_options.hpp"

#include <fmt/format.h>

#include "cli/options/units.hpp"
#include "platform/error.hpp"
#include "platform/file.hpp"

namespace pidigits::cli {

Option SwapOptions::folder_option() {
  return text_option("--swap", "DIR", "Let numbers that outgrow the memory go to the disk of this folder",
                     folder_);
}

Option SwapOptions::size_option() {
  return {"--swap-size", "SIZE", "The most to take of that disk (default: what is free)",
          [this](const std::string& text) { most_bytes_ = parse_size(text); }};
}

std::optional<Swap> SwapOptions::chosen(const std::vector<Claim>& claims) const {
  if (folder_.empty()) {
    if (most_bytes_ != 0) throw InputError("--swap-size needs --swap DIR");
    return std::nullopt;
  }
  File::nameless(folder_, fmt::format("swap files in '{}'", folder_));  // a trial
  constexpr u64 kUnstatedBytes = u64{1} << 50;
  u64 free = free_disk_bytes(folder_).value_or(kUnstatedBytes);
  for (const auto& [path, bytes] : claims) {
    if (!path.empty() && are_on_one_disk(path, folder_)) free -= std::min(free, bytes);
  }
  return Swap{folder_, most_bytes_ == 0 ? free : std::min(free, most_bytes_)};
}

}  // namespace pidigits::cli
