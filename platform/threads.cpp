#include "platform/threads.hpp"

#include <omp.h>
#include <pthread.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <mutex>
#include <vector>

#include "platform/host.hpp"
#include "platform/pages.hpp"

namespace pidigits {
namespace {

// OMP_STACKSIZE is a number with the unit B, K, M or G; K by default. 0 leaves the size to the system.
u64 openmp_stack_bytes() {
  const char* text = std::getenv("OMP_STACKSIZE");
  if (text == nullptr) return 0;
  char* unit = nullptr;
  const u64 number = std::strtoull(text, &unit, 10);
  while (*unit == ' ') ++unit;
  const std::size_t power = std::string_view("BKMG").find(static_cast<char>(std::toupper(*unit)));
  return number << 10 * (power == std::string_view::npos ? 1 : power);
}

// OpenMP ends the process where it cannot start a thread, for lack of address space or under a limit on
// processes. So up to `wanted` threads are first started on trial, and counted.
int startable_threads(int wanted) {
  const std::optional<Pages> room = Pages::try_map(kRoomBesideStacks);
  pthread_attr_t attributes;
  if (!room || pthread_attr_init(&attributes) != 0) return 0;
  if (const u64 bytes = openmp_stack_bytes(); bytes != 0) pthread_attr_setstacksize(&attributes, bytes);
  const auto wait_at_gate = [](void* gate) -> void* {
    const std::scoped_lock passing(*static_cast<std::mutex*>(gate));
    return nullptr;
  };
  std::vector<pthread_t> trials(wanted);
  std::mutex gate;
  int started = 0;
  gate.lock();
  while (started < wanted && pthread_create(&trials[started], &attributes, wait_at_gate, &gate) == 0)
    ++started;
  gate.unlock();
  for (int i = 0; i < started; ++i) pthread_join(trials[i], nullptr);
  pthread_attr_destroy(&attributes);
  return started;
}

}  // namespace

// OpenMP keeps the threads of each calling thread's last team, so only a larger team needs a trial.
int team_size(int wanted) {
  thread_local int last_wanted = 1;
  thread_local int size = 1;
  if (wanted != last_wanted) size = wanted <= size ? wanted : size + startable_threads(wanted - size);
  last_wanted = wanted;
  return size;
}

// An arena has 64 MiB, and twice as much for a moment while it is aligned.
u64 thread_address_bytes(bool allocates) {
  std::size_t stack = 0;
  if (pthread_attr_t defaults; pthread_attr_init(&defaults) == 0) {
    pthread_attr_getstacksize(&defaults, &stack);
    pthread_attr_destroy(&defaults);
  }
  return stack + (allocates ? 128 << 20 : 0);
}

int thread_count(int requested) {
  static const int all = std::min(omp_get_max_threads(), read_host_limits().cores);
  return std::min(requested > 0 ? requested : all, kMostThreads);
}

}  // namespace pidigits
