// One checked computation of a constant, from the plan to the sink.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bigint/external/swap_folder.hpp"
#include "bigint/multiply/choice.hpp"
#include "digits/sink.hpp"
#include "formula/algorithm.hpp"
#include "platform/device.hpp"

namespace pidigits {

class Calculator;
class CheckpointFolder;
class Team;
struct Constant;
struct JobName;

// Where a test flips one bit, to show that the checks notice. No option of the program sets it.
enum class Fault { none, series, division, square_root, last_product, conversion, hex_conversion };

// The disks that a job may use, where its numbers outgrow the memory.
struct Swap {
  std::vector<SwapFolder> folders;
  u64 max_bytes;  // of them all
};

struct Job {
  u64 digits = 0;
  int base = 10;  // or 16
  Algorithm algorithm = Algorithm::chudnovsky;
  MultiplierChoice multiplier = MultiplierChoice::automatic;
  DeviceChoice device = std::nullopt;
  int threads = 0;  // of the CPU; 0 is all
  bool verify = true;
  u64 device_memory = 0;  // budgets in bytes; 0 is what is free
  u64 host_memory = 0;
  u64 max_pinned = UINT64_MAX;  // bytes; lowered where the system refuses more
  Fault fault = Fault::none;
  u64 guard_digits = 24;  // computed beyond the last, to decide the truncation; widened where they do not
  CheckpointFolder* checkpoints = nullptr;  // to resume from and save to; the caller clears it
  Team* team = nullptr;
  const Constant* constant = nullptr;  // see constant_of
  const Swap* swap = nullptr;
  bool with_hex = false;  // a decimal job also gives hex_places(digits) hex places of the same binary value
  bool round = false;     // to nearest, and an exact half to even, instead of truncating; for decimals alone
  bool second_formula = false;  // the check is a whole second computation
  std::optional<i64> exponent =
      std::nullopt;  // for the report: the constant is a value over this power of ten
  const std::function<void(Calculator&)>* tamper = nullptr;  // a test's, which sees each calculator first
};

// Pi, by the job's algorithm, unless the job names another constant.
const Constant& constant_of(const Job& job);

// The hex places that so many decimals are worth: floor(decimals log 10 / log 16).
u64 hex_places(u64 decimals);

// What BBP gave, and what the binary value has there. They may differ by 1 in the last digit.
struct BbpComparison {
  u64 place;  // of the first hex digit
  std::string bbp_digits, value_digits;
};

struct PassedCheck {
  std::string name;
  std::string compared;  // in words
  std::optional<BbpComparison> bbp = {};
};

// What is known of a run's digits in one base.
struct DigitSummary {
  std::string integer_part;       // with its sign
  std::string last_digits;        // up to 50
  std::vector<u64> digit_counts;  // one for each digit of the base, without the integer part
  u64 digit_hash = 0;             // floor(|value| base^digits) mod (2^61 - 1)
};

struct RankReport {
  DeviceInfo device;
  u64 device_peak = 0, host_peak = 0;  // bytes
  double work = 0;                     // of its products: see work_of
  u64 sent = 0;                        // bytes
};

struct Report : DigitSummary {
  DeviceInfo device;
  int threads = 0;         // of the CPU: fewer than the job's where memory is short
  std::string multiplier;  // "ntt", "cufft" or "gmp"
  struct {
    double startup = 0, compute = 0, verify = 0, output = 0, total = 0;
  } seconds;
  struct {
    double series = 0, division = 0, square_root = 0, conversion = 0;
  } phases;  // seconds
  struct {
    u64 device_planned = 0, device_peak = 0, host_planned = 0, host_peak = 0;
  } memory;  // bytes
  struct {
    u64 planned = 0, planned_traffic = 0, peak = 0, read = 0, written = 0;
    std::vector<u64> written_to;    // each folder
  } swap;                           // bytes
  std::vector<RankReport> ranks;    // of a team
  std::vector<PassedCheck> checks;  // those that ran; a failed one throws
  std::optional<DigitSummary> hex;  // of a job `with_hex`
  bool resumed = false;             // from a checkpoint
  double saved_share = 0;           // of the job's work, which checkpoints held; `seconds` are of the rest

  std::vector<std::string> check_names() const;
};

// What the job's checkpoints belong to.
JobName name_of(const Job& job);
// About the most that they take on the disk at one time.
u64 max_checkpoint_bytes(const Job& job);

// Hears the phase's name and the share of the whole job that is done, on the thread that called `run`.
// It may throw to cancel the job.
using ProgressListener = std::function<void(std::string_view phase, double done)>;

// Hears the report as `dry_run` would give it, but for its time, before any long work.
using PlanListener = std::function<void(const Report&)>;

// Where the hex digits of a job `with_hex` go. They come after the last decimal.
struct HexSinks {
  DigitSink integer_part, places;
};

// Computes places 1 to job.digits, checks them, and only then hands them to the sink. Throws ResourceError
// before any long work where the job does not fit, CheckError where a check fails, and BoundaryError where
// the last digit cannot be proven. `integer_sink` hears the sign and the integer part, just before the first
// digits.
Report run(const Job& job, const DigitSink& sink, const ProgressListener& progress = {},
           const PlanListener& planned = {}, const DigitSink& integer_sink = {},
           const HexSinks& hex_sinks = {});

// The report that `run` would begin with: the device, the multiplier, the planned memory and the saved
// share, and a rough estimate in seconds.total. Throws as `run` does before it starts.
Report dry_run(const Job& job);

// The products' work for so many digits of the job's constant, without the checks, over that for pi.
double relative_cost(const Job& job);

// The largest job of this kind that the device and the host hold. Ignores job.digits and job.device.
u64 max_digits(const Job& job, const DeviceInfo& device);

}  // namespace pidigits
