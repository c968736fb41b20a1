#include "engine/swap.hpp"

#include <fmt/format.h>

#include "platform/error.hpp"
#include "platform/file.hpp"
#include "platform/paths.hpp"

namespace pidigits {
namespace {

void prepare_swap_folder(const std::string& folder) {
  if (const std::error_code error = make_folders(folder))
    throw FileError(fmt::format("cannot make the swap folder '{}': {}", folder, error.message()));
  File::nameless(folder, fmt::format("swap files in '{}'", folder));  // a trial
}

}  // namespace

Swap swap_in(const std::vector<std::string>& folders, u64 max_bytes, const std::vector<DiskClaim>& claims,
             bool is_dry_run) {
  constexpr u64 kUnstatedBytes = u64{1} << 50;
  Swap swap{{}, max_bytes != 0 ? max_bytes : kUnstatedBytes};
  for (const std::string& folder : folders) {
    if (!is_dry_run) prepare_swap_folder(folder);
    u64 free = free_disk_bytes(folder).value_or(kUnstatedBytes);
    for (const auto& [path, bytes] : claims) {
      if (!path.empty() && are_on_one_disk(path, folder)) free -= std::min(free, bytes);
    }
    // Folders on one disk share it.
    free /=
        std::max<u64>(std::ranges::count_if(
                          folders, [&](const std::string& other) { return are_on_one_disk(other, folder); }),
                      1);
    swap.folders.push_back({folder, is_dry_run && max_bytes != 0 ? max_bytes : free});
  }
  return swap;
}

}  // namespace pidigits
