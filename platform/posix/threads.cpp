#include "platform/threads.hpp"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <thread>

namespace pidigits {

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

// The scheduler spreads threads over all cores by itself.
void place_thread(int /*number*/) {}

void keep_until_thread_ends(std::shared_ptr<void> object) {
  thread_local std::vector<std::shared_ptr<void>> kept;
  kept.push_back(std::move(object));
}

}  // namespace pidigits
