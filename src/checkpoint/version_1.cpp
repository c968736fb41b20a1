#include "checkpoint/version_1.hpp"

#include <algorithm>

#include "kernels/limbs/gmp_words.hpp"

namespace pidigits::version_1 {
namespace {

class Remainder final : public Checksum {
 public:
  void add(std::span<const u64> words) override {
    const u64 residue = mpn_mod_1(words.data(), gmp_size(words.size()), kPrime);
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

PieceHeader Header::widened() const {
  Piece piece{.milestone = milestone, .precision = precision, .first = first, .last = last};
  std::ranges::copy(scalars, piece.scalars.begin());
  std::ranges::copy(sizes, piece.sizes.begin());
  return {{method, base, first_place, digits}, piece};
}

std::unique_ptr<Checksum> make_checksum() { return std::make_unique<Remainder>(); }

}  // namespace pidigits::version_1
