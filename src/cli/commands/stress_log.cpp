#include "cli/commands/stress_log.hpp"

#include <fmt/format.h>

#include "cli/console.hpp"
#include "output/output.hpp"
#include "platform/error.hpp"
#include "report/csv.hpp"

namespace pidigits::cli {
namespace {

// An overclock that fails often freezes the machine, and the last rows are then the ones that matter.
constexpr double kSecondsBetweenLogSyncs = 1;

}  // namespace

StressLog::StressLog(const Destination& destination) : file_(open_in_place(destination)) {
  write(csv_row({"seconds", "device", "round", "digits", "multiply", "round_seconds", "passed", "celsius",
                 "watts", "megahertz", "failure"}));
  sync_in_place(file_, destination);
}

void StressLog::add(const StressRound& round) {
  unless_failed([&] {
    const bool passed = round.failure.empty();
    write(csv_row({round.ended, device_id(round.device), round.number, round.digits, round.multiplier,
                   round.ended - round.started, passed, round.sensors.celsius, round.sensors.watts,
                   round.sensors.megahertz, round.failure}));
    if (!passed || round.ended - synced_at_ >= kSecondsBetweenLogSyncs) {
      file_.sync();
      synced_at_ = round.ended;
    }
  });
}

void StressLog::close() {
  unless_failed([&] {
    file_.sync();
    file_.close();
  });
}

void StressLog::require_whole() const {
  if (failure_) std::rethrow_exception(failure_);
}

void StressLog::unless_failed(const std::function<void()>& step) {
  if (failure_) return;
  try {
    step();
  } catch (const FileError& error) {
    failure_ = std::current_exception();
    complain(fmt::format("{}; the test goes on without its log", error.what()));
  }
}

void StressLog::write(const std::string& row) {
  if (file_.is_terminal()) clear_status();
  file_.write(std::as_bytes(std::span(row)));
}

}  // namespace pidigits::cli
