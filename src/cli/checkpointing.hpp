// --checkpoint and --checkpoint-every, for the commands that have them.
#pragma once

#include <optional>

#include "checkpoint/folder.hpp"
#include "cli/command.hpp"

namespace pidigits::cli {

class Checkpointing {
 public:
  Option folder_option();
  Option interval_option();

  // Runs `work`, which delivers the job's result, with the open folder or with none. The checkpoints are
  // removed only if it returns.
  void around(const JobName& job, const std::function<void(CheckpointFolder*)>& work) const;

 private:
  std::string folder_;
  std::optional<double> seconds_;
};

}  // namespace pidigits::cli
