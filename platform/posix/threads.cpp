#include "platform/threads.hpp"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <thread>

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

// An arena has 64 MiB, and twice as much for a moment while it is aligned.
u64 thread_address_bytes(bool allocates) {
  std::size_t stack = 0;
  if (pthread_attr_t defaults; pthread_attr_init(&defaults) == 0) {
    pthread_attr_getstacksize(&defaults, &stack);
    pthread_attr_destroy(&defaults);
  }
  return stack + (allocates ? 128 << 20 : 0);
}

// The mask cannot be read on a machine with more cores than it has bits.
std::vector<int> allowed_cores() {
  cpu_set_t mask;
  const bool has_mask = sched_getaffinity(0, sizeof mask, &mask) == 0;
  const int count =
      has_mask ? CPU_SETSIZE : std::max(static_cast<int>(std::thread::hardware_concurrency()), 1);
  std::vector<int> cores;
  for (int core = 0; core < count; ++core) {
    if (!has_mask || CPU_ISSET(core, &mask)) cores.push_back(core);
  }
  return cores;
}

int thread_count(int requested) {
  if (requested > 0) return std::min(requested, kMaxThreads);
  static const int asked = threads_from_environment();
  static const int cores = static_cast<int>(allowed_cores().size());
  static const int quota = read_host_limits().cores;
  return std::min(asked != 0 ? asked : std::min<int>(cores, default_thread_limit), quota);
}

void limit_default_threads(int threads) { default_thread_limit = std::clamp(threads, 1, kMaxThreads); }

}  // namespace pidigits
