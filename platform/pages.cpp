#include "platform/pages.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "platform/error.hpp"
#include "platform/parallel.hpp"

namespace pidigits {

Pages::Pages(u64 bytes) {
  std::optional<Pages> pages = try_map(bytes);
  if (!pages) throw ResourceError(fmt::format("the host has no room for another {} bytes", bytes));
  *this = std::move(*pages);
}

void Pages::touch(int threads) const {
  constexpr u64 kPageBytes = 4 << 10;
  constexpr u64 kHugePageBytes = 2 << 20;
  auto* memory = static_cast<volatile char*>(data());
  const u64 bytes = memory_.get_deleter().bytes;
  const u64 skew = reinterpret_cast<u64>(memory) % kHugePageBytes;
  parallel_for(threads, ceil_div(skew + bytes, kHugePageBytes), [&](u64 huge_page, int /*worker*/) {
    const u64 start = std::max(huge_page * kHugePageBytes, skew) - skew;
    const u64 end = std::min((huge_page + 1) * kHugePageBytes - skew, bytes);
    for (u64 place = start; place < end; place += kPageBytes) memory[place] = 0;
  });
}

}  // namespace pidigits
