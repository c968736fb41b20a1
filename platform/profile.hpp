// Each kernel's launches and time, on any device. While no profile is being taken, a launch only reads a
// flag.
#pragma once

#include <functional>
#include <string>
#include <type_traits>
#include <vector>

#include "platform/portable.hpp"

namespace pidigits {

struct Profile {
  struct Kernel {
    std::string name;
    u64 launches = 0;
    double seconds = 0;
  };

  std::vector<Kernel> kernels;  // the longest first
  double seconds = 0;           // from the start of the first kernel to the end of the last
  double idle_seconds = 0;      // of those, with no kernel running
};

// There is one profile for the whole process. Finishing it waits for the kernels that are still running.
void start_profile();
Profile finish_profile();

// The rest is for the code that launches kernels.
bool is_profiling();

struct LaunchTime {
  double start, end;  // on this clock
};
double profile_clock_seconds();

// A device runs behind the host, so `wait_for_time` is called only much later: in the order of the launches,
// and one at a time. `name` must last as long.
void record_launch(const char* name, std::function<LaunchTime()> wait_for_time);

// The CPU's launch: calls `work`, and gives its result.
template <class Work>
auto run_cpu_kernel(const char* name, const Work& work) {
  if (!is_profiling()) return work();
  const double start = profile_clock_seconds();
  const auto record = [&] {
    record_launch(name, [time = LaunchTime{start, profile_clock_seconds()}] { return time; });
  };
  if constexpr (std::is_void_v<decltype(work())>) {
    work();
    record();
  } else {
    auto result = work();
    record();
    return result;
  }
}

}  // namespace pidigits
