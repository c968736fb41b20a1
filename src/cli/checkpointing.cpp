#include "cli/checkpointing.hpp"

#include <fmt/format.h>

#include "cli/console.hpp"
#include "cli/units.hpp"
#include "platform/error.hpp"

namespace pidigits::cli {
namespace {

constexpr double kUsualSeconds = 60;

}  // namespace

Option Checkpointing::folder_option() {
  return {"--checkpoint", "DIR", "Save the work in this folder, and resume from it",
          [this](const std::string& text) {
            if (text.empty()) throw InputError("the folder's name is empty");
            folder_ = text;
          }};
}

Option Checkpointing::interval_option() {
  return {"--checkpoint-every", "DURATION", "The time between saves; 0s is every chance (default: 1m)",
          [this](const std::string& text) { seconds_ = parse_duration(text); }};
}

void Checkpointing::around(const JobName& job, const std::function<void(CheckpointFolder*)>& work) const {
  if (folder_.empty()) {
    if (seconds_) throw InputError("--checkpoint-every needs --checkpoint DIR");
    work(nullptr);
    return;
  }
  CheckpointFolder folder(folder_, job, seconds_.value_or(kUsualSeconds), complain);
  try {
    work(&folder);
  } catch (const CheckError& error) {
    if (folder.pieces().empty()) throw;
    // A checksum shows only that a number is still as it was saved.
    throw CheckError(fmt::format("{}; if it fails again, the fault was saved: remove the checkpoints in '{}'",
                                 error.what(), folder_));
  }
  folder.clear();
}

}  // namespace pidigits::cli
