#include "cli/options/checkpointing.hpp"

#include <fmt/format.h>

#include "cli/console.hpp"
#include "cli/options/units.hpp"
#include "platform/error.hpp"
#include "platform/signals.hpp"
#include "report/units.hpp"

namespace pidigits::cli {
namespace {

void warn_of_little_room(const CheckpointFolder& folder, u64 needed) {
  const std::optional<u64> free = free_disk_bytes(folder.path());
  if (!free || *free + folder.bytes() >= needed) return;
  complain(fmt::format("checkpoints take up to {}, and '{}' has room for {}: some may not be saved",
                       size_text(needed), folder.path().string(), size_text(*free + folder.bytes())));
}

// While it lives, Ctrl-C says what is saved.
class StopNotice {
 public:
  explicit StopNotice(bool quiet) : quiet_(quiet) {}
  StopNotice(const StopNotice&) = delete;
  StopNotice& operator=(const StopNotice&) = delete;
  ~StopNotice() { say_when_stopped(""); }

  void update(const CheckpointFolder& folder) const {
    const std::size_t count = folder.pieces().size();
    if (count == 0) return set("Stopped before the first checkpoint, so nothing is saved.");
    set(fmt::format("Stopped with {} checkpoint{} ({}) saved in '{}'. The same command resumes from there.",
                    count, count == 1 ? "" : "s", size_text(folder.bytes()), folder.path().string()));
  }

  void set(const std::string& line) const {
    if (!quiet_) say_when_stopped(line);
  }

 private:
  bool quiet_;
};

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

bool Checkpointing::wanted() const {
  if (folder_.empty() && seconds_) throw InputError("--checkpoint-every needs --checkpoint DIR");
  return !folder_.empty();
}

void Checkpointing::around(const JobName& job, u64 max_bytes, bool quiet, const Work& work) const {
  if (!wanted()) return work(nullptr);
  const StopNotice notice(quiet);
  const auto announce = [&] {
    notice.set(fmt::format("Stopped. The checkpoints in '{}' are still saved.", folder_));
    if (!quiet) note(fmt::format("Resuming from the checkpoints in '{}'.", folder_));
  };
  CheckpointFolder folder(folder_, job, seconds_.value_or(kUsualSecondsBetweenSaves),
                          {.warn = complain, .found = announce, .saved = [&](const CheckpointFolder& now) {
                             notice.update(now);
                           }});
  notice.update(folder);
  warn_of_little_room(folder, max_bytes);
  try {
    work(&folder);
  } catch (const CheckError& error) {
    if (folder.pieces().empty()) throw;
    // A checksum shows only that a number is still as it was saved.
    throw CheckError(fmt::format("{}; if it fails again, the fault was saved: remove the checkpoints in '{}'",
                                 error.what(), folder_));
  }
  notice.set("");
  folder.clear();
}

void Checkpointing::around_plan(const JobName& job, u64 max_bytes, const Work& plan) const {
  if (!wanted()) return plan(nullptr);
  CheckpointFolder folder(folder_, job, {.warn = complain});
  warn_of_little_room(folder, max_bytes);
  plan(&folder);
}

}  // namespace pidigits::cli
