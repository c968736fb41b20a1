// The kernels, for any unit. A unit has:
//   kLanes, and the types Vector and Words of so many doubles and 64-bit words;
//   HalfWords and SignedHalfWords, of so many 32-bit words;
//   multiply_add(x, y, z) = x y + z and subtract_product(z, x, y) = z - x y, each rounded once;
//   transpose(out, out_pitch, in, in_pitch), for kLanes vectors that lie a pitch apart.
#pragma once

#include "kernels/ntt/cpu/crt.hpp"
#include "kernels/ntt/cpu/first_stages.hpp"
#include "kernels/ntt/cpu/leaves.hpp"
#include "kernels/ntt/cpu/schoolbook.hpp"
#include "kernels/ntt/cpu/truncation.hpp"
#include "kernels/ntt/cpu/words.hpp"
#include "kernels/series/lanes.hpp"

namespace pidigits::cpu_ntt {

template <class Unit>
class VectorKernels final : public Kernels {
 public:
  std::string_view name() const override { return Unit::kName; }
  int lanes() const override { return kLanes; }

  void load(const Prime& prime, const Limbs& x, double* points, u64 length) const override {
    FirstStages<Unit>::load(x, B::vectors(points), length / kLanes, [f = F(prime.value)](Words limbs) {
      return f.reduce(F::from_words(limbs >> 32) * 0x1p32) + F::from_words(limbs & UINT32_MAX);
    });
  }

  void forward_columns(const ColumnPass& pass, const Limbs* source, double* spectrum, u64 first, u64 last,
                       Workspace& workspace) const override {
    const F f(pass.block.prime->value);
    const Twiddles& twiddles =
        B::twiddles_of(pass.block, Direction::forward, pass.stages, false, workspace.forward);
    for (Tile tile(pass, spectrum, first); tile.index < last; tile.advance()) {
      Ahead ahead = tile.next();
      if (source == nullptr) {
        B::forward(f, tile.matrix, twiddles, ahead);
      } else {
        FirstStages<Unit>::forward(f, pass.block, tile.matrix, source->from(tile.index * pass.tile_width()),
                                   twiddles, ahead);
      }
    }
  }

  void inverse_columns(const ColumnPass& pass, double* spectrum, u64 first, u64 last,
                       Workspace& workspace) const override {
    const F f(pass.block.prime->value);
    const Twiddles& twiddles =
        B::twiddles_of(pass.block, Direction::inverse, pass.stages, false, workspace.inverse);
    for (Tile tile(pass, spectrum, first); tile.index < last; tile.advance()) {
      Ahead ahead = tile.next();
      Truncation<Unit>::inverse(f, pass.block, tile.matrix, twiddles, ahead);
    }
  }

  void multiply_row(const Block& row, const Spectra& spectra, u64 offset,
                    Workspace& workspace) const override {
    const F f(row.prime->value);
    const int stages = row.shape.stages - kLaneStages;
    const u64 size = row.shape.length() / kLanes;
    const Twiddles& forward = B::twiddles_of(row, Direction::forward, stages, true, workspace.forward);
    // The rows in the order in which they are first touched.
    struct Row {
      int slot;
      Vector* start;
      u64 points;
    } rows[2 * (kMaxSteps + 1)];
    int count = 0;
    const auto list = [&](int slot, double* spectrum, u64 extent) {
      if (spectrum != nullptr && row.points_within(extent) != 0)
        rows[count++] = {slot, B::vectors(spectrum + offset), row.points_within(extent)};
    };
    for (int slot = 0; slot <= kMaxSteps; ++slot) {
      if (!spectra.transformed[slot]) list(slot, spectra.operands[slot], spectra.extents->operands[slot]);
    }
    const int operands = count;
    for (int slot = 0; slot <= kMaxSteps; ++slot)
      list(slot, spectra.results[slot], spectra.extents->results[slot]);
    const auto matrix_of = [&](int i) {
      const u64 width = size >> stages;
      return Matrix{rows[i].start, stages, width, width, static_cast<i64>(rows[i].points / (width * kLanes))};
    };
    const u64 lines = offset == 0 ? 0 : size * sizeof(Vector) / Ahead::kLineBytes;

    for (int i = 0; i < operands; ++i) {
      Ahead ahead{rows[(i + 1) % count].start, lines};
      if (spectra.sources == nullptr) {
        B::forward(f, matrix_of(i), forward, ahead);
      } else {
        FirstStages<Unit>::forward(f, row, matrix_of(i), spectra.sources[rows[i].slot], forward, ahead);
      }
    }
    if (count == operands) return;
    const Twiddles& inverse = B::twiddles_of(row, Direction::inverse, stages, true, workspace.inverse);
    kByLeaf[row.shape.leaf - Shape::kMinLeaf](f, row, spectra, offset, forward, inverse);
    Ahead next_row{rows[0].start + row.layout.place(row.shape.length()) / kLanes, lines};
    for (int i = operands; i < count; ++i) Truncation<Unit>::inverse(f, row, matrix_of(i), inverse, next_row);
  }

