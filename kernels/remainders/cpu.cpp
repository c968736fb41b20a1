#include "kernels/remainders/cpu.hpp"

#include <cmath>
#include <vector>

#include "kernels/limbs/cpu.hpp"
#include "kernels/remainders/scalar.hpp"

namespace pidigits::cpu {
namespace {

using cpu_ntt::Block;
using cpu_ntt::ColumnPass;
using cpu_ntt::Direction;
using cpu_ntt::MatrixTile;
using cpu_ntt::Workspace;

static_assert(MatrixTile::kBlocks >= remainders::kMaxBlocks);

const cpu_ntt::Prime& word_prime(int index) {
  using cpu_ntt::Prime;
  static const Prime kAll[ntt::kPrimes] = {Prime(ntt::field(0).p), Prime(ntt::field(1).p),
                                           Prime(ntt::field(2).p), Prime(ntt::field(3).p),
                                           Prime(ntt::field(4).p)};
  return kAll[index];
}

// The GPU's products divide by R, and so its constants are multiples of R. Those of doubles are plain.
u32 over_r(ntt::Field f, u32 x) { return reduce(f, divide_by_r(f, x)); }

// One block's part of a tile.
void load_places(const cpu_ntt::Kernels& kernels, const remainders::Evaluation& evaluation, u64 place,
                 double* points) {
  u64 cut[MatrixTile::kPlaces];
  Limbs coefficients{cut, MatrixTile::kPlaces};
  if (const i64 first = evaluation.first + static_cast<i64>(place);
      evaluation.bits == kLimbBits && first >= 0) {
    coefficients = evaluation.x.from(first);
  } else {
    for (u64& coefficient : cut) coefficient = evaluation.coefficient(place++);
  }
  kernels.load(word_prime(evaluation.prime), coefficients, points, MatrixTile::kPlaces);
}

void load_places(const cpu_ntt::Kernels& kernels, const remainders::Interpolation& interpolation, u64 place,
                 double* points) {
  kernels.load_words(word_prime(interpolation.prime), interpolation.in + place, points, MatrixTile::kPlaces);
}

// The GPU's arithmetic divides by R so many times on the way from an input to an output.
template <class Operation>
void apply_matrix(int threads, const Operation& operation, int divisions, const cpu_ntt::Kernels* kernels) {
  if (kernels == nullptr) return remainders::scalar_apply_matrix(threads, operation);
  using cpu_ntt::SplitMatrix;
  const ntt::Field f = ntt::field(operation.prime);
  const int rows = operation.matrix.rows, columns = operation.matrix.columns;
  std::vector<SplitMatrix::Weight> weights(rows * columns);
  for (int i = 0; i < rows * columns; ++i) {
    u32 weight = operation.matrix.weight(i / columns, i % columns);
    for (int done = 0; done < divisions; ++done) weight = over_r(f, weight);
    const double whole = cpu_ntt::centred(weight, f.p);
    const double high = std::trunc(whole / SplitMatrix::kHighUnit);
    weights[i] = {high, whole - high * SplitMatrix::kHighUnit};
  }
  const u64 places_of_task = round_up(ceil_div(kTaskSteps, rows), MatrixTile::kPlaces);
  parallel_ranges(threads, operation.length, places_of_task, [&](u64 first, u64 last) {
    const cpu_ntt::NearestRounding rounding;
    MatrixTile tile;
    for (u64 place = first; place < last; place += MatrixTile::kPlaces) {
      for (int block = 0; block < columns; ++block)
        load_places(*kernels, operation, block * operation.in_pitch + place, tile.blocks[block]);
      kernels->apply_matrix(word_prime(operation.prime), {weights.data(), rows, columns}, tile,
                            operation.out + place, operation.out_pitch);
    }
  });
}

// The transforms of one of the blocks. Passes over its columns split it until a row of every slot fits the
// workspace's tile, where the rows are multiplied.
class BlockTransform {
 public:
  BlockTransform(const cpu_ntt::Kernels& kernels, const remainders::BlockProducts& products, u64 block)
      : kernels_(kernels), products_(products), f_(ntt::field(products.prime)), block_(block) {
    const ntt::Twist& twist = products.twists[block];
    for (int stage = 0; stage < products.stages; ++stage) {
      const int entry = cpu_ntt::kMaxStages - products.stages + stage;
      twist_.powers[0][entry] =
          cpu_ntt::centred(over_r(f_, twist.factors_times_r[ntt::kForward][stage]), f_.p);
      twist_.powers[1][entry] =
          cpu_ntt::centred(over_r(f_, twist.factors_times_r[ntt::kInverse][stage]), f_.p);
    }
  }

  Block whole() const {
    return {&word_prime(products_.prime),
            {Workspace::kTilePoints},
            {remainders::kLeaf, products_.stages},
            0,
            &twist_};
  }

  // Of the next pass over a part with so many stages to come; 0 for a row. The passes are equally long.
  int pass_stages(int stages) const {
    constexpr int kUsualPassStages = 6;  // a tile then fits the first-level cache
    const u64 slots = std::ranges::count_if(products_.slots, [](const u32* slot) { return slot != nullptr; });
    const int row_stages =
        static_cast<int>(std::bit_width(Workspace::kTilePoints / slots / remainders::kLeaf)) - 1;
    if (stages <= row_stages) return 0;
    return static_cast<int>(ceil_div(stages - row_stages, ceil_div(stages - row_stages, kUsualPassStages)));
  }

