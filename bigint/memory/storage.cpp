#include "bigint/memory/storage.hpp"

#include <bit>
#include <cstdlib>

#include "platform/error.hpp"
#include "platform/pages.hpp"

namespace pidigits {
namespace {

class HostBlock final : public Storage {
 public:
  HostBlock(TierBytes planned, int threads)
      : pages_(planned.device + planned.spill), device_limbs_(planned.device / sizeof(u64)) {
    pages_.touch(threads);
  }

  u64* map(Place place, u64 /*size*/) override {
    return static_cast<u64*>(pages_.data()) + (place.spilled ? device_limbs_ : 0) + place.offset;
  }
  void unmap(u64* /*address*/) noexcept override {}

 private:
  Pages pages_;
  u64 device_limbs_;
};

class HostHeap final : public Storage {
 public:
  u64* map(Place /*place*/, u64 size) override {
    void* memory = std::malloc(size * sizeof(u64));
    if (memory == nullptr) throw ResourceError("the host ran out of memory");
    return static_cast<u64*>(memory);
  }
  void unmap(u64* address) noexcept override { std::free(address); }
};

class NoStorage final : public Storage {
 public:
  u64* map(Place place, u64 /*size*/) override {
    return std::bit_cast<u64*>((place.spilled ? kSpillAddress : kDeviceAddress) + place.offset * sizeof(u64));
  }
  void unmap(u64* /*address*/) noexcept override {}

 private:
  static constexpr u64 kDeviceAddress = 1 << 12;
  static constexpr u64 kSpillAddress = u64{1} << 56;
};

}  // namespace

std::unique_ptr<Storage> make_host_storage(TierBytes planned, int threads) {
  if (planned.device == 0) return std::make_unique<HostHeap>();
  return std::make_unique<HostBlock>(planned, threads);
}

std::unique_ptr<Storage> make_rehearsal_storage() { return std::make_unique<NoStorage>(); }

}  // namespace pidigits
