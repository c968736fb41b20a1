// Where long numbers lie. Each tier is laid out by an Arena, and they are filled in order.
#pragma once

#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "bigint/memory/arena.hpp"
#include "bigint/memory/storage.hpp"
#include "bigint/memory/tier.hpp"
#include "kernels/limbs/limbs.hpp"

namespace pidigits {

class Memory;

// Limbs that own their memory. A buffer must not outlive the Memory that it came from.
class Buffer : public Limbs {
 public:
  Buffer() = default;

  // Narrows the view to a part of itself. The memory stays.
  void keep(const Limbs& part) { static_cast<Limbs&>(*this) = part; }

 private:
  friend class Memory;
  struct Release {
    Memory* memory;
    std::size_t tier;
    u64 offset, size;
    bool detached;
    void operator()(u64* address) const;
  };
  std::unique_ptr<u64, Release> owned_{nullptr, Release{}};
};

// What is free in each tier.
using Arenas = std::vector<Arena>;

class Memory {
 public:
  static constexpr std::size_t kDevice = 0;  // the first tier

  // `storage` backs the device's tier, and `map_host` gives the block of any other that kernels can address.
  Memory(std::vector<Tier> tiers, const Pooling& pooling, std::unique_ptr<Storage> storage,
         const std::function<MappedMemory(u64 bytes)>& map_host);
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;

  // All give uninitialised limbs, or throw ResourceError. The first takes the first tier with room. Only long
  // single numbers go to an external tier, and they do so first where ranks share them.
  Buffer allocate(u64 size, u64 count = 1);
  Buffer allocate_in(std::size_t tier, u64 size);
  Buffer allocate_on_device(u64 size) { return allocate_in(kDevice, size); }
  Buffer allocate_in_pool(u64 size) { return allocate_in(tiers_.size() - 1, size); }

  // Where room is short, gives a long single number the first place that is free, which may overlap its own
  // from below. Returns whether it did. The limbs stay behind, so the storage must be one block.
  bool move_down(Buffer& x);

  // Throws as `allocate_on_device` would.
  void require_room(u64 size) const;

  // For a buffer that lasts: it still counts against the limit, but leaves the arena's layout, which takes
  // longer to search with every buffer in it. Only for memory without a plan.
  void detach(Buffer& buffer);
  // Between operations without a plan: the bytes that further buffers may take of the device.
  void set_limit(u64 bytes) {
    tiers_[kDevice].bytes = bytes;
    arenas_[kDevice].resize(bytes / sizeof(u64));
  }

  // The tiers that new buffers may go to are the first so many.
  std::size_t open_tiers() const { return device_only_ ? 1 : tiers_.size(); }
  const Tier& tier(std::size_t index) const { return tiers_[index]; }
  std::size_t tier_of(const Limbs& x) const;
  // A buffer's tier, and its offset there.
  static std::pair<std::size_t, u64> place_of(const Buffer& x) {
    return {x.owned_.get_deleter().tier, x.owned_.get_deleter().offset};
  }
  // Stands for a number in that tier, in an estimate.
  Limbs imagine_in(std::size_t tier, u64 size) const { return {starts_[tier], size}; }

  const Arenas& arenas() const { return arenas_; }
  const Arena& device_arena() const { return arenas_[kDevice]; }
  u64 peak_bytes(std::size_t tier) const { return arenas_[tier].peak() * sizeof(u64); }

  // The limbs of a batch that is worked on within the device's memory, with room for all its scratch.
  u64 batch_limit() const;
  bool is_long(u64 size) const { return size > std::min(2 * batch_limit(), pooling_.max_local_limbs); }

  // That share the long numbers, and the work on them.
  u64 ranks() const { return device_only_ ? 1 : pooling_.ranks; }
  // The ranks that can reach this number.
  u64 ranks_at(const Limbs& x) const { return is_external(x.data) ? ranks() : 1; }

  // While it lives, new numbers stay on the device: for work that one rank does by itself.
  class DeviceOnly {
   public:
    explicit DeviceOnly(Memory& memory)
        : memory_(memory), before_(std::exchange(memory.device_only_, true)) {}
    DeviceOnly(const DeviceOnly&) = delete;
    DeviceOnly& operator=(const DeviceOnly&) = delete;
    ~DeviceOnly() { memory_.device_only_ = before_; }

   private:
    Memory& memory_;
    bool before_;
  };

 private:
  friend class Buffer;

  // The limbs that a new buffer must leave free in a tier, where `last` is the last that could take it.
  u64 reserve_in(std::size_t tier, std::size_t last, u64 size) const;
  Buffer buffer_at(std::size_t tier, u64 offset, u64 size, u64 count);

  std::vector<Tier> tiers_;
  Pooling pooling_;
  std::unique_ptr<Storage> storage_;
  Arenas arenas_;
  std::vector<u64*> starts_;  // the address of each tier after the device's
  std::vector<MappedMemory> blocks_;
  bool device_only_ = false;
};

}  // namespace pidigits
