#include "checkpoint/checksum.hpp"

#include <gmp.h>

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

// Version 1's: the words as one integer, modulo a prime.
class Remainder final : public Checksum {
 public:
  void add(std::span<const u64> words) override {
    const u64 residue = mpn_mod_1(words.data(), static_cast<mp_size_t>(words.size()), kPrime);
    value_ = (value_ + times(residue, weight_)) % kPrime;
    for (u64 exponent = words.size(), square = kBase; exponent != 0; exponent /= 2) {
      if (exponent % 2 != 0) weight_ = times(weight_, square);
      square = times(square, square);
    }
  }

  u64 value() const override { return value_; }

 private:
  static constexpr u64 kPrime = 3'141'592'653'589'794'659;
  static constexpr u64 kBase = (u128{1} << 64) % kPrime;

  static u64 times(u64 x, u64 y) { return static_cast<u64>(u128{x} * y % kPrime); }

  u64 value_ = 0;
  u64 weight_ = 1;  // of the next word
};

}  // namespace

std::unique_ptr<Checksum> make_checksum(u64 version) {
  if (version == 1) return std::make_unique<Remainder>();
  return std::make_unique<Xxh3>();
}

u64 hash_of(std::span<const std::byte> bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

}  // namespace pidigits
