// The kernels, for any unit. A unit has:
//   kLanes, and the types Vector and Words of so many doubles and 64-bit words;
//   multiply_add(x, y, z) = x y + z and subtract_product(z, x, y) = z - x y, each rounded once;
//   transpose(out, out_pitch, in, in_pitch), for kLanes vectors that lie a pitch apart.
#pragma once

#include "kernels/ntt/cpu/crt.hpp"
#include "kernels/ntt/cpu/leaves.hpp"

namespace pidigits::cpu_ntt {

template <class Unit>
class VectorKernels final : public Kernels {
 public:
  std::string_view name() const override { return Unit::kName; }
  int lanes() const override { return kLanes; }

  void load(int prime, const Limbs& x, double* points, u64 length) const override {
    load_points(F(prime), x.data, std::min(x.size, length), B::vectors(points), length / kLanes);
  }

  // A tile is copied to the workspace, since its rows lie so far apart that they would share a few cache
  // sets.
  void forward_columns(const ColumnPass& pass, const Limbs* source, double* points, u64 first, u64 last,
                       Workspace& workspace) const override {
    const F f(pass.block.prime);
    const Twiddles& twiddles =
        B::twiddles_of(pass.block, Direction::forward, pass.stages, false, workspace.forward);
    for (Tile tile(pass, points, workspace, first); tile.index < last; ++tile.index) {
      source != nullptr ? tile.load(f, *source) : tile.read();
      B::forward(f, tile.copy, tile.rows * tile.width, twiddles, pass.stages);
      tile.write();
    }
  }

  void inverse_columns(const ColumnPass& pass, double* points, u64 first, u64 last,
                       Workspace& workspace) const override {
    const F f(pass.block.prime);
    const Twiddles& twiddles =
        B::twiddles_of(pass.block, Direction::inverse, pass.stages, false, workspace.inverse);
    for (Tile tile(pass, points, workspace, first); tile.index < last; ++tile.index) {
      tile.read();
      B::inverse(f, tile.copy, tile.rows * tile.width, twiddles, pass.stages);
      tile.write();
    }
  }

  void multiply_row(const Block& row, const Spectra& spectra, u64 offset,
                    Workspace& workspace) const override {
    const F f(row.prime);
    const int stages = row.shape.stages - kLaneStages;
    const u64 size = row.shape.length() / kLanes;
    const Twiddles& forward = B::twiddles_of(row, Direction::forward, stages, true, workspace.forward);
    for (int slot = 0; slot <= kMostSteps; ++slot) {
      if (spectra.operands[slot] == nullptr || spectra.transformed[slot]) continue;
      B::forward(f, B::vectors(spectra.operands[slot] + offset), size, forward, stages);
    }
    if (spectra.steps.empty()) return;
    const Twiddles& inverse = B::twiddles_of(row, Direction::inverse, stages, true, workspace.inverse);
    kByLeaf[row.shape.leaf - Shape::kLeastLeaf](f, spectra, offset, u64{1} << stages, forward, inverse);
    for (double* result : spectra.results) {
      if (result != nullptr) B::inverse(f, B::vectors(result + offset), size, inverse, stages);
    }
  }

  u128 to_limbs(std::span<const double* const> residues, int stages, u64 first,
                const Limbs& out) const override {
    return (residues.size() == 3 ? Crt<Unit, 3>::to_limbs : Crt<Unit, 4>::to_limbs)(residues.data(), stages,
                                                                                    first, out);
  }

 private:
  using Vector = typename Unit::Vector;
  using B = Butterflies<Unit>;
  using F = Field<Unit>;

  static constexpr u64 kLanes = Unit::kLanes;
  static constexpr std::array kByLeaf = {LaneBlocks<Unit, 4>::multiply, LaneBlocks<Unit, 5>::multiply,
                                         LaneBlocks<Unit, 6>::multiply, LaneBlocks<Unit, 7>::multiply};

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
    Vector* matrix;
    Vector* copy;
    u64 rows, pitch, width, index;

    Tile(const ColumnPass& pass, double* points, Workspace& workspace, u64 first)
        : matrix(B::vectors(points)),
          copy(B::vectors(workspace.tile)),
          rows(u64{1} << pass.stages),
          pitch(pass.width() / kLanes),
          width(pass.tile_width() / kLanes),
          index(first) {}

    u64 start(u64 row) const { return row * pitch + index * width; }

    void load(const F& f, const Limbs& x) const {
      for (u64 row = 0; row < rows; ++row) {
        const Limbs part = x.from(start(row) * kLanes).low(width * kLanes);
        load_points(f, part.data, part.size, copy + row * width, width);
      }
    }
    void read() const {
      for (u64 row = 0; row < rows; ++row) move(copy + row * width, matrix + start(row), width);
    }
    void write() const {
      for (u64 row = 0; row < rows; ++row) move(matrix + start(row), copy + row * width, width);
    }

    static void move(Vector* to, const Vector* from, u64 count) {
      for (u64 i = 0; i < count; i += 4) std::memcpy(to + i, from + i, 4 * sizeof(Vector));
    }
  };
};

}  // namespace pidigits::cpu_ntt
