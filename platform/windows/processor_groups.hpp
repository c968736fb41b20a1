// Windows divides a machine into groups of up to 64 processors. Before Windows 11, a thread runs only in its
// process's group unless it asks for another.
#pragma once

#include <vector>

namespace pidigits::win32 {

// The group for each thread, where the groups have these sizes and thread 0 runs in `first`. They take turns,
// so that a few threads get whole cores, and as many threads as processors fill each group exactly.
std::vector<int> groups_in_turn(const std::vector<int>& sizes, int first);

}  // namespace pidigits::win32
