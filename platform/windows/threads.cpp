#include "platform/threads.hpp"

#include <pthread.h>

#include <numeric>

#include "platform/windows/processor_groups.hpp"
#include "platform/windows/win32.hpp"

namespace pidigits {
namespace {

constexpr int kMaxGroupSize = 64;

// The processors that `start /affinity` or a job object has left to the process. 0 where it has all.
u64 restricted_mask() {
  DWORD_PTR own = 0;
  DWORD_PTR all = 0;
  return GetProcessAffinityMask(GetCurrentProcess(), &own, &all) != 0 && own != all ? own : 0;
}

// Empty where threads are to stay where they start.
std::vector<int> groups_of_threads() {
  GROUP_AFFINITY own{};
  std::vector<int> sizes(GetActiveProcessorGroupCount());
  if (sizes.size() < 2 || restricted_mask() != 0 || GetThreadGroupAffinity(GetCurrentThread(), &own) == 0)
    return {};
  for (std::size_t group = 0; group < sizes.size(); ++group)
    sizes[group] = static_cast<int>(GetActiveProcessorCount(static_cast<WORD>(group)));
  return win32::groups_in_turn(sizes, own.Group);
}

}  // namespace

std::vector<int> win32::groups_in_turn(const std::vector<int>& sizes, int first) {
  std::vector<int> groups;
  for (int round = 0; round < kMaxGroupSize; ++round) {
    for (std::size_t turn = 0; turn < sizes.size(); ++turn) {
      if (const std::size_t group = (first + turn) % sizes.size(); round < sizes[group])
        groups.push_back(static_cast<int>(group));
    }
  }
  return groups;
}

std::vector<int> allowed_cores() {
  const u64 mask = restricted_mask();
  std::vector<int> cores(mask != 0 ? kMaxGroupSize : GetActiveProcessorCount(ALL_PROCESSOR_GROUPS));
  std::iota(cores.begin(), cores.end(), 0);
  std::erase_if(cores, [&](int core) { return mask != 0 && (mask >> core & 1) == 0; });
  return cores;
}

// Where the system refuses, the thread works where it is.
void place_thread(int number) {
  static const std::vector<int> groups = groups_of_threads();
  if (groups.empty()) return;
  GROUP_AFFINITY place{};
  place.Group = static_cast<WORD>(groups[number % groups.size()]);
  place.Mask = UINT64_MAX >> (kMaxGroupSize - GetActiveProcessorCount(place.Group));
  SetThreadGroupAffinity(GetCurrentThread(), &place, nullptr);
}

// MinGW's GCC may free a thread_local's memory before it calls the destructor (its bug 83562).
void keep_until_thread_ends(std::shared_ptr<void> object) {
  using Kept = std::vector<std::shared_ptr<void>>;
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    if (pthread_key_create(&made, [](void* kept) { delete static_cast<Kept*>(kept); }) != 0)
      throw std::bad_alloc();
    return made;
  }();
  if (pthread_getspecific(key) == nullptr && pthread_setspecific(key, new Kept) != 0) throw std::bad_alloc();
  static_cast<Kept*>(pthread_getspecific(key))->push_back(std::move(object));
}

// A stack as cmake/windows.cmake sets it. All threads share one heap.
u64 thread_address_bytes(bool /*allocates*/) { return 8 << 20; }

}  // namespace pidigits
