// Watches a real run: charges its time to the report's phases, tells the progress, and injects a test's
// fault.
#pragma once

#include "bigint/calculator.hpp"
#include "bigint/observer.hpp"
#include "engine/run.hpp"
#include "platform/stopwatch.hpp"

namespace pidigits {

class Monitor final : public Observer {
 public:
  // The stopwatch's current lap belongs to the series. The monitor must outlive the back end's work.
  // Progress runs from the report's saved share to 1, as `total_work` is done.
  Monitor(Calculator& calculator, double total_work, Fault fault, const ProgressListener& progress,
          Stopwatch& stopwatch, Report& report);

  void enter(Phase phase) override;
  void produced(const Limbs& result) override;

  // Charges the time so far to the current phase, or to the checks within it.
  void charge();
  void tell_progress() const;

 private:
  Calculator& calculator_;
  double total_work_;
  Fault fault_;
  const ProgressListener& progress_;
  Stopwatch& stopwatch_;
  Report& report_;
  Phase phase_ = Phase::series;
  int open_checks_ = 0;  // within the phase, whose time is theirs
};

}  // namespace pidigits
