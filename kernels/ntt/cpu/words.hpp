// The kernels for primes below 2^31, whose residues take half the memory as 32-bit words. They are
// doubles only while a tile or a row is in the cache, and there the arithmetic of field.hpp serves unchanged.
#pragma once

#include "kernels/ntt/cpu/butterflies.hpp"

namespace pidigits::cpu_ntt {

template <class Unit>
class WordKernels {
 public:
  explicit WordKernels(const Prime& prime) : p_(static_cast<u32>(prime.value)), f_(prime.value) {}

  void load(const u32* words, double* points, u64 count) const {
    const WordKernels own = *this;  // which no store can change
    for (u64 i = 0; i < count; i += kLanes) *B::vectors(points + i) = own.from_words(words + i);
  }

  void store(const double* points, double factor, u32* words, u64 count) const {
    const WordKernels own = *this;
    for (u64 i = 0; i < count; i += kLanes) {
      const Vector x = *B::vectors(points + i);
      own.to_words(factor == 1 ? own.f_.reduce(x) : own.f_.times(x, F::all(factor)), words + i);
    }
  }

  void run_columns(const ColumnPass& pass, Direction direction, u32* words, u64 first, u64 last,
                   Workspace& workspace) const {
    const Twiddles& twiddles = B::twiddles_of(pass.block, direction, pass.stages, false, workspace.forward);
    const auto run_stages = direction == Direction::forward ? B::forward : B::inverse_part;
    const u64 rows = u64{1} << pass.stages, width = pass.tile_width(), pitch = pass.width();
    const u64 lines = width * sizeof(u32) / Lookahead<Unit>::kLineBytes;  // of a tile's row
    for (u64 tile = first; tile < last; ++tile) {
      u32* corner = words + tile * width;
      for (u64 row = 0; row < rows; ++row) load(corner + row * pitch, workspace.tile + row * width, width);
      Lookahead<Unit> next{corner + width, tile + 1 < last ? rows * lines : 0, std::countr_zero(lines),
                           pitch * sizeof(u32)};
      run_stages(f_, {B::vectors(workspace.tile), pass.stages, width / kLanes, width / kLanes}, twiddles,
                 next, 0, 0);
      for (u64 row = 0; row < rows; ++row)
        store(workspace.tile + row * width, 1, corner + row * pitch, width);
    }
  }

  // A point times a weight's part is below 2^45. So a double holds the sum of 96 such products exactly, and
  // only whole sums are reduced.
  void apply_matrix(const SplitMatrix& matrix, MatrixTile& tile, u32* words, u64 pitch) const {
    constexpr int kVectors = 4;  // that share the load of a weight
    const WordKernels own = *this;
    for (int column = 0; column < matrix.columns; ++column) {
      Vector* x = B::vectors(tile.blocks[column]);
      for (int i = 0; i < MatrixTile::kPlaces / kLanes; ++i) x[i] = own.f_.reduce(x[i]);
    }
    for (int row = 0; row < matrix.rows; ++row) {
      for (int place = 0; place < MatrixTile::kPlaces; place += kVectors * kLanes) {
        Vector high[kVectors] = {}, low[kVectors] = {};
        for (int column = 0; column < matrix.columns; ++column) {
          const SplitMatrix::Weight weight = matrix.weights[row * matrix.columns + column];
          const Vector* x = B::vectors(tile.blocks[column] + place);
#pragma GCC unroll 4
          for (int i = 0; i < kVectors; ++i) {
            high[i] = Unit::multiply_add(x[i], F::all(weight.high), high[i]);
            low[i] = Unit::multiply_add(x[i], F::all(weight.low), low[i]);
          }
        }
#pragma GCC unroll 4
        for (int i = 0; i < kVectors; ++i) {
          const Vector sum =
              Unit::multiply_add(own.f_.reduce(high[i]), F::all(SplitMatrix::kHighUnit), low[i]);
          own.to_words(own.f_.reduce(sum), words + row * pitch + place + i * kLanes);
        }
      }
    }
  }

 private:
  using Vector = typename Unit::Vector;
  using HalfWords = typename Unit::HalfWords;
  using SignedHalfWords = typename Unit::SignedHalfWords;
  using B = Butterflies<Unit>;
  using F = Field<Unit>;

  static constexpr int kLanes = Unit::kLanes;

  // A word less p is within p, and so fits a signed word.
  Vector from_words(const u32* words) const {
    HalfWords x;
    std::memcpy(&x, words, sizeof x);
    return __builtin_convertvector(reinterpret_cast<SignedHalfWords>(x - p_), Vector);
  }

  // For x strictly within p.
  void to_words(Vector x, u32* words) const {
    const SignedHalfWords whole = __builtin_convertvector(x, SignedHalfWords);
    const HalfWords residues =
        reinterpret_cast<HalfWords>(whole) + (reinterpret_cast<HalfWords>(whole < 0) & p_);
    std::memcpy(words, &residues, sizeof residues);
  }

  u32 p_;
  F f_;
};

}  // namespace pidigits::cpu_ntt
