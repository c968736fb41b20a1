// The four steps of a product by remainders on the CPU's cores.
//
// They keep the GPU's five primes, and so its tables and plans. A coefficient then takes 20 bytes of a disk
// or a network, and 4 at a time, where three 50-bit primes would take 24, and 8 at a time.
#pragma once

#include "kernels/ntt/cpu/kernels.hpp"
#include "kernels/remainders/operations.hpp"

namespace pidigits::cpu {

// The widest vector unit's. Null where there is none, which selects the GPU's arithmetic, a word at a time.
const cpu_ntt::Kernels* widest_kernels();

void evaluate(int threads, const remainders::Evaluation& evaluation,
              const cpu_ntt::Kernels* kernels = widest_kernels());
// There is a workspace for each thread.
void multiply_blocks(std::span<cpu_ntt::Workspace> workspaces, const remainders::BlockProducts& products,
                     const cpu_ntt::Kernels* kernels = widest_kernels());
void interpolate(int threads, const remainders::Interpolation& interpolation,
                 const cpu_ntt::Kernels* kernels = widest_kernels());
void add_columns(int threads, const remainders::ColumnSum& sum);

}  // namespace pidigits::cpu
