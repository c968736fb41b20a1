// A GPU's queue, and the choice among GPUs.
#include <numeric>

#include "kernels/runtime/launch.hpp"
#include "support/program.hpp"
#include "support/test.hpp"

namespace pidigits::test {
namespace {

// Notes how many blocks each launch has.
class RecordingQueue final : public gpu::Queue {
 public:
  explicit RecordingQueue(double slowness) : Queue(slowness) {}

  bool has_warps() const override { return false; }
  void* allocate(u64 /*bytes*/, Lifetime /*lifetime*/) override { return nullptr; }
  void release(void* /*address*/, Lifetime /*lifetime*/) noexcept override {}
  void copy(void* /*to*/, const void* /*from*/, u64 /*bytes*/) override {}
  void start_download(void* /*to*/, const void* /*from*/, u64 /*bytes*/) override {}
  void synchronize() override {}
  void upload(void* /*to*/, const void* /*from*/, u64 /*bytes*/) override {}
  double timed(const std::function<void()>& /*enqueue*/) override { return 0; }

  std::vector<u64> launches;

 private:
  MappedMemory allocate_on_host(u64 /*bytes*/, MappedMemory::Use /*use*/) override {
    return {nullptr, host_.data(), nullptr};
  }
  void launch_blocks(const gpu::Kernel& /*kernel*/, u32 first_block, const gpu::Grid& grid,
                     std::span<const gpu::Argument> /*arguments*/) override {
    REQUIRE(first_block == std::accumulate(launches.begin(), launches.end(), u64{0}));
    launches.push_back(grid.blocks);
  }

  std::array<std::byte, 64> host_{};
};

}  // namespace

TEST_CASE("A launch is cut where the card or its bus would take long") {
  const gpu::Grid grid{100'001, 256, 1000};  // 26 ms of an H100
  const auto [slowness, on_host, max_blocks] =
      GENERATE(table<double, bool, u64>({{1, false, 100'001}, {50, false, 4000}, {1, true, 2000}}));
  RecordingQueue queue(slowness);
  const std::byte* host = queue.map_host_memory(64, MappedMemory::Use::kernels).for_device;
  gpu::launch(queue, {"any", ""}, grid, host + (on_host ? 63 : 64));
  CHECK(std::accumulate(queue.launches.begin(), queue.launches.end(), u64{0}) == grid.blocks);
  CHECK(std::ranges::max(queue.launches) <= max_blocks);
  CHECK(std::ranges::max(queue.launches) > max_blocks / 2);
}

TEST_CASE("A launch in parts reaches every thread once, in the card's memory and in the host's", "[.][gpu]") {
  constexpr u64 kCount = 40'001;
  const auto queue = gpu::open_queue(device());
  const auto add_one = [&](float* array) {
    gpu::launch(*queue, {"add_to_each", "kernels/baselines/array.cl"}, gpu::threads(ceil_div(kCount, 4), 1e9),
                array, kCount, 1.0F);
  };
  const MappedMemory shared =
      queue->map_host_memory(kCount * sizeof(float), MappedMemory::Use::kernels_and_host);
  const auto on_host = [&] { return std::span(reinterpret_cast<float*>(shared.for_host()), kCount); };
  std::ranges::fill(on_host(), 5);
  add_one(reinterpret_cast<float*>(shared.for_device));
  const auto on_card = gpu::allocate<float>(*queue, kCount);
  queue->copy(on_card.get(), shared.for_device, on_host().size_bytes());
  add_one(on_card.get());
  CHECK(std::ranges::count(gpu::download(*queue, on_card.get(), kCount), 7) == kCount);
  CHECK(std::ranges::count(on_host(), 6) == kCount);
}

TEST_CASE("A launch waits for all of those that overlapped before it", "[.][gpu]") {
  constexpr u64 kShort = 1024, kRounds = 50;
  const u64 count = is_card() ? 1 << 24 : 1 << 16;
  const auto queue = gpu::open_queue(device());
  const auto add_one = [&](float* array, u64 size) {
    gpu::launch(*queue, {"add_to_each", "kernels/baselines/array.cl"}, gpu::threads(size / 4, 1), array, size,
                1.0F);
  };
  const auto array = gpu::allocate<float>(*queue, count);
  queue->upload(array.get(), std::vector<float>(count).data(), count * sizeof(float));
  for (u64 round = 0; round < kRounds; ++round) {
    // A long launch, a short one that ends before it, and then the long one's last part again.
    queue->overlap(2, [&](std::size_t i) {
      i == 0 ? add_one(array.get() + kShort, count - kShort) : add_one(array.get(), kShort);
    });
    add_one(array.get() + count - kShort, kShort);
  }
  const std::vector<float> sums = gpu::download(*queue, array.get(), count);
  CHECK(std::count(sums.begin(), sums.end() - kShort, kRounds) == static_cast<i64>(count - kShort));
  CHECK(std::count(sums.end() - kShort, sums.end(), 2 * kRounds) == static_cast<i64>(kShort));
}

TEST_CASE("The best OpenCL card is the one with the most memory of its own, and never a processor") {
  const auto described = [](int index, u64 memory, bool integrated, bool is_processor) {
    return DeviceInfo{{DeviceKind::opencl, index}, "", memory, memory, 1, integrated, 0, is_processor};
  };
  std::vector<int> order;
  for (const DeviceInfo& card : best_cards_first(
           {described(0, 64, false, true), described(1, 32, true, false), described(2, 8, false, false),
            described(3, 16, false, false), described(4, 16, false, false)}))
    order.push_back(card.device.index);
  CHECK(order == std::vector{3, 4, 2, 1});
}

TEST_CASE("auto and gpu never take a processor behind OpenCL", "[.][opencl]") {
  for (const std::string name : {"auto", "gpu"}) {
    const Outcome outcome = shell("pidigits 2e8 --dry-run --threads 1 --device " + name);
    CAPTURE(outcome.out, outcome.err);
    CHECK(outcome.status == (name == "gpu" && !is_card() ? 3 : 0));
    CHECK(has(outcome.out + outcome.err, "(cpu") == (name == "auto" && !is_card()));
  }
}

}  // namespace pidigits::test
