#include "platform/threads.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>

#include "platform/host.hpp"

namespace pidigits {
namespace {

std::atomic<int> default_thread_limit = kMaxThreads;

// OpenMP's variable is a list, of which the first number counts. 0 where it is unset or not a count.
int threads_from_environment() {
  const char* text = std::getenv("OMP_NUM_THREADS");
  return text == nullptr ? 0
                         : static_cast<int>(std::clamp<i64>(std::strtoll(text, nullptr, 10), 0, kMaxThreads));
}

}  // namespace

int thread_count(int requested) {
  if (requested > 0) return std::min(requested, kMaxThreads);
  static const int asked = threads_from_environment();
  static const int cores = static_cast<int>(allowed_cores().size());
  static const int quota = read_host_limits().cores;
  return std::min(asked != 0 ? asked : std::min<int>(cores, default_thread_limit), quota);
}

void limit_default_threads(int threads) { default_thread_limit = std::clamp(threads, 1, kMaxThreads); }

}  // namespace pidigits
