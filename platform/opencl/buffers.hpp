// Addresses for OpenCL's buffers. OpenCL 1.2 has no pointers on the host's side, and a buffer may hold only a
// part of the card. So an allocation is a range of made-up addresses, with as many buffers behind it as it
// takes, and each command looks up its buffers and offsets here.
#pragma once

#include <map>
#include <vector>

#include "platform/gpu_queue.hpp"
#include "platform/opencl/context.hpp"

namespace pidigits::opencl {

class Buffers {
 public:
  struct Place {
    cl_mem buffer = nullptr;
    u64 offset = 0;
  };

  Buffers(const Context& context, cl_command_queue queue);
  Buffers(const Buffers&) = delete;
  Buffers& operator=(const Buffers&) = delete;
  ~Buffers();

  void* allocate(u64 bytes, gpu::Queue::Lifetime lifetime);
  void release(void* address, gpu::Queue::Lifetime lifetime) noexcept;
  MappedMemory allocate_on_host(u64 bytes, MappedMemory::Use use);

  // For a command that is about to be queued. An address that was never given out has no buffer.
  //
  // The host may touch a buffer only while it is mapped, and a command only while it is not. So this unmaps
  // one that they share, and `map_shared` maps those again.
  Place use(const void* address);
  void map_shared();

 private:
  struct Allocation {
    u64 bytes;
    std::vector<Owned<cl_mem>> buffers;  // each but the last has max_buffer_ bytes
    bool on_host = false;
    void* for_host = nullptr;  // where the host shares it
    bool is_mapped = false;
  };

  u64 add(u64 bytes, bool on_host, const std::function<Owned<cl_mem>(u64 bytes)>& make_buffer);
  u64 allocate_on_device(u64 bytes);
  void remove(u64 address) noexcept;
  void drop_spares() noexcept;
  Owned<cl_mem> host_buffer(u64 bytes, MappedMemory::Use use) const;
  void map(Allocation& allocation) const;

  const Context& context_;
  cl_command_queue queue_;
  u64 max_buffer_;
  std::map<u64, Allocation> allocations_;  // by address
  u64 next_address_;
  std::vector<u64> unmapped_;       // the shared allocations that commands have taken from the host
  std::multimap<u64, u64> spares_;  // the pool: released allocations by their size
  u64 spare_bytes_ = 0;
};

// Of a device's memory, over all queues of this process and without their pools.
u64 bytes_in_use(int index);

}  // namespace pidigits::opencl
