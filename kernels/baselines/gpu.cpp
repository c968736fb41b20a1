// The warm-up problems on a GPU: what to copy, what to launch, and how long each takes.
#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "kernels/baselines/kernels.hpp"
#include "kernels/runtime/launch.hpp"
#include "platform/error.hpp"
#include "platform/opencl/devices.hpp"

namespace pidigits::baselines {
namespace {

constexpr u64 kMaxBlocks = 1024;  // of a reduction

std::unique_ptr<gpu::Queue> open_queue_with_doubles(Device device) {
  if constexpr (kHasOpenCl) {
    if (device.kind == DeviceKind::opencl && !opencl::has_doubles(device.index)) {
      throw ResourceError(fmt::format("{} has no double precision, which every baseline but the array needs",
                                      device_id(device)));
    }
  }
  return gpu::open_queue(device);
}

Reduced reduce_by_hand(gpu::Queue& queue, Reduction reduction, u64 size, u64 seed) {
  // A fraction of a second even on integrated graphics, and so within a display's watchdog.
  constexpr u64 kItemsPerLaunch = u64{1} << 26;
  const u64 count = item_count(reduction, size);
  std::vector<double> parts(std::min(ceil_div(count, kBlock), kMaxBlocks));
  const auto on_device = gpu::allocate<double>(queue, parts.size());
  const u64 threads = parts.size() * kBlock;
  Reduced reduced;
  reduced.seconds.kernel = queue.timed([&] {
    for (u64 first = 0; first < count; first += kItemsPerLaunch) {
      gpu::launch(queue, {"reduce_items", "kernels/baselines/reduction.cl"}, gpu::threads(threads, 0),
                  static_cast<int>(reduction), first, std::min(first + kItemsPerLaunch, count), threads, size,
                  seed, on_device.get());
    }
  });
  reduced.seconds.download =
      queue.timed([&] { parts = gpu::download(queue, on_device.get(), parts.size()); });
  for (const double part : parts) reduced.value = combine(reduction, reduced.value, part);
  return reduced;
}

}  // namespace

Seconds add(Device device, std::span<float> array, float addend) {
  if (device.kind == DeviceKind::cpu) return cpu_add(array, addend);
  const auto queue = gpu::open_queue(device);
  const auto on_device = gpu::allocate<float>(*queue, array.size());
  const auto add_to_each = [&](float value) {
    gpu::launch(*queue, {"add_to_each", "kernels/baselines/array.cl"},
                gpu::threads(ceil_div(array.size(), 4), 11), on_device.get(), u64{array.size()}, value);
  };
  Seconds seconds;
  seconds.upload = queue->timed([&] { queue->upload(on_device.get(), array.data(), array.size_bytes()); });
  // Adding nothing keeps the card busy while the host queues the timed launch. An idle card would wait for it
  // with the clock running, for half as long as 2^24 elements take.
  add_to_each(0);
  seconds.kernel = queue->timed([&] { add_to_each(addend); });
  seconds.download =
      queue->timed([&] { queue->download(array.data(), on_device.get(), array.size_bytes()); });
  return seconds;
}

Reduced reduce(Device device, Reduction reduction, u64 size, u64 seed) {
  if (device.kind == DeviceKind::cpu) return cpu_reduce(reduction, size, seed);
  const auto queue = open_queue_with_doubles(device);
  if constexpr (kHasCuda) {
    if (device.kind == DeviceKind::cuda) return cuda_reduce(*queue, reduction, size, seed);
  }
  return reduce_by_hand(*queue, reduction, size, seed);
}

Seconds relax(Device device, Plate plate, const Settled& settled) {
  constexpr const char* kFile = "kernels/baselines/heat.cl";
  if (device.kind == DeviceKind::cpu) return cpu_relax(plate, settled);
  const auto queue = open_queue_with_doubles(device);
  const u64 cells = plate.cells.size(), bytes = plate.cells.size_bytes();
  const auto current = gpu::allocate<double>(*queue, cells);
  const auto other = gpu::allocate<double>(*queue, cells);
  const u64 blocks = std::min(ceil_div(cells, kBlock), kMaxBlocks);
  const auto changes = gpu::allocate<double>(*queue, blocks);

  const auto tiles_across = static_cast<u32>(ceil_div(plate.side, kTileColumns));
  const auto step = [&](const double* from, double* to) {
    gpu::launch(*queue, {"heat_step", kFile},
                {tiles_across * ceil_div(plate.side, kTileRows), kTileRows * kTileColumns, 8}, from, to,
                plate.side, tiles_across);
  };
  const auto largest_change = [&] {
    const u64 threads = blocks * kBlock;
    gpu::launch(*queue, {"largest_change", kFile},
                gpu::threads(threads, 8 * static_cast<double>(ceil_div(cells, threads))), other.get(),
                current.get(), cells, threads, changes.get());
    return std::ranges::max(gpu::download(*queue, changes.get(), blocks));
  };

  Seconds seconds;
  seconds.upload = queue->timed([&] {
    queue->upload(current.get(), plate.cells.data(), bytes);
    queue->upload(other.get(), plate.cells.data(), bytes);  // for its edges
  });
  seconds.kernel = queue->timed([&] {
    do {
      for (int done = 0; done < kStepsPerRound; done += 2) {
        step(current.get(), other.get());
        step(other.get(), current.get());
      }
    } while (!settled(largest_change()));
  });
  seconds.download = queue->timed([&] { queue->download(plate.cells.data(), current.get(), bytes); });
  return seconds;
}

}  // namespace pidigits::baselines
