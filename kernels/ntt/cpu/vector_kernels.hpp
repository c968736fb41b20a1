// The kernels, for any unit. A unit has:
//   kLanes, and the types Vector and Words of so many doubles and 64-bit words;
//   HalfWords and SignedHalfWords, of so many 32-bit words;
//   multiply_add(x, y, z) = x y + z and subtract_product(z, x, y) = z - x y, each rounded once;
//   transpose(out, out_pitch, in, in_pitch), for kLanes vectors that lie a pitch apart.
#pragma once

#include "kernels/ntt/cpu/crt.hpp"
#include "kernels/ntt/cpu/leaves.hpp"
#include "kernels/ntt/cpu/schoolbook.hpp"
#include "kernels/ntt/cpu/words.hpp"

namespace pidigits::cpu_ntt {

template <class Unit>
class VectorKernels final : public Kernels {
 public:
  std::string_view name() const override { return Unit::kName; }
  int lanes() const override { return kLanes; }

  void load(const Prime& prime, const Limbs& x, double* points, u64 length) const override {
    load_points(F(prime.value), x.data, std::min(x.size, length), B::vectors(points), length / kLanes);
  }

  void forward_columns(const ColumnPass& pass, const Limbs* source, double* spectrum, u64 first, u64 last,
                       Workspace& workspace) const override {
    const F f(pass.block.prime->value);
    const Twiddles& twiddles =
        B::twiddles_of(pass.block, Direction::forward, pass.stages, false, workspace.forward);
    for (Tile tile(pass, spectrum, first); tile.index < last; tile.advance()) {
      if (source != nullptr) tile.load(f, *source);
      Ahead ahead = tile.next(source);
      B::forward(f, pass.block, {tile.corner, pass.stages, tile.width, tile.pitch}, twiddles, ahead);
    }
  }

  void inverse_columns(const ColumnPass& pass, double* spectrum, u64 first, u64 last,
                       Workspace& workspace) const override {
    const F f(pass.block.prime->value);
    const Twiddles& twiddles =
        B::twiddles_of(pass.block, Direction::inverse, pass.stages, false, workspace.inverse);
    for (Tile tile(pass, spectrum, first); tile.index < last; tile.advance()) {
      Ahead ahead = tile.next(nullptr);
      B::inverse(f, pass.block, {tile.corner, pass.stages, tile.width, tile.pitch}, twiddles, ahead);
    }
  }

  void multiply_row(const Block& row, const Spectra& spectra, u64 offset,
                    Workspace& workspace) const override {
    const F f(row.prime->value);
    const int stages = row.shape.stages - kLaneStages;
    const u64 size = row.shape.length() / kLanes;
    const Twiddles& forward = B::twiddles_of(row, Direction::forward, stages, true, workspace.forward);
    // The rows in the order in which they are first touched.
    double* rows[2 * (kMaxSteps + 1)];
    int count = 0;
    for (int slot = 0; slot <= kMaxSteps; ++slot) {
      if (spectra.operands[slot] != nullptr && !spectra.transformed[slot])
        rows[count++] = spectra.operands[slot] + offset;
    }
    const int operands = count;
    for (double* result : spectra.results) {
      if (result != nullptr) rows[count++] = result + offset;
    }
    const u64 lines = offset == 0 ? 0 : size * sizeof(Vector) / Ahead::kLineBytes;

    for (int i = 0; i < operands; ++i) {
      Ahead ahead{rows[(i + 1) % count], lines};
      B::forward(f, row, {B::vectors(rows[i]), stages, size >> stages, size >> stages}, forward, ahead);
    }
    if (spectra.steps.empty()) return;
    const Twiddles& inverse = B::twiddles_of(row, Direction::inverse, stages, true, workspace.inverse);
    kByLeaf[row.shape.leaf - Shape::kMinLeaf](f, spectra, offset, u64{1} << stages, forward, inverse);
    Ahead next_row{rows[0] + row.layout.place(row.shape.length()), lines};
    for (int i = operands; i < count; ++i)
      B::inverse(f, row, {B::vectors(rows[i]), stages, size >> stages, size >> stages}, inverse, next_row);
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

 private:
  using Vector = typename Unit::Vector;
  using B = Butterflies<Unit>;
  using F = Field<Unit>;
  using Ahead = Lookahead<Unit>;

  static constexpr u64 kLanes = Unit::kLanes;
  static constexpr std::array kByLeaf = {LaneBlocks<Unit, 4>::multiply, LaneBlocks<Unit, 5>::multiply,
                                         LaneBlocks<Unit, 6>::multiply, LaneBlocks<Unit, 7>::multiply,
                                         LaneBlocks<Unit, 8>::multiply};

  // `count` vectors from `size` limbs and the zeros above them.
  static void load_points(const F f, const u64* limbs, u64 size, Vector* out, u64 count) {
    typename Unit::Words words;
    u64 i = 0;
    for (; i < size / kLanes; ++i) {
      std::memcpy(&words, limbs + i * kLanes, sizeof words);
      out[i] = f.from_limbs(words);
    }
    if (size % kLanes != 0) {
      words = typename Unit::Words{};
      for (u64 lane = 0; lane < size % kLanes; ++lane) words[lane] = limbs[i * kLanes + lane];
      out[i++] = f.from_limbs(words);
    }
    for (; i < count; ++i) out[i] = Vector{};
  }

  // Sizes are in vectors.
  struct Tile {
    Layout layout;
    double* matrix;
    u64 rows, width;
    u64 matrix_width, pitch;  // without and with the gaps
    u64 index;
    Vector* corner = corner_of(index);

    Tile(const ColumnPass& pass, double* spectrum, u64 first)
        : layout(pass.block.layout),
          matrix(spectrum + pass.block.start()),
          rows(u64{1} << pass.stages),
          width(pass.tile_width() / kLanes),
          matrix_width(pass.width() / kLanes),
          pitch(layout.place(pass.width()) / kLanes),
          index(first) {}

    Vector* corner_of(u64 tile) const { return B::vectors(matrix + layout.place(tile * width * kLanes)); }
    void advance() { corner = corner_of(++index); }

    Ahead next(const Limbs* source) const {
      const u64 column = (index + 1) * width;
      if (column == matrix_width) return {};
      const u64 run = width * sizeof(Vector) / Ahead::kLineBytes;
      Ahead ahead{corner_of(index + 1), rows * run, std::countr_zero(run), pitch * sizeof(Vector)};
      if (source != nullptr) {
        const Limbs rest = source->from(column * kLanes);
        ahead.second = rest.data;
        ahead.second_lines = ceil_div(rest.size, matrix_width * kLanes) * run;
        ahead.second_pitch = matrix_width * sizeof(Vector);
      }
      return ahead;
    }

    void load(const F& f, const Limbs& x) const {
      for (u64 row = 0; row < rows; ++row) {
        const Limbs part = x.from((row * matrix_width + index * width) * kLanes).low(width * kLanes);
        load_points(f, part.data, part.size, corner + row * pitch, width);
      }
    }
  };
};

}  // namespace pidigits::cpu_ntt
