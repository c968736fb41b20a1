// All that the engine asks of a GPU: memory, copies, and kernels by name. CUDA and OpenCL each fill this
// interface, and everything above it is written once.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "platform/portable.hpp"

namespace pidigits {

// Host memory that a device can reach too, perhaps at another address.
struct MappedMemory {
  enum class Use {
    kernels,           // the host leaves it alone
    kernels_and_host,  // the host may touch it from a `synchronize` until the next command that names it
    downloads,         // kernels leave it alone
  };

  // Ask again after each `synchronize`: OpenCL may map the memory elsewhere.
  std::function<std::byte*()> for_host;
  std::byte* for_device;
  std::shared_ptr<void> owner;
};

namespace gpu {

struct Kernel {
  // A size that the compiler is to know. CUDA has each value built in, and OpenCL compiles it when asked.
  struct Definition {
    const char* name = nullptr;
    int value = 0;
    bool is_hint = false;  // OpenCL makes it 0, since compiling each value would take longer than it saves
  };

  const char* name;  // also its row in a profile
  const char* file;
  std::array<Definition, 2> definitions{};
  int max_registers = 0;  // of a thread on an NVIDIA card; 0 leaves that to the compiler
};

// Threads come in blocks, which OpenCL calls work-groups.
struct Grid {
  u64 blocks;
  u32 block_size;
  // Roughly what each thread adds to the launch's time on an H100. It only decides where a launch is cut.
  double thread_picoseconds;
};

// Added to the index of a launch's first block, under CUDA: see Queue::overlap.
inline constexpr u32 kNeedNotWait = u32{1} << 31;

inline constexpr int kListedAddresses = 12;

struct Argument {
  enum class Kind {
    value,          // `data` points to it
    table,          // likewise, but too large for OpenCL's 1 KiB of arguments
    address,        // `data` is the address, on the device
    address_list,   // `data` points to kListedAddresses of them
    shared_memory,  // so many bytes for each block
  };

  Kind kind;
  const void* data;
  std::size_t bytes;
};

// Work on one GPU, which runs in order. One thread at a time uses a queue, and it outlives its memory.
//
// An address on the device is never followed by the host, but may be added to. Under OpenCL it stands for a
// buffer and an offset, and what a command touches must lie within one buffer: see DeviceInfo::max_buffer.
class Queue {
 public:
  // The driver's allocations are slow, so brief ones come from a pool.
  enum class Lifetime { lasting, brief };

  virtual ~Queue() = default;

  // Whether kernels may count on an NVIDIA card: warps of 32, tensor cores, blocks of 512 threads, and 48 KiB
  // of shared memory. Any other GPU has blocks of 256, and 32 KiB.
  virtual bool has_warps() const = 0;

  // Both throw ResourceError. Memory may be released while queued work still uses it.
  virtual void* allocate(u64 bytes, Lifetime lifetime) = 0;
  virtual void release(void* address, Lifetime lifetime) noexcept = 0;
  MappedMemory map_host_memory(u64 bytes, MappedMemory::Use use);

  // These only queue the work. A kernel's first parameter is not among the arguments: it is the index of the
  // launch's first block, since a long launch is cut into several.
  void launch(const Kernel& kernel, const Grid& grid, std::span<const Argument> arguments);
  virtual void copy(void* to, const void* from, u64 bytes) = 0;
  virtual void start_download(void* to, const void* from, u64 bytes) = 0;

  // Calls launch(0), launch(1), ..., which queue only kernels, of which none writes what another touches. So
  // each may take up the multiprocessors that the one before leaves idle towards its end.
  virtual void overlap(std::size_t count, const std::function<void(std::size_t)>& launch);

  // These wait for all that is queued.
  virtual void synchronize() = 0;
  virtual void upload(void* to, const void* from, u64 bytes) = 0;
  void download(void* to, const void* from, u64 bytes) {
    start_download(to, from, bytes);
    synchronize();
  }
  // The seconds of the work that `enqueue` queues, by the device's clock. A launch returns before its kernel
  // starts, so the host's clock would time only the launch.
  virtual double timed(const std::function<void()>& enqueue) = 0;

 protected:
  // Its time over an H100's.
  explicit Queue(double slowness) : slowness_(slowness) {}

 private:
  virtual MappedMemory allocate_on_host(u64 bytes, MappedMemory::Use use) = 0;
  virtual void launch_blocks(const Kernel& kernel, u32 first_block, const Grid& grid,
                             std::span<const Argument> arguments) = 0;

  bool reaches_host(const Argument& argument) const;

  double slowness_;
  std::vector<std::span<const std::byte>> host_memory_;  // as kernels address it
};

struct ReleaseLasting {
  Queue* queue;
  void operator()(void* address) const { queue->release(address, Queue::Lifetime::lasting); }
};

template <class T>
using Array = std::unique_ptr<T[], ReleaseLasting>;

template <class T>
Array<T> allocate(Queue& queue, u64 count) {
  return {static_cast<T*>(queue.allocate(count * sizeof(T), Queue::Lifetime::lasting)), {&queue}};
}

template <class T>
std::vector<T> download(Queue& queue, const T* from, u64 count) {
  std::vector<T> values(count);
  queue.download(values.data(), from, count * sizeof(T));
  return values;
}

}  // namespace gpu
}  // namespace pidigits
