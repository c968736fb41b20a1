// Where long numbers lie. Memory has two tiers: the device's own, and one to which numbers spill. That is
// either the host's, which a card's kernels can reach, or the far tier of ../far, which they cannot. Each
// tier is laid out by an Arena, and a Storage supplies the addresses.
#pragma once

#include <bit>
#include <map>
#include <memory>
#include <utility>

#include "bigint/memory/arena.hpp"
#include "bigint/memory/storage.hpp"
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
    Place place;
    u64 size;
    bool detached;
    void operator()(u64* address) const;
  };
  std::unique_ptr<u64, Release> owned_{nullptr, Release{nullptr, {}, 0, false}};
};

// Far addresses lie where no real ones can.
inline constexpr u64 kFarAddress = u64{1} << 60;
inline bool is_far(const void* address) { return std::bit_cast<u64>(address) >= kFarAddress; }
inline u64 far_offset(const void* address) { return std::bit_cast<u64>(address) - kFarAddress; }
inline u64* far_address(u64 limbs) { return std::bit_cast<u64*>(kFarAddress + limbs * sizeof(u64)); }

// Far numbers pass through so many stages of host memory. Beside its blocks, a stage needs some slack.
inline constexpr u64 kFarStages = 3;
inline constexpr u64 kStageSlackBytes = 8 << 10;

struct FarLimits {
  u64 stage_bytes = 0;            // 0 where the second tier is not far
  u64 rank = 0, ranks = 1;        // that share it
  u64 longest_near = UINT64_MAX;  // limbs
  double byte_seconds = 0;
};

// In bytes.
struct MemoryLimits {
  TierBytes most;
  // A long number spills where it would reach into the device's last `reserve` bytes, which are kept for the
  // work on it.
  u64 reserve = 0;
  // The peaks that a rehearsal found, so that each tier is allocated once. Numbers cannot spill without them.
  TierBytes planned;
  FarLimits far = {};
};

// What is free in both tiers.
struct Arenas {
  Arena device, spill;
};

class Memory {
 public:
  Memory(const MemoryLimits& limits, std::unique_ptr<Storage> storage);
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;

  // All give uninitialised limbs, or throw ResourceError. The first spills where the device lacks the room.
  // Only long single numbers go to a far tier, and they always do where ranks share it.
  Buffer allocate(u64 size, u64 count = 1);
  Buffer allocate_on_device(u64 size);
  Buffer allocate_spilled(u64 size);

  // Throws as `allocate_on_device` would.
  void require_room(u64 size) const;

  // For a buffer that lasts: it still counts against the limit, but leaves the arena's layout, which takes
  // longer to search with every buffer in it. Only for memory without a plan.
  void detach(Buffer& buffer);
  // Between operations without a plan: the bytes that further buffers may take of the device.
  void set_limit(u64 bytes) {
    limits_.most.device = bytes;
    arenas_.device.resize(bytes / sizeof(u64));
  }

  const Arenas& arenas() const { return arenas_; }
  const Arena& device_arena() const { return arenas_.device; }
  TierBytes peak() const { return {arenas_.device.peak() * sizeof(u64), arenas_.spill.peak() * sizeof(u64)}; }
  bool is_spilled(const Limbs& x) const;

  // The limbs of a batch that is worked on within the device's memory, with room for all its scratch.
  u64 batch_limit() const;
  bool is_long(u64 size) const { return size > std::min(2 * batch_limit(), limits_.far.longest_near); }

  bool has_far_tier() const { return limits_.far.stage_bytes != 0 && !near_only_; }
  // Whether ranks share the far tier, and the work on it.
  bool is_pooled() const { return has_far_tier() && limits_.far.ranks > 1; }
  // For a byte to move to or from a number that has spilled. An H100's bus is the measure for the host's
  // memory.
  double spill_byte_seconds() const {
    return limits_.far.stage_bytes != 0 ? limits_.far.byte_seconds : 0.021e-9;
  }

  // While it lives, new numbers stay on the device: for work that one rank does by itself.
  class NearOnly {
   public:
    explicit NearOnly(Memory& memory) : memory_(memory), before_(std::exchange(memory.near_only_, true)) {}
    NearOnly(const NearOnly&) = delete;
    NearOnly& operator=(const NearOnly&) = delete;
    ~NearOnly() { memory_.near_only_ = before_; }

   private:
    Memory& memory_;
    bool before_;
  };
  bool may_spill() const { return limits_.most.spill != 0 && !near_only_; }

 private:
  friend class Buffer;

  Buffer buffer_at(Place place, u64 size, u64 count);
  Arena& arena_of(Place place) { return place.spilled ? arenas_.spill : arenas_.device; }

  MemoryLimits limits_;
  std::unique_ptr<Storage> storage_;
  Arenas arenas_;
  bool near_only_ = false;
  std::map<const u64*, const u64*> spilled_;  // where each spilled buffer begins and ends
};

}  // namespace pidigits
