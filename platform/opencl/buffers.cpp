#include "platform/opencl/buffers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <utility>

#include "platform/error.hpp"
#include "platform/opencl/devices.hpp"

namespace pidigits::opencl {
namespace {

// Above the host's own addresses, and below those of an external tier.
constexpr u64 kFirstAddress = u64{1} << 57;
constexpr u64 kEndAddress = u64{1} << 59;
constexpr u64 kAddressUnit = 4096;

constexpr u64 kMaxSpareBytes = 256 << 20;

// From the extensions cl_nv_create_buffer and cl_intel_mem_force_host_memory. Without them, those drivers
// would move a buffer to the card as soon as a kernel uses it.
using CreateNvidiaBuffer = cl_mem(CL_API_CALL*)(cl_context, cl_mem_flags, cl_bitfield, std::size_t, void*,
                                                cl_int*);
constexpr cl_bitfield kNvidiaOnHost = 1;
constexpr cl_mem_flags kIntelOnHost = 1 << 20;

std::atomic<u64>& use_of_device(int index) {
  static std::mutex in_use;
  static auto& bytes = *new std::map<int, std::atomic<u64>>;  // static objects release buffers at exit
  const std::scoped_lock lock(in_use);
  return bytes[index];
}

// A pool's buffers have few different sizes, each at most an eighth more than was asked for.
u64 pooled_size(u64 bytes) { return round_up(bytes, std::max(std::bit_floor(bytes) / 8, kAddressUnit)); }

}  // namespace

u64 bytes_in_use(int index) { return use_of_device(index); }

Buffers::Buffers(const Context& context, cl_command_queue queue)
    : context_(context),
      queue_(queue),
      max_buffer_(describe_device(context.index()).max_buffer),
      next_address_(kFirstAddress) {}

Buffers::~Buffers() { finish(queue_); }

// Addresses are dealt out in turn. A process that uses them all up starts again, and skips those in use.
u64 Buffers::add(u64 bytes, bool on_host, const std::function<Owned<cl_mem>(u64 bytes)>& make_buffer) {
  Allocation allocation{bytes, {}, on_host};
  for (u64 offset = 0; offset < bytes; offset += max_buffer_)
    allocation.buffers.push_back(make_buffer(std::min(max_buffer_, bytes - offset)));
  const auto end_of = [](u64 address, u64 size) { return round_up(address + size + 1, kAddressUnit); };
  if (end_of(next_address_, bytes) > kEndAddress) next_address_ = kFirstAddress;
  for (auto other = allocations_.lower_bound(next_address_);
       other != allocations_.end() && other->first < end_of(next_address_, bytes); ++other)
    next_address_ = end_of(other->first, other->second.bytes);
  const u64 address = std::exchange(next_address_, end_of(next_address_, bytes));
  allocations_.emplace(address, std::move(allocation));
  return address;
}

// Drivers put off an allocation until its first use, so a write finds out at once whether there is room.
u64 Buffers::allocate_on_device(u64 bytes) {
  return add(bytes, false, [&](u64 size) {
    static constexpr char kByte = 0;
    auto buffer =
        create("allocating a buffer", cl().CreateBuffer, context_.handle(), CL_MEM_READ_WRITE, size, nullptr);
    check(cl().EnqueueWriteBuffer(queue_, buffer.get(), CL_FALSE, 0, 1, &kByte, 0, nullptr, nullptr),
          "allocating a buffer");
    return buffer;
  });
}

void* Buffers::allocate(u64 bytes, gpu::Queue::Lifetime lifetime) {
  if (lifetime == gpu::Queue::Lifetime::brief && bytes < kMaxSpareBytes) bytes = pooled_size(bytes);
  u64 address = 0;
  if (const auto spare = spares_.find(bytes); spare != spares_.end()) {
    address = spares_.extract(spare).mapped();
    spare_bytes_ -= bytes;
  } else {
    try {
      address = allocate_on_device(bytes);
    } catch (const ResourceError&) {
      drop_spares();
      check(finish(queue_), "running kernels");  // released buffers last until then
      address = allocate_on_device(bytes);
    }
  }
  use_of_device(context_.index()) += bytes;
  return std::bit_cast<void*>(address);
}

// The queue runs in order, so the next user of a spare buffer comes after the last.
void Buffers::release(void* memory, gpu::Queue::Lifetime lifetime) noexcept {
  const auto address = std::bit_cast<u64>(memory);
  const u64 bytes = allocations_.at(address).bytes;
  use_of_device(context_.index()) -= bytes;
  if (lifetime == gpu::Queue::Lifetime::lasting || bytes > kMaxSpareBytes) return remove(address);
  if (spare_bytes_ + bytes > kMaxSpareBytes) drop_spares();
  spares_.emplace(bytes, address);
  spare_bytes_ += bytes;
}

void Buffers::drop_spares() noexcept {
  for (const auto& [bytes, address] : std::exchange(spares_, {})) remove(address);
  spare_bytes_ = 0;
}

void Buffers::remove(u64 address) noexcept {
  const Allocation& allocation = allocations_.at(address);
  if (allocation.is_mapped) {
    Release::call(&Library::EnqueueUnmapMemObject, queue_, allocation.buffers.front().get(),
                  allocation.for_host, 0, nullptr, nullptr);
  }
  if (allocation.on_host) finish(queue_);
  std::erase(unmapped_, address);
  allocations_.erase(address);
}

Owned<cl_mem> Buffers::host_buffer(u64 bytes, MappedMemory::Use use) const {
  constexpr const char* kDoing = "allocating host memory";
  cl_device_id device = context_.device();
  if (use != MappedMemory::Use::downloads && has_extension(device, "cl_nv_create_buffer")) {
    const auto create_buffer =
        reinterpret_cast<CreateNvidiaBuffer>(cl().GetExtensionFunctionAddressForPlatform(
            device_property<cl_platform_id>(device, CL_DEVICE_PLATFORM), "clCreateBufferNV"));
    if (create_buffer != nullptr)
      return create(kDoing, create_buffer, context_.handle(), CL_MEM_READ_WRITE, kNvidiaOnHost, bytes,
                    nullptr);
  }
  const cl_mem_flags forced = has_extension(device, "cl_intel_mem_force_host_memory") ? kIntelOnHost : 0;
  return create(kDoing, cl().CreateBuffer, context_.handle(),
                CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR | forced, bytes, nullptr);
}

MappedMemory Buffers::allocate_on_host(u64 bytes, MappedMemory::Use use) {
  u64 address = 0;
  try {
    address = add(bytes, true, [&](u64 size) { return host_buffer(size, use); });
  } catch (const ResourceError&) {
    if (use == MappedMemory::Use::downloads) throw;
    throw PinningError(
        fmt::format("the OpenCL driver refuses {} MiB of the host for numbers that outgrow the card",
                    bytes >> 20),
        bytes);
  }
  std::shared_ptr<void> owner(std::bit_cast<void*>(address), [this, address](void*) { remove(address); });
  Allocation& allocation = allocations_.at(address);
  if (use != MappedMemory::Use::kernels) map(allocation);
  return {[&allocation] { return static_cast<std::byte*>(allocation.for_host); },
          std::bit_cast<std::byte*>(address), std::move(owner)};
}

void Buffers::map(Allocation& allocation) const {
  cl_int status = CL_SUCCESS;
  allocation.for_host =
      cl().EnqueueMapBuffer(queue_, allocation.buffers.front().get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                            allocation.bytes, 0, nullptr, nullptr, &status);
  check(status, "mapping host memory");
  allocation.is_mapped = true;
}

void Buffers::map_shared() {
  for (const u64 address : std::exchange(unmapped_, {})) map(allocations_.at(address));
}

Buffers::Place Buffers::use(const void* pointer) {
  const auto address = std::bit_cast<u64>(pointer);
  const auto above = allocations_.upper_bound(address);
  if (above == allocations_.begin()) return {};
  auto& [start, allocation] = *std::prev(above);
  const u64 offset = address - start;
  if (offset >= allocation.bytes) return {};
  cl_mem buffer = allocation.buffers[offset / max_buffer_].get();
  if (std::exchange(allocation.is_mapped, false)) {
    check(cl().EnqueueUnmapMemObject(queue_, buffer, allocation.for_host, 0, nullptr, nullptr),
          "unmapping host memory");
    unmapped_.push_back(start);
  }
  return {buffer, offset % max_buffer_};
}

}  // namespace pidigits::opencl
