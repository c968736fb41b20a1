// Runs a job on a back end that computes nothing, to see whether it fits and what it takes.
#pragma once

#include <cmath>

#include "engine/plan.hpp"

namespace pidigits {

// The most digits of any job. The BBP check reaches little further, and error bounds grow coarse there.
u64 digit_limit(int base);

// The decimal digits that the job's numbers have. A formula needs more than it gives, where its terms cancel.
double working_digits(const Job& job);

// With at most `bytes` of the device. `searching` trades accuracy for a short dry run.
CalculatorSettings settings_for(const Job& job, const DeviceInfo& device, int threads, u64 bytes,
                                bool searching = false);

// The job must outlive it.
Work whole_work(const Job& job);

// None where the work does not fit. It is given up once its products pass `max_seconds`.
std::optional<Plan> plan_by_dry_run(const Work& work, const CalculatorSettings& settings,
                                    double max_seconds = HUGE_VAL,
                                    Calculator::Mode mode = Calculator::Mode::dry_run);

}  // namespace pidigits
