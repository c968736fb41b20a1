// Work on several CPU threads.
#pragma once

#include <functional>

#include "platform/portable.hpp"

namespace pidigits {

inline constexpr int kMostThreads = 1024;

// `requested`, or where that is 0 every core that the process may use (OMP_NUM_THREADS, if it is set), up to
// kMostThreads.
int thread_count(int requested);

// The address space that each further thread takes: its stack, and if it `allocates`, the arena that malloc
// then reserves for it.
u64 thread_address_bytes(bool allocates);

// For an OpenMP region that follows: `wanted` threads, or as many of them as the system will start.
int team_size(int wanted = thread_count(0));

// What parallel_for calls.
void run_tasks(int threads, u64 count, const std::function<void(u64, int)>& task);

// Calls task(index, worker) for every index below `count`, in rising order as threads come free. Tasks that
// run at the same time have different workers, below both `threads` and `count`, so each may have scratch of
// its own. The first exception ends the loop and reaches the caller. Nothing is allocated.
template <class Task>
void parallel_for(int threads, u64 count, const Task& task) {
  if (threads > 1 && count > 1) return run_tasks(threads, count, std::cref(task));
  for (u64 index = 0; index < count; ++index) task(index, 0);
}

}  // namespace pidigits
