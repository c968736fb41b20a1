// What a device does with batches of limbs, apart from the products that fit a Multiplier. Operations take
// effect in order, but may return before they are done. One thread at a time uses a back end.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "bigint/memory/storage.hpp"
#include "kernels/limbs/digit_leaf.hpp"
#include "kernels/limbs/limb_divisor.hpp"
#include "kernels/remainders/operations.hpp"
#include "kernels/series/leaf.hpp"
#include "platform/device.hpp"

namespace pidigits {

namespace cpu_ntt {
struct Workspace;
}

class Backend {
 public:
  virtual ~Backend() = default;

  // Memory that this device can work on. It must not outlive the back end.
  virtual std::unique_ptr<Storage> make_storage(u64 planned_bytes) = 0;
  // Likewise, for a card's host tier, and for the pieces of an external one.
  virtual MappedMemory map_host_memory(u64 bytes, MappedMemory::Use use) = 0;

  // `scratch` has the size that the back end's traits state.
  virtual void combine(const Combination& sum, const Limbs& scratch) = 0;
  virtual void combine_bits(const BitOperation& operation) = 0;
  virtual void divide_by_limb(const LimbDivision& division, const Limbs& scratch) = 0;
  virtual void sum_leaves(const Leaves& leaves) = 0;
  // Fills each item of `text` with the leading digits of a fraction of at most kMaxLeafLimbs limbs.
  virtual void write_digits(const Limbs& text, const Limbs& fractions, int base) = 0;

  // Between single numbers of one size, in any tiers.
  virtual void copy(const Limbs& to, const Limbs& from) = 0;

  // The steps of a long product. `scratch` is that of a Combination.
  virtual void evaluate(const remainders::Evaluation& evaluation) = 0;
  virtual void multiply_blocks(const remainders::BlockProducts& products) = 0;
  virtual void interpolate(const remainders::Interpolation& interpolation) = 0;
  virtual void add_columns(const remainders::ColumnSum& sum, const Limbs& scratch) = 0;

  // These take single numbers, and wait for the work before them.
  virtual void upload(const Limbs& to, const u64* from) = 0;
  virtual void download(u64* to, const Limbs& from) = 0;
  virtual u64 bit_length(const Limbs& x) = 0;
  virtual Residue residue(const Limbs& x) = 0;
  virtual DigitTally tally(const Limbs& text, int base) = 0;
  // Hands the first `length` bytes of the text to `take`, in pieces.
  virtual void deliver(const Limbs& text, u64 length, const std::function<void(std::string_view)>& take) = 0;
  virtual void synchronize() = 0;
};

// It owns a workspace of the transform for each thread.
std::unique_ptr<Backend> make_cpu_backend(int threads);
std::span<cpu_ntt::Workspace> workspaces_of(const Backend& cpu_backend);

// It owns a queue on that GPU.
std::unique_ptr<Backend> make_gpu_backend(Device device);
gpu::Queue& queue_of(const Backend& gpu_backend);

// It computes nothing, and answers with arbitrary values.
std::unique_ptr<Backend> make_dry_run_backend();

inline std::vector<u64> download(Backend& backend, const Limbs& x) {
  std::vector<u64> limbs(x.size);
  if (x.size != 0) backend.download(limbs.data(), x);
  return limbs;
}

}  // namespace pidigits
