// The vector code of the CPU's transform. Each function is one thread's work, modulo one prime. Points are
// aligned to 64 bytes.
//
// vector_kernels.hpp implements this once, over a "unit": a type that names a vector and its few
// instructions. avx512.cpp, avx2.cpp and two_lanes.cpp each compile it for one unit.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <span>
#include <string_view>
#include <utility>

#include "kernels/limbs/limbs.hpp"
#include "kernels/limbs/steps.hpp"
#include "kernels/ntt/cpu/primes.hpp"
#include "platform/vector_unit.hpp"

#ifdef __FAST_MATH__
#error "The transform's arithmetic needs IEEE rounding: build without -ffast-math"
#endif

namespace pidigits::cpu_ntt {

// Where a spectrum's points lie. A gap of nine cache lines follows each row. Without it the rows would lie a
// power of two apart, and a column of them would compete for one set of the cache.
struct Layout {
  static constexpr u64 kGap = 72;

  u64 row_length;

  u64 place(u64 point) const { return point + point / row_length * kGap; }
};

// A polynomial within a transform: block `index` of its stage, with `shape.stages` still to come.
struct Block {
  int prime;
  Layout layout;
  Shape shape;
  u64 index = 0;

  // Its place within a spectrum.
  u64 start() const { return layout.place(index * shape.length()); }

  // One of the 2^stages blocks into which so many stages split it.
  Block part(int stages, u64 which) const {
    return {prime, layout, {shape.leaf, shape.stages - stages}, (index << stages) + which};
  }
};

// What each thread needs for itself.
struct alignas(64) Workspace {
  static constexpr u64 kTilePoints = 8192;

  Twiddles forward, inverse;
  double tile[kTilePoints];
};

// Seen as a matrix of 2^stages rows, a block's columns go through that many stages independently. A pass
// takes a tile of adjacent columns at a time.
struct ColumnPass {
  Block block;
  int stages;

  u64 width() const { return block.shape.length() >> stages; }
  u64 tile_width() const { return std::clamp<u64>(Workspace::kTilePoints / 2 >> stages, 32, 128); }
  u64 tiles() const { return width() / tile_width(); }
};

// The spectra of a group of products, by the slots of its Schedule.
struct Spectra {
  std::span<const Step> steps;
  double* operands[kMostSteps + 1];  // none for a slot that only takes a result
  double* results[kMostSteps + 1];   // none for a slot that takes no result
  // Of an operand that all items of a batch share. Its stages before the lanes are run once, beforehand.
  bool transformed[kMostSteps + 1];
};

class Kernels {
 public:
  virtual std::string_view name() const = 0;
  virtual int lanes() const = 0;

  // `length` points from a single number's limbs.
  virtual void load(int prime, const Limbs& x, double* points, u64 length) const = 0;

  // Tiles [first, last) of a pass, in place. A `source` stands in for points that have not been loaded.
  virtual void forward_columns(const ColumnPass& pass, const Limbs* source, double* spectrum, u64 first,
                               u64 last, Workspace& workspace) const = 0;
  virtual void inverse_columns(const ColumnPass& pass, double* spectrum, u64 first, u64 last,
                               Workspace& workspace) const = 0;

  // All stages of every operand in a row, the steps, and all inverse stages of every result.
  virtual void multiply_row(const Block& row, const Spectra& spectra, Workspace& workspace) const = 0;

  // Turns the columns from `first` on, which three or four residues give after `stages` inverse stages, into
  // the limbs of `out`. Returns the carry that leaves them.
  virtual u128 to_limbs(std::span<const double* const> residues, Layout layout, int stages, u64 first,
                        const Limbs& out) const = 0;

 protected:
  ~Kernels() = default;
};

// Those that this processor can run, the widest first. There are none without a fused multiply-add.
std::span<const Kernels* const> usable_kernels();

const Kernels& avx512_kernels();
const Kernels& avx2_kernels();
const Kernels& two_lane_kernels();

}  // namespace pidigits::cpu_ntt
