#include "engine/monitor.hpp"

#include <cmath>

namespace pidigits {
namespace {

// What a phase is called, and where in the report its time is added.
struct PhaseEntry {
  std::string_view name;
  Fault fault;
  double* run_seconds;
  double* phase_seconds;  // none for what is not computing
};

PhaseEntry entry_of(Phase phase, Report& report) {
  double* compute = &report.seconds.compute;
  switch (phase) {
    case Phase::series:
      return {"series", Fault::series, compute, &report.phases.series};
    case Phase::division:
      return {"division", Fault::division, compute, &report.phases.division};
    case Phase::square_root:
      return {"square root", Fault::square_root, compute, &report.phases.square_root};
    case Phase::last_product:
      return {"last product", Fault::last_product, compute, &report.phases.division};
    case Phase::conversion:
      return {"conversion", Fault::conversion, compute, &report.phases.conversion};
    case Phase::checks:
      return {"checks", Fault::none, &report.seconds.verify, nullptr};
    case Phase::checkpoint:
      return {"checkpoint", Fault::none, &report.seconds.output, nullptr};
    case Phase::output:
      break;
  }
  return {"output", Fault::none, &report.seconds.output, nullptr};
}

}  // namespace

Monitor::Monitor(Calculator& calculator, double total_work, Fault fault, const ProgressListener& progress,
                 Stopwatch& stopwatch, Report& report)
    : calculator_(calculator),
      total_work_(total_work),
      fault_(fault),
      progress_(progress),
      stopwatch_(stopwatch),
      report_(report) {
  if (progress_) calculator_.on_work([this] { tell_progress(); });
  calculator_.checks().on_check = [this](int change) {
    charge();
    open_checks_ += change;
  };
}

void Monitor::enter(Phase phase) {
  charge();
  phase_ = phase;
  tell_progress();
}

void Monitor::produced(const Limbs& result) {
  if (fault_ == Fault::hex_conversion && phase_ == Phase::conversion) {
    fault_ = Fault::conversion;  // the next one, since the decimals come first
    return;
  }
  if (fault_ == Fault::none || fault_ != entry_of(phase_, report_).fault) return;
  fault_ = Fault::none;
  const Limbs middle = result.from(result.size / 2).low(1);
  const u64 damaged = download(calculator_, middle).front() ^ 1;
  calculator_.backend().upload(middle, &damaged);
}

void Monitor::charge() {
  calculator_.backend().synchronize();
  const double seconds = stopwatch_.lap();
  const PhaseEntry current = entry_of(open_checks_ != 0 ? Phase::checks : phase_, report_);
  *current.run_seconds += seconds;
  if (current.phase_seconds != nullptr) *current.phase_seconds += seconds;
}

void Monitor::tell_progress() const {
  // A resumed job may have no product left.
  const double done = calculator_.totals().work < total_work_ ? calculator_.totals().work / total_work_ : 1;
  if (progress_) progress_(entry_of(phase_, report_).name, std::lerp(report_.saved_share, 1.0, done));
}

}  // namespace pidigits
