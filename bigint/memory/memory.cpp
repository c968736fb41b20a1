#include "bigint/memory/memory.hpp"

#include <fmt/format.h>

#include <bit>
#include <utility>

#include "platform/error.hpp"

namespace pidigits {
namespace {

[[noreturn]] void refuse(u64 limbs) {
  throw ResourceError(fmt::format("not enough memory for another {} bytes", limbs * sizeof(u64)));
}

// A tier that the plan leaves empty still has an address, so that estimates come out as in the dry run.
u64 allocated_bytes(const Tier& tier) { return std::max<u64>(tier.planned.value_or(tier.bytes), 4096); }

}  // namespace

void Buffer::Release::operator()(u64* address) const {
  if (tier == Memory::kDevice) memory->storage_->unmap(address);
  detached ? memory->arenas_[tier].grow(size) : memory->arenas_[tier].give_back(offset);
}

Memory::Memory(std::vector<Tier> tiers, const Pooling& pooling, std::unique_ptr<Storage> storage,
               const std::function<MappedMemory(u64 bytes)>& map_host)
    : tiers_(std::move(tiers)), pooling_(pooling), storage_(std::move(storage)) {
  for (const Tier& tier : tiers_) {
    u64* start = nullptr;
    if (tier.is_external()) {
      start = std::bit_cast<u64*>(kExternalAddress);
    } else if (!arenas_.empty()) {
      start = reinterpret_cast<u64*>(blocks_.emplace_back(map_host(allocated_bytes(tier))).for_device);
    }
    starts_.push_back(start);
    arenas_.emplace_back(tier.bytes / sizeof(u64), tier.max_buffer / sizeof(u64));
  }
}

// A level of binary splitting takes 20 times its Q, and the sums that wait above it half as much again.
// Its largest buffer takes 15 times.
u64 Memory::batch_limit() const {
  const Tier& device = tiers_[kDevice];
  return std::bit_floor(std::min(device.bytes / 60, device.max_buffer / 15) / sizeof(u64) + 1);
}

Buffer Memory::allocate(u64 size, u64 count) {
  const u64 total = size * count;
  const bool may_stream = count == 1 && is_long(size);
  if (may_stream && ranks() > 1 && pooling_.max_local_limbs != UINT64_MAX) return allocate_in_pool(size);
  std::size_t last = open_tiers() - 1;
  if (tiers_[last].is_external() && !may_stream) --last;
  for (std::size_t tier = kDevice; tier <= last; ++tier) {
    if (const auto offset = arenas_[tier].take(total, reserve_in(tier, last, total)))
      return buffer_at(tier, *offset, size, count);
  }
  refuse(total);
}

Buffer Memory::allocate_in(std::size_t tier, u64 size) {
  if (const auto offset = arenas_[tier].take(size)) return buffer_at(tier, *offset, size, 1);
  refuse(size);
}

bool Memory::move_down(Buffer& x) {
  constexpr u64 kAmpleRoom = 8;  // over the number's size
  constexpr u64 kMaxParts = 16;  // in which it is copied over itself
  if (!is_long(x.size) || x.count != 1 || is_external(x.data)) return false;
  const Buffer::Release place = x.owned_.get_deleter();
  if (place.tier == kDevice && device_arena().room() / kAmpleRoom > x.size) return false;
  const u64 size = x.size;
  for (std::size_t tier = kDevice; tier <= place.tier; ++tier) {
    Arena trial = arenas_[tier];
    if (tier == place.tier) trial.give_back(place.offset);
    const std::optional<u64> offset = trial.take(size, reserve_in(tier, place.tier, size));
    if (!offset || (tier == place.tier && *offset + size / kMaxParts >= place.offset)) continue;
    x = {};
    x = allocate_in(tier, size);
    return true;
  }
  return false;
}

u64 Memory::reserve_in(std::size_t tier, std::size_t last, u64 size) const {
  return tier != last && is_long(size) ? tiers_[tier].reserve / sizeof(u64) : 0;
}

void Memory::require_room(u64 size) const {
  if (size > device_arena().room()) refuse(size);
}

void Memory::detach(Buffer& buffer) {
  auto& [memory, tier, offset, size, detached] = buffer.owned_.get_deleter();
  if (tiers_[tier].planned) throw std::logic_error("a planned buffer cannot leave its place");
  if (!buffer.owned_ || std::exchange(detached, true)) return;
  arenas_[tier].give_back(offset);
  arenas_[tier].shrink(size);
}

std::size_t Memory::tier_of(const Limbs& x) const {
  if (is_external(x.data)) return tiers_.size() - 1;
  const auto holds = [&](std::size_t tier) {
    return !tiers_[tier].is_external() &&
           std::bit_cast<u64>(x.data) - std::bit_cast<u64>(starts_[tier]) < allocated_bytes(tiers_[tier]);
  };
  std::size_t tier = tiers_.size() - 1;
  while (tier != kDevice && !holds(tier)) --tier;
  return tier;
}

Buffer Memory::buffer_at(std::size_t tier, u64 offset, u64 size, u64 count) {
  Buffer buffer;
  try {
    if (peak_bytes(tier) > tiers_[tier].planned.value_or(UINT64_MAX))
      throw std::logic_error("a job outgrew its plan");
    buffer.owned_ = {
        tier == kDevice ? storage_->map(offset, std::max<u64>(size * count, 1)) : starts_[tier] + offset,
        Buffer::Release{this, tier, offset, size * count, false}};
  } catch (...) {
    arenas_[tier].give_back(offset);
    throw;
  }
  buffer.keep({buffer.owned_.get(), size, count, count > 1 ? static_cast<i64>(size) : 0});
  return buffer;
}

}  // namespace pidigits
