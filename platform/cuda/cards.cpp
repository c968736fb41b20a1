#include "platform/cuda/cards.hpp"

#include <fmt/format.h>
#include <pthread.h>

#include <bit>

#include "platform/cuda/runtime.hpp"
#include "platform/error.hpp"

namespace pidigits::cuda {
namespace {

std::string version_text(int version) { return fmt::format("{}.{}", version / 1000, version % 1000 / 10); }

// A child of fork cannot use CUDA once its parent has, and the runtime may hang if it tries.
bool lost_by_fork = false;

void notice_forks() {
  [[maybe_unused]] static const int handler = pthread_atfork(nullptr, nullptr, [] { lost_by_fork = true; });
}

void require_driver() {
  int driver = 0;
  check(cudaDriverGetVersion(&driver), "asking for the driver's version");
  if (driver == 0) throw DeviceError("no CUDA device: no NVIDIA driver is installed");
  if (driver / 1000 < CUDART_VERSION / 1000) {
    throw DeviceError(
        fmt::format("the NVIDIA driver is too old: it offers CUDA {}, and this program needs {}",
                    version_text(driver), version_text(CUDART_VERSION)));
  }
}

// Whatever keeps a card from opening makes it unavailable; no result is in doubt.
void require(cudaError_t status, const std::string& problem) {
  if (status == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());  // so that the next launch is not blamed
  throw DeviceError(fmt::format("{} ({})", problem, cudaGetErrorString(status)));
}

}  // namespace

int card_count() {
  notice_forks();
  int count = 0;
  return !lost_by_fork && cudaGetDeviceCount(&count) == cudaSuccess ? count : 0;
}

DeviceInfo open_card(int index) {
  notice_forks();
  require_driver();
  if (lost_by_fork) throw_lost_by_fork();
  int count = 0;
  require(cudaGetDeviceCount(&count), "no CUDA device");
  if (index >= count) {
    throw DeviceError(fmt::format("there is no cuda:{}: the last card is cuda:{}", index, count - 1));
  }
  const std::string unusable = fmt::format("cuda:{} cannot be opened", index);
  cudaDeviceProp card{};
  require(cudaGetDeviceProperties(&card, index), unusable);
  require(cudaSetDevice(index), unusable);
  std::size_t free = 0;
  std::size_t total = 0;
  require(cudaMemGetInfo(&free, &total), unusable);
  require(load_probe_kernel(),
          fmt::format("this program has no code for the {}: build it with -DCMAKE_CUDA_ARCHITECTURES={}{}",
                      card.name, card.major, card.minor));
  return {.device = {DeviceKind::cuda, index},
          .name = card.name,
          .memory = total,
          .free_memory = free,
          .multiprocessors = card.multiProcessorCount,
          .integrated = card.integrated != 0,
          .capability = 10 * card.major + card.minor};
}

u64 allocatable_bytes(int index) {
  constexpr const char* kDoing = "asking for the card's free memory";
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaSetDevice(index), kDoing);
  check(cudaMemGetInfo(&free, &total), kDoing);
  if (!has_memory_pools(index)) return free;
  cudaMemPool_t pool = nullptr;
  u64 reserved = 0;
  u64 used = 0;
  check(cudaDeviceGetMemPool(&pool, index), kDoing);
  check(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemCurrent, &reserved), kDoing);
  check(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used), kDoing);
  return free + reserved - std::min(reserved, used);
}

CardUuid card_uuid(int index) {
  cudaDeviceProp card{};
  require(cudaGetDeviceProperties(&card, index), fmt::format("cuda:{} cannot be opened", index));
  return std::bit_cast<CardUuid>(card.uuid);
}

}  // namespace pidigits::cuda
