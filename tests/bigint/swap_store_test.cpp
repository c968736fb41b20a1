// The files behind --swap: how they share the bytes, and that they notice damage.
#include "bigint/external/swap_store.hpp"

#include <unistd.h>

#include <cstring>

#include "platform/error.hpp"
#include "support/numbers.hpp"
#include "support/program.hpp"
#include "support/test.hpp"

namespace pidigits::test {

TEST_CASE("Swap files on unequal disks give back any bytes, and notice any damage") {
  constexpr u64 kBytes = 7'000'001;
  const Scratch folder;
  constexpr u64 kMiB = 1 << 20;
  const SwapFolder folders[] = {{folder.path(""), kMiB + 1},
                                {folder.path(""), 9 * kMiB},
                                {folder.path(""), 0},
                                {folder.path(""), 8 * kMiB}};
  CHECK(SwapStore::bytes_within(folders, 100 * kMiB) == 18 * kMiB);
  SwapUsage usage(std::size(folders));
  SwapStore store(folders, kBytes, 9, usage);
  CHECK(usage.reserved == 7 * kMiB);
  CHECK(folder.names().empty());
  Numbers numbers(44);
  std::vector<std::byte> expected(kBytes);
  const auto move = [&](ExternalStore::Transfer transfer, u64 offset, std::span<std::byte> bytes) {
    store.start(transfer, {{offset, bytes}}).get();
  };
  move(ExternalStore::Transfer::write, 0, expected);
  CHECK(usage.written[0] == kMiB);
  CHECK(usage.written[1] == 3 * kMiB);
  CHECK(usage.written[2] == 0);
  CHECK(usage.written[3] > 5 * kMiB / 2);
  for (int round = 0; round < 100; ++round) {
    const u64 size = numbers.size(kBytes / 2), offset = numbers.between(0, kBytes - size);
    const std::span part = std::span(expected).subspan(offset, size);
    std::vector<std::byte> found(size);
    move(ExternalStore::Transfer::read, offset, found);
    REQUIRE(std::memcmp(found.data(), part.data(), size) == 0);
    for (u64 i = 0; i < size; i += 1 + i / 100) part[i] = static_cast<std::byte>(numbers.between(0, 255));
    move(ExternalStore::Transfer::write, offset, part);
  }

  for (const auto& open : std::filesystem::directory_iterator("/proc/self/fd")) {
    std::error_code closed;
    if (!std::filesystem::read_symlink(open, closed).string().starts_with(folder.path(""))) continue;
    const File file(dup(std::stoi(open.path().filename())), "a swap file", "open");
    std::byte byte[1];
    file.read(byte, 5000);
    byte[0] ^= std::byte{1};
    file.write(byte, 5000);
    break;
  }
  CHECK_THROWS_AS(move(ExternalStore::Transfer::read, 0, expected), CheckError);
}

}  // namespace pidigits::test
