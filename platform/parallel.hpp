// Loops on several CPU threads.
#pragma once

#include <algorithm>
#include <functional>

#include "platform/portable.hpp"

namespace pidigits {

// What parallel_for calls.
void run_tasks(int threads, u64 count, const std::function<void(u64, int)>& task);

// Calls task(index, worker) for every index below `count`, in any order. Neighbouring indices mostly go to
// one thread, and to the same one in every loop. Tasks that run at the same time have different workers,
// below both `threads` and `count`, so each may have scratch of its own. The first exception ends the loop
// and reaches the caller. Threads that the system will not start are done without.
template <class Task>
void parallel_for(int threads, u64 count, const Task& task) {
  if (threads > 1 && count > 1) return run_tasks(threads, count, std::cref(task));
  for (u64 index = 0; index < count; ++index) task(index, 0);
}

// The same for work that is too fine for a task each: calls task(first, last) for ranges that cover
// [0, count). All but the last are `length` long.
template <class Task>
void parallel_ranges(int threads, u64 count, u64 length, const Task& task) {
  parallel_for(threads, ceil_div(count, length), [&](u64 index, int /*worker*/) {
    task(index * length, std::min(count, (index + 1) * length));
  });
}

}  // namespace pidigits
