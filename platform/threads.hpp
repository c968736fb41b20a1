// How many CPU threads to use.
#pragma once

#include "platform/portable.hpp"

namespace pidigits {

inline constexpr int kMostThreads = 1024;
// Address space that the threads' stacks must leave to the rest of the program.
inline constexpr u64 kRoomBesideStacks = 16 << 20;

// `requested`, or where that is 0 every core that the process may use (OMP_NUM_THREADS, if it is set), up to
// kMostThreads.
int thread_count(int requested);

// The address space that each further thread takes: its stack, and if it `allocates`, the arena that malloc
// then reserves for it.
u64 thread_address_bytes(bool allocates);

// For an OpenMP region that follows: `wanted` threads, or as many of them as the system will start.
int team_size(int wanted = thread_count(0));

}  // namespace pidigits
