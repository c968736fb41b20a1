#include "platform/pages.hpp"

#include "platform/windows/win32.hpp"

namespace pidigits {

// Large pages would need a privilege that users do not have.
std::optional<Pages> Pages::try_map(u64 bytes) {
  void* memory = VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
  if (memory == nullptr) return std::nullopt;
  return Pages(memory, bytes);
}

void Pages::Unmap::operator()(void* memory) const { VirtualFree(memory, 0, MEM_RELEASE); }

}  // namespace pidigits
