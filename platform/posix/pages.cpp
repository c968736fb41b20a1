#include "platform/pages.hpp"

#include <sys/mman.h>

namespace pidigits {

std::optional<Pages> Pages::try_map(u64 bytes) {
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return std::nullopt;
  // Huge pages save most of the faults and of the misses in the address cache. This is only advice.
  static_cast<void>(madvise(memory, bytes, MADV_HUGEPAGE));
  return Pages(memory, bytes);
}

void Pages::Unmap::operator()(void* memory) const { munmap(memory, bytes); }

}  // namespace pidigits
