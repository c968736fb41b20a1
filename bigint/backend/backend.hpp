// The few operations on batches of limbs that a device must offer. Every algorithm is written once over them.
// They take effect in order, but may return before they are done. One thread at a time uses a back end.
#pragma once

#include <functional>
#include <initializer_list>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "bigint/memory/arena.hpp"
#include "bigint/multiply/multiplier.hpp"
#include "kernels/limbs/digit_leaf.hpp"
#include "kernels/series/leaf.hpp"
#include "platform/device.hpp"

namespace pidigits {

class Backend;

// Where a buffer lies: in the device's arena, or spilled to the one in host memory.
struct Place {
  bool spilled;
  u64 offset;
};

// Limbs that own their memory. A buffer must not outlive its back end.
class Buffer : public Limbs {
 public:
  Buffer() = default;

  // Narrows the view to a part of itself. The memory stays.
  void keep(const Limbs& part) { static_cast<Limbs&>(*this) = part; }

 private:
  friend class Backend;
  struct Release {
    Backend* backend;
    Place place;
    void operator()(u64* memory) const;
  };
  std::unique_ptr<u64, Release> memory_{nullptr, Release{nullptr, {}}};
};

// The limbs of the blocks into which long operands are cut, and of the tiles of blocks that are multiplied
// together.
struct Cut {
  u64 block, tile;
};

struct BackendSettings {
  DeviceKind kind = DeviceKind::cpu;
  Multiplier multiplier = Multiplier::automatic;
  int threads = 1;  // of the CPU

  // In bytes. Products are cut to fit the device. A long number spills to the host where it would reach into
  // the device's last `reserve` bytes, which are kept for the work on it.
  u64 memory_limit = 0;
  u64 spill_limit = 0;
  u64 reserve = 0;
  // The peaks that a rehearsal found, so that a GPU can allocate once. It needs them in order to spill.
  u64 planned_peak = 0;
  u64 planned_spill = 0;

  // Of a series' leaves: at most kSeriesLeafLimbs, and a power of two.
  u64 leaf_limbs = kSeriesLeafLimbs;

  // Settings that suit the device. `threads` may be 0, for all.
  static BackendSettings of(const DeviceInfo& device, Multiplier multiplier, int threads, u64 memory_limit);

  // "gmp", "ntt" or "cufft"
  std::string_view multiplier_name() const;
};

class Backend {
 public:
  explicit Backend(const BackendSettings& settings);
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  // Uninitialised. Throws ResourceError.
  Buffer allocate(u64 size, u64 count = 1);

  void combine(const Combination& sum);
  // Up to three products of batches of one count. An operand that recurs is transformed once, if the terms
  // that share it follow one another.
  void multiply(std::initializer_list<Product> products) { multiply_group(products); }

  virtual void sum_leaves(const Leaves& leaves) = 0;
  // Fills each item of `text` with the leading digits of a fraction of at most kMostLeafLimbs limbs.
  virtual void spell(const Limbs& text, const Limbs& fractions, int base) = 0;

  // These take single numbers. All but `upload` wait for the work before them.
  virtual void upload(const Limbs& to, const u64* from) = 0;
  virtual void download(u64* to, const Limbs& from) = 0;
  virtual u64 bit_length(const Limbs& x) = 0;
  virtual Residue residue(const Limbs& x) = 0;
  virtual DigitTally tally(const Limbs& text, int base) = 0;
  // Hands the first `length` bytes of the text to `take`, in pieces.
  virtual void deliver(const Limbs& text, u64 length, const std::function<void(std::string_view)>& take) = 0;
  virtual void synchronize() = 0;

  const BackendSettings& settings() const { return settings_; }
  // In bytes.
  u64 peak_memory() const;
  u64 peak_spill() const { return spill_.peak() * sizeof(u64); }
  // The limbs of a batch that is worked on within the device's memory, with room for all its scratch.
  u64 batch_limit() const;
  // The products so far, in limbs times their logarithm: roughly proportional to time.
  double work() const { return work_; }
  // Called after each product. It may throw.
  void on_work(std::function<void()> listener) { listener_ = std::move(listener); }

 private:
  friend class Buffer;

  // The memory for a place in an arena.
  virtual u64* map(Place place, u64 size) = 0;
  virtual void unmap(u64* memory) noexcept = 0;
  // `scratch` has the size that scratch.hpp states. Each window lies within its product.
  virtual void combine_whole(const Combination& sum, const Limbs& scratch) = 0;
  virtual void multiply_whole(std::span<const Product> products, const Limbs& scratch) = 0;

  Buffer buffer_at(Place place, u64 size, u64 count);
  Buffer allocate_on_device(u64 size);
  Arena& arena_of(Place place) { return place.spilled ? spill_ : arena_; }

  void multiply_group(std::span<const Product> products);
  void multiply_one(Product product);
  bool multiply_if_it_fits(std::span<const Product> products);
  bool fits_term_by_term(const Product& product) const;
  Cut choose_cut(const Product& product) const;
  void multiply_in_blocks(const Product& product);

  BackendSettings settings_;
  Arena arena_;
  Arena spill_;
  double work_ = 0;
  std::function<void()> listener_;
};

// For the device that this thread opened last.
std::unique_ptr<Backend> make_backend(const BackendSettings& settings);

// A back end that may use all of an open device's free memory.
std::unique_ptr<Backend> make_backend(const DeviceInfo& device, Multiplier multiplier = Multiplier::automatic,
                                      int threads = 0);

std::vector<u64> download(Backend& backend, const Limbs& x);

}  // namespace pidigits
