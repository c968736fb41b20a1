// What a Python call asks for, and the engine's job for it.
#pragma once

#include "checkpoint/folder.hpp"
#include "engine/swap.hpp"
#include "library/job.hpp"

namespace pidigits::python {

struct Request {
  u64 places;
  std::string expression;
  int base;
  std::string device;
  int threads;
  std::string formula, checkpoint;  // paths, or empty
  std::vector<std::string> swap;
  // A line for each trouble that the run outlasted. The work writes to it, and the caller reads it
  // afterwards.
  std::shared_ptr<std::string> warnings = std::make_shared<std::string>();

  Constant constant() const {
    return formula.empty() ? Constant::of_expression(expression) : Constant::of_file(formula);
  }
};

// Owns all that the job points to.
class RequestedJob {
 public:
  explicit RequestedJob(const Request& request)
      : request_(request),
        constant_(request.constant()),
        job_(library::job_for(&constant_, request.places, request.base, {request.device, request.threads})) {}
  RequestedJob(const RequestedJob&) = delete;
  RequestedJob& operator=(const RequestedJob&) = delete;

  const Job& job() const { return job_; }

  // Those for swap files and checkpoints.
  void open_folders(std::vector<DiskClaim> claims = {}) {
    if (!request_.swap.empty()) {
      claims.push_back({request_.checkpoint, max_checkpoint_bytes(job_)});
      job_.swap = &swap_.emplace(swap_in(request_.swap, 0, claims));
    }
    if (request_.checkpoint.empty()) return;
    const auto warn = [lines = request_.warnings](const std::string& line) { *lines += line + '\n'; };
    job_.checkpoints = &checkpoints_.emplace(request_.checkpoint, name_of(job_), kUsualSecondsBetweenSaves,
                                             FolderListener{.warn = warn});
  }

  // For when the result is delivered.
  void clear_checkpoints() {
    if (checkpoints_) checkpoints_->clear();
  }

 private:
  const Request& request_;
  Constant constant_;
  Job job_;
  std::optional<Swap> swap_;
  std::optional<CheckpointFolder> checkpoints_;
};

}  // namespace pidigits::python