  u128 to_limbs(std::span<const double* const> residues, Layout layout, int stages, u64 first,
                const Limbs& out) const override {
    return (residues.size() == 3 ? Crt<Unit, 3>::to_limbs : Crt<Unit, 4>::to_limbs)(residues.data(), layout,
                                                                                    stages, first, out);
  }

  void multiply_short(const Product& product, u64 first_item, Workspace& workspace) const override {
    Schoolbook<Unit>::multiply(product, first_item, workspace);
  }

  void load_words(const Prime& prime, const u32* words, double* points, u64 count) const override {
    WordKernels<Unit>(prime).load(words, points, count);
  }
  void store_words(const Prime& prime, const double* points, double factor, u32* words,
                   u64 count) const override {
    WordKernels<Unit>(prime).store(points, factor, words, count);
  }
  void word_columns(const ColumnPass& pass, Direction direction, u32* words, u64 first, u64 last,
                    Workspace& workspace) const override {
    WordKernels<Unit>(*pass.block.prime).run_columns(pass, direction, words, first, last, workspace);
  }
  void apply_matrix(const Prime& prime, const SplitMatrix& matrix, MatrixTile& tile, u32* words,
                    u64 pitch) const override {
    WordKernels<Unit>(prime).apply_matrix(matrix, tile, words, pitch);
  }

  void sum_leaves(const Leaves& leaves, u64 first_leaf) const override {
    LeavesInLanes<Unit>::sum(leaves, first_leaf);
  }

 private:
  using Vector = typename Unit::Vector;
  using Words = typename Unit::Words;
  using B = Butterflies<Unit>;
  using F = Field<Unit>;
  using Ahead = Lookahead<Unit>;
  using Matrix = typename B::Matrix;

  static constexpr u64 kLanes = Unit::kLanes;
  static constexpr std::array kByLeaf = {LaneBlocks<Unit, 4>::multiply, LaneBlocks<Unit, 5>::multiply,
                                         LaneBlocks<Unit, 6>::multiply, LaneBlocks<Unit, 7>::multiply,
                                         LaneBlocks<Unit, 8>::multiply};

  struct Tile {
    Layout layout;
    double* start;
    u64 index, count;
    Matrix matrix;

    Tile(const ColumnPass& pass, double* spectrum, u64 first)
        : layout(pass.block.layout),
          start(spectrum + pass.block.start()),
          index(first),
          count(pass.tiles()),
          matrix{nullptr, pass.stages, pass.tile_width() / kLanes, layout.place(pass.width()) / kLanes,
                 static_cast<i64>(pass.block.points_within(pass.extent) / pass.width())} {
      matrix.corner = corner_of(first);
    }

    Vector* corner_of(u64 tile) const {
      return B::vectors(start + layout.place(tile * matrix.width * kLanes));
    }
    void advance() { matrix.corner = corner_of(++index); }

    // The stages touch whole quarters.
    Ahead next() const {
      if (index + 1 == count) return {};
      const u64 run = matrix.width * sizeof(Vector) / Ahead::kLineBytes;
      const u64 rows = round_up(matrix.wanted, ceil_div(matrix.rows(), 4));
      return {corner_of(index + 1), rows * run, std::countr_zero(run), matrix.pitch * sizeof(Vector)};
    }
  };
};

}  // namespace pidigits::cpu_ntt
