#include "platform/gpu_queue.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>

namespace pidigits::gpu {
namespace {

// The screen freezes during a launch, and a desktop's driver kills one after about two seconds. This leaves
// room for rough estimates, and still outweighs the cost of a launch.
constexpr double kMaxLaunchPicoseconds = 50e9;
// The card's memory is about so many times as fast as its bus.
constexpr double kBusSlowness = 100;

}  // namespace

MappedMemory Queue::map_host_memory(u64 bytes, MappedMemory::Use use) {
  MappedMemory memory = allocate_on_host(bytes, use);
  if (use != MappedMemory::Use::downloads) host_memory_.emplace_back(memory.for_device, bytes);
  return memory;
}

bool Queue::reaches_host(const Argument& argument) const {
  const auto is_on_host = [&](const void* address) {
    return std::ranges::any_of(host_memory_, [&](std::span<const std::byte> memory) {
      return std::bit_cast<u64>(address) - std::bit_cast<u64>(memory.data()) < memory.size();
    });
  };
  if (argument.kind == Argument::Kind::address_list)
    return std::ranges::any_of(std::span(static_cast<const void* const*>(argument.data), kListedAddresses),
                               is_on_host);
  return argument.kind == Argument::Kind::address && is_on_host(argument.data);
}

void Queue::launch(const Kernel& kernel, const Grid& grid, std::span<const Argument> arguments) {
  if (grid.blocks > INT32_MAX) throw std::logic_error("a launch has too many blocks");
  const bool crosses_bus = std::ranges::any_of(arguments, std::bind_front(&Queue::reaches_host, this));
  const double picoseconds = static_cast<double>(grid.blocks * grid.block_size) * grid.thread_picoseconds *
                             slowness_ * (crosses_bus ? kBusSlowness : 1);
  // Some drivers count a launch's threads in 31 bits.
  const u64 parts =
      std::max(static_cast<u64>(picoseconds / kMaxLaunchPicoseconds), grid.blocks * grid.block_size >> 30) +
      1;
  const u64 length = ceil_div(grid.blocks, parts);
  for (u64 first = 0; first < grid.blocks; first += length) {
    const Grid part{std::min(length, grid.blocks - first), grid.block_size, grid.thread_picoseconds};
    launch_blocks(kernel, static_cast<u32>(first), part, arguments);
  }
}

void Queue::overlap(std::size_t count, const std::function<void(std::size_t)>& launch) {
  for (std::size_t i = 0; i < count; ++i) launch(i);
}

}  // namespace pidigits::gpu
