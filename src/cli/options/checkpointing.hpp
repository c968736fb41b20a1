// --checkpoint and --checkpoint-every, for the commands that have them.
#pragma once

#include <optional>

#include "checkpoint/folder.hpp"
#include "cli/options/command.hpp"

namespace pidigits::cli {

class Checkpointing {
 public:
  Option folder_option();
  Option interval_option();

  // Empty without --checkpoint.
  const std::string& folder() const { return folder_; }

  // Runs `work`, which delivers the job's result, with the open folder or with none. The checkpoints are
  // removed only if it returns, so it must commit the result.
  using Work = std::function<void(CheckpointFolder*)>;
  void around(const JobName& job, u64 max_bytes, bool quiet, const Work& work) const;

  // Runs `plan` with what the folder holds, and changes nothing there.
  void around_plan(const JobName& job, u64 max_bytes, const Work& plan) const;

 private:
  bool wanted() const;

  std::string folder_;
  std::optional<double> seconds_;
};

}  // namespace pidigits::cli
