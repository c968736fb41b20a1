// What only OpenCL has: compiling at run time, its cache, the first test of a device, and buffers of a
// limited size.
#include "platform/opencl/queue.hpp"

#include <fmt/format.h>

#include "kernels/runtime/launch.hpp"
#include "platform/error.hpp"
#include "support/program.hpp"
#include "support/test.hpp"

namespace pidigits::test {
namespace {

std::string with_own_cache(const std::string& arguments) {
  return fmt::format("XDG_CACHE_HOME=$PWD/cache pidigits {} -q --device {}", arguments, device_id(device()));
}

}  // namespace

TEST_CASE("A kernel that does not compile is refused with the compiler's log", "[.][opencl]") {
  const auto queue = opencl::make_queue(device().index, [](std::string_view /*file*/) -> std::string {
    return "kernel void broken(uint first_block) { no_such_name = 1; }";
  });
  CHECK_THROWS_WITH(gpu::launch(*queue, {"broken", ""}, gpu::threads(1, 0)),
                    ContainsSubstring("no_such_name"));
  CHECK_THROWS_AS(gpu::launch(*queue, {"broken", ""}, gpu::threads(1, 0)), ResourceError);
}

TEST_CASE("The cache is used as it is, rebuilt where damaged, and done without", "[.][opencl]") {
  const Scratch folder;
  const std::string command = with_own_cache("bbp --from 1000 --count 8");
  const std::string listing = "ls -i cache/pidigits/*";  // a stored entry is a new file
  REQUIRE(folder.shell(command).out == "349f1c09\n");
  const std::string first = folder.shell(listing).out;
  CHECK(std::ranges::count(first, '\n') == 4);  // the probe and its result, BBP's kernel and its test
  REQUIRE(folder.shell(command).out == "349f1c09\n");
  CHECK(folder.shell(listing).out == first);

  const std::string damage =
      GENERATE("printf x | dd bs=1 seek=18 conv=notrunc status=none of=$f", "truncate -s 9 $f");
  const std::string sums = "cat cache/pidigits/*/* | cksum";
  const std::string damaged =
      folder.shell("for f in cache/pidigits/*/*; do " + damage + "; done; " + sums).out;
  CHECK(folder.shell(command).out == "349f1c09\n");
  CHECK(folder.shell(sums).out != damaged);
  CHECK(folder.shell("rm -r cache/pidigits; touch cache/pidigits; " + command).out == "349f1c09\n");
}

// PoCL takes this variable, and so becomes a driver that compiles some loops wrongly.
TEST_CASE("A device that computes wrongly is refused before it gives a digit", "[.][opencl]") {
  const std::string name = open_device(device()).name;
  if (!name.starts_with("pthread-") && !name.starts_with("cpu-")) {
    WARN("Only PoCL can be made faulty.");
    return;
  }
  const Outcome outcome = shell("POCL_EXTRA_BUILD_FLAGS=-Dwhile=if " + with_own_cache("100"));
  CHECK(outcome.status == 3);
  CHECK(outcome.out.empty());
  CHECK_THAT(outcome.err, ContainsSubstring("its sums differed from the CPU's"));
}

TEST_CASE("An allocation may be larger than a buffer", "[.][opencl]") {
  const u64 max_buffer = open_device(device()).max_buffer;
  const auto queue = gpu::open_queue(device());
  const auto block = gpu::allocate<u8>(*queue, max_buffer + 100);
  const u64 places[] = {0, max_buffer - 1, max_buffer, max_buffer + 99};
  for (u8 i = 0; i < static_cast<u8>(std::size(places)); ++i) queue->upload(block.get() + places[i], &i, 1);
  for (u8 i = 0; i < static_cast<u8>(std::size(places)); ++i)
    CHECK(gpu::download(*queue, block.get() + places[i], 1).front() == i);
}

}  // namespace pidigits::test
