// How many CPU threads to use.
#pragma once

#include <memory>
#include <vector>

#include "platform/portable.hpp"

namespace pidigits {

inline constexpr int kMaxThreads = 1024;

// The numbers of the cores that the process may run on, in ascending order.
std::vector<int> allowed_cores();

// `requested`, or where that is 0 the default: OMP_NUM_THREADS if it is set, and else every core that the
// process may run on. A container's quota bounds the default, and kMaxThreads bounds both.
int thread_count(int requested);

// Lowers the default, for a process that shares its cores with others. OMP_NUM_THREADS still overrides it.
void limit_default_threads(int threads);

// A new thread of a team calls this with its number there, so that the team reaches every core.
void place_thread(int number);

// In place of a thread_local with a destructor, which is not safe with every compiler.
void keep_until_thread_ends(std::shared_ptr<void> object);

// The address space that each further thread takes: its stack, and if it `allocates`, the arena that malloc
// then reserves for it.
u64 thread_address_bytes(bool allocates);

}  // namespace pidigits
