#include "kernels/remainders/gpu.hpp"

#include "kernels/limbs/gpu.hpp"
#include "kernels/ntt/passes.hpp"
#include "kernels/runtime/launch.hpp"

namespace pidigits::gpu {
namespace {

// For an Evaluation or an Interpolation. A block has two warps where their inputs fit, and else one.
template <class Operation, class... Inputs>
void launch_matrix(Queue& queue, const char* name, const Operation& operation, const Inputs&... inputs) {
  const auto& [bands, rows, columns] = operation.matrix;
  const u32 places = MATRIX_PLACES(queue.has_warps());
  const u32 block_size = 2 * columns <= remainders::kMaxBlocks ? 64 : 32;
  const Grid grid{operation.length / places / block_size, block_size,
                  places * (0.1 * rows * columns + 3.0 * (rows + columns))};
  launch(queue, {name, "kernels/remainders/matrix.cl"}, grid,
         ntt::MatrixPlan{operation.in_pitch, operation.out_pitch, operation.prime, rows, columns, 0}, bands,
         operation.out, shared_array(sizeof(u32) * places * block_size * columns), inputs...);
}

}  // namespace

void evaluate(Queue& queue, const remainders::Evaluation& evaluation) {
  launch_matrix(queue, "evaluate", evaluation, evaluation.x, evaluation.bits, evaluation.first);
}

void interpolate(Queue& queue, const remainders::Interpolation& interpolation) {
  launch_matrix(queue, "interpolate", interpolation, interpolation.in);
}

// Up to two passes over columns, and the rows of ../ntt between them.
void multiply_blocks(Queue& queue, const remainders::BlockProducts& products, const ntt::RootTables* roots) {
  ntt::Shape shape{remainders::kLeaf, products.stages};
  // The passes wait for memory, so they take as many of the rows' stages as they have room for.
  const auto spare_stages = round_up(shape.column_stages(), ntt::kMaxPassStages) - shape.column_stages();
  shape.early_stages = std::min(static_cast<int>(spare_stages), ntt::kMaxSkippedStages);
  // Stages [first, last) of a slot.
  const auto run_columns = [&](ntt::Direction direction, int slot, int first, int last) {
    if (first == last) return;
    const Kernel kernel{"twisted_columns",
                        "kernels/remainders/twisted_columns.cl",
                        {{{"kStages", last - first}, {"kDirection", direction}}},
                        ntt::kColumnPassRegisters};
    launch(queue, kernel, ntt::tile_grid(queue, last - first, products.blocks * shape.length(), 3),
           products.slots[slot], products.prime, std::countr_zero(shape.length()) - last, first, roots,
           products.twists);
  };
  const int columns = shape.pass_stages();
  const int outer = columns <= ntt::kMaxPassStages ? 0 : columns / 2;

  for (int slot = 0; slot < products.operands; ++slot) {
    run_columns(ntt::kForward, slot, 0, outer);
    run_columns(ntt::kForward, slot, outer, columns);
  }
  ntt::RowWork work{products.blocks, products.step_count, {}, {}, {}, products.twists, products.prime};
  std::ranges::copy(products.steps, work.steps);
  for (int slot = 0; slot <= kMaxSteps; ++slot) work.slots[slot] = {products.slots[slot], products.blocks};
  ntt::multiply_rows(queue, {shape, roots}, work);
  for (const Step& step : std::span(products.steps, products.step_count)) {
    if (step.result < 0) continue;
    run_columns(ntt::kInverse, step.result, outer, columns);
    run_columns(ntt::kInverse, step.result, 0, outer);
  }
}

void add_columns(Queue& queue, const remainders::ColumnSum& sum, u64* scratch) {
  const Window window = window_of(sum.out, 0, scratch, kGroupLimbs);
  AddressList residues{};
  std::ranges::copy(sum.residues, residues.begin());
  launch(queue, {"column_sum", "kernels/remainders/column_sum.cl"},
         {ceil_div(sum.out.size, ntt::kRunLimbs), ntt::kRunColumns, 15}, window, sum.limb_below, residues,
         sum.fractions, sum.plan);
  settle_carries(queue, window);
}

}  // namespace pidigits::gpu
