#include "bigint/backend/backend.hpp"

#include <fmt/format.h>

#include "bigint/backend/cpu_backend.hpp"
#include "bigint/backend/cuda_backend.hpp"
#include "bigint/multiply/scratch.hpp"
#include "platform/error.hpp"
#include "platform/host.hpp"

namespace pidigits {
namespace {

// A warp keeps its leaves' Q and T in shared memory, and a multiprocessor needs four warps to keep busy.
constexpr u64 kSharedBytesForFullLeaves = 4 * 32 * 2 * kSeriesLeafLimbs * sizeof(u64);

u64 arena_limbs(const BackendSettings& settings) {
  return (settings.memory_limit - std::min(settings.memory_limit, fixed_bytes(settings))) / sizeof(u64);
}

[[noreturn]] void refuse(u64 limbs) {
  throw ResourceError(fmt::format("not enough memory for another {} bytes", limbs * sizeof(u64)));
}

}  // namespace

void Buffer::Release::operator()(u64* memory) const {
  backend->unmap(memory);
  backend->arena_of(place).give_back(place.offset);
}

BackendSettings BackendSettings::of(const DeviceInfo& device, Multiplier multiplier, int threads,
                                    u64 memory_limit) {
  BackendSettings settings{device.device.kind, multiplier, thread_count(threads), memory_limit};
  if (settings.kind == DeviceKind::cuda && device.shared_memory < kSharedBytesForFullLeaves)
    settings.leaf_limbs /= 2;
  return settings;
}

std::string_view BackendSettings::multiplier_name() const {
  if (kind == DeviceKind::cpu) return "gmp";
  return multiplier == Multiplier::cufft ? "cufft" : "ntt";
}

Backend::Backend(const BackendSettings& settings)
    : settings_(settings), arena_(arena_limbs(settings)), spill_(settings.spill_limit / sizeof(u64)) {}

u64 Backend::peak_memory() const { return arena_.peak() * sizeof(u64) + fixed_bytes(settings_); }

// A level of binary splitting takes 20 times its Q, and the sums that wait above it half as much again.
u64 Backend::batch_limit() const { return std::bit_floor(arena_limbs(settings_) / 60 + 1); }

Buffer Backend::allocate(u64 size, u64 count) {
  const u64 total = size * count;
  const u64 reserve = total > 2 * batch_limit() ? settings_.reserve / sizeof(u64) : 0;
  if (const auto offset = arena_.take(total, reserve)) return buffer_at({false, *offset}, size, count);
  if (const auto offset = spill_.take(total)) return buffer_at({true, *offset}, size, count);
  refuse(total);
}

Buffer Backend::allocate_on_device(u64 size) {
  if (const auto offset = arena_.take(size)) return buffer_at({false, *offset}, size, 1);
  refuse(size);
}

Buffer Backend::buffer_at(Place place, u64 size, u64 count) {
  Buffer buffer;
  try {
    buffer.memory_ = {map(place, std::max<u64>(size * count, 1)), Buffer::Release{this, place}};
  } catch (...) {
    arena_of(place).give_back(place.offset);
    throw;
  }
  buffer.keep({buffer.memory_.get(), size, count, count > 1 ? static_cast<i64>(size) : 0});
  return buffer;
}

void Backend::combine(const Combination& sum) {
  if (sum.out.size != 0) combine_whole(sum, allocate_on_device(combination_scratch(settings_, sum)));
}

std::unique_ptr<Backend> make_backend(const BackendSettings& settings) {
  if constexpr (kHasCuda) {
    if (settings.kind == DeviceKind::cuda) return make_cuda_backend(settings);
  }
  return make_cpu_backend(settings);
}

std::unique_ptr<Backend> make_backend(const DeviceInfo& device, Multiplier multiplier, int threads) {
  return make_backend(BackendSettings::of(device, multiplier, threads, device.free_memory));
}

std::vector<u64> download(Backend& backend, const Limbs& x) {
  std::vector<u64> limbs(x.size);
  if (x.size != 0) backend.download(limbs.data(), x);
  return limbs;
}

}  // namespace pidigits
