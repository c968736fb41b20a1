#include "checkpoint/checksum.hpp"

#define XXH_INLINE_ALL  // so that the program needs no further library to run
#include <xxhash.h>

namespace pidigits {
namespace {

static_assert(XXH_VERSION_NUMBER >= 800, "XXH3's values have been fixed since xxHash 0.8.0");

// These calls fail only for a null pointer.
class Xxh3 final : public Checksum {
 public:
  Xxh3() { XXH3_64bits_reset(&state_); }

  void add(std::span<const u64> words) override {
    XXH3_64bits_update(&state_, words.data(), words.size_bytes());
  }
  u64 value() const override { return XXH3_64bits_digest(&state_); }

 private:
  XXH3_state_t state_{};
};

}  // namespace

std::unique_ptr<Checksum> make_checksum() { return std::make_unique<Xxh3>(); }

u64 hash_of(std::span<const std::byte> bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

}  // namespace pidigits