  // Forward on every operand, or inverse on every result.
  void run_columns(const ColumnPass& pass, Direction direction, u64 first, u64 last,
                   Workspace& workspace) const {
    const auto run = [&](int slot) {
      kernels_.word_columns(pass, direction, words_of(pass.block, slot), first, last, workspace);
    };
    for (int slot = 0; slot < products_.operands && direction == Direction::forward; ++slot) run(slot);
    for (const Step& step : steps()) {
      if (direction == Direction::inverse && step.result >= 0) run(step.result);
    }
  }

  // Depth first, so that a part is multiplied and on its way back while it is still in some cache.
  void multiply(const Block& part, Workspace& workspace) const {
    const ColumnPass pass{part, pass_stages(part.shape.stages)};
    if (pass.stages == 0) return multiply_row(part, workspace);
    run_columns(pass, Direction::forward, 0, pass.tiles(), workspace);
    for (u64 which = 0; which < u64{1} << pass.stages; ++which)
      multiply(part.part(pass.stages, which), workspace);
    run_columns(pass, Direction::inverse, 0, pass.tiles(), workspace);
  }

 private:
  std::span<const Step> steps() const { return std::span(products_.steps, products_.step_count); }

  u32* words_of(const Block& part, int slot) const {
    return products_.slots[slot] + (block_ * remainders::kLeaf << products_.stages) +
           part.index * part.shape.length();
  }

  void multiply_row(const Block& row, Workspace& workspace) const {
    const u64 length = row.shape.length();
    cpu_ntt::Spectra spectra{steps(), {}, {}, {}};
    for (int slot = 0; slot < products_.operands; ++slot) {
      spectra.operands[slot] = workspace.tile + slot * length;
      kernels_.load_words(*row.prime, words_of(row, slot), spectra.operands[slot], length);
    }
    for (const Step& step : steps()) {
      if (step.result >= 0) spectra.results[step.result] = workspace.tile + step.result * length;
    }
    kernels_.multiply_row(row, spectra, 0, workspace);
    const double one_over_r = cpu_ntt::centred(over_r(f_, 1), f_.p);
    for (int slot = 0; slot <= kMaxSteps; ++slot) {
      if (spectra.results[slot] != nullptr)
        kernels_.store_words(*row.prime, spectra.results[slot], one_over_r, words_of(row, slot), length);
    }
  }

  const cpu_ntt::Kernels& kernels_;
  const remainders::BlockProducts& products_;
  ntt::Field f_;
  u64 block_;
  cpu_ntt::Twist twist_;
};

}  // namespace

const cpu_ntt::Kernels* widest_kernels() {
  return cpu_ntt::usable_kernels().empty() ? nullptr : cpu_ntt::usable_kernels().front();
}

void evaluate(int threads, const remainders::Evaluation& evaluation, const cpu_ntt::Kernels* kernels) {
  apply_matrix(threads, evaluation, 2, kernels);
}

// The threads share the first pass, which splits the blocks into several parts for each of them.
void multiply_blocks(std::span<Workspace> workspaces, const remainders::BlockProducts& products,
                     const cpu_ntt::Kernels* kernels) {
  const auto threads = static_cast<int>(workspaces.size());
  if (kernels == nullptr) return remainders::scalar_multiply_blocks(threads, products);
  const auto share_out = [&](u64 tasks_of_block, const auto& body) {
    parallel_for(threads, products.blocks * tasks_of_block, [&](u64 task, int worker) {
      const cpu_ntt::NearestRounding rounding;
      body(BlockTransform(*kernels, products, task / tasks_of_block), task % tasks_of_block,
           workspaces[worker]);
    });
  };
  const u64 wanted = threads == 1 ? 1 : ceil_div(4 * threads, products.blocks);
  const int stages = std::min({std::max(BlockTransform(*kernels, products, 0).pass_stages(products.stages),
                                        static_cast<int>(std::bit_width(wanted - 1))),
                               cpu_ntt::kMaxPassStages, products.stages - cpu_ntt::Shape::kMinStages});
  const auto share_pass = [&](Direction direction) {
    share_out(stages == 0 ? 0 : wanted, [&](const BlockTransform& block, u64 range, Workspace& workspace) {
      const ColumnPass pass{block.whole(), stages};
      block.run_columns(pass, direction, pass.tiles() * range / wanted, pass.tiles() * (range + 1) / wanted,
                        workspace);
    });
  };
  share_pass(Direction::forward);
  share_out(u64{1} << stages, [&](const BlockTransform& block, u64 part, Workspace& workspace) {
    block.multiply(block.whole().part(stages, part), workspace);
  });
  share_pass(Direction::inverse);
}

void interpolate(int threads, const remainders::Interpolation& interpolation,
                 const cpu_ntt::Kernels* kernels) {
  apply_matrix(threads, interpolation, 1, kernels);
}

}  // namespace pidigits::cpu
