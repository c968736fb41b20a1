// A device's back end, memory and multiplier, working together. Every algorithm on long numbers is written
// once, over this class. One thread at a time uses it.
#pragma once

#include <initializer_list>

#include "bigint/backend/backend.hpp"
#include "bigint/backend/traits.hpp"
#include "bigint/check_log.hpp"
#include "bigint/external/store.hpp"
#include "bigint/memory/memory.hpp"
#include "bigint/multiply/multiplier.hpp"

namespace pidigits {

class ExternalBackend;

struct CalculatorSettings {
  Device device;
  int threads;  // of the CPU
  BackendTraits traits;
  std::shared_ptr<const Multiplier> multiplier;
  std::vector<Tier> tiers;  // the device's first
  Pooling pooling = {};

  // Of the device's memory, outside its arena.
  u64 fixed_bytes() const;

  // Settings that suit the device, and take at most `bytes` of its memory in all. `threads` may be 0, for
  // all; they are fewer where their stacks would take over a quarter of the address space.
  static CalculatorSettings of(const DeviceInfo& device, MultiplierChoice multiplier, int threads, u64 bytes);
};

// What a calculator has done so far.
struct Totals {
  double work = 0;            // of the products: see work_of
  double seconds = 0;         // estimated, for the products and for moving numbers between tiers
  double external_bytes = 0;  // that were read from an external tier, or written to it

  Totals operator+(const Totals& more) const {
    return {work + more.work, seconds + more.seconds, external_bytes + more.external_bytes};
  }
  Totals operator*(double factor) const { return {work * factor, seconds * factor, external_bytes * factor}; }
  // Where so many ranks do it at once.
  Totals shared_by(u64 ranks) const { return {work, seconds / static_cast<double>(ranks), external_bytes}; }
  Totals operator-(const Totals& earlier) const { return *this + earlier * -1; }
};

// Saves the transform of an operand that recurs in products of one shape. It is empty until the first.
struct KeptSpectrum {
  Buffer room;
  bool filled = false;
};

class Calculator {
 public:
  // A dry run computes nothing and needs no device, but takes memory and counts work exactly as the real
  // run would. One that is sampled goes through only some of a very long job's like steps, and so gives
  // estimates.
  enum class Mode { real, dry_run, sampled };

  explicit Calculator(const CalculatorSettings& settings, Mode mode = Mode::real);
  // For settings with an external tier.
  Calculator(const CalculatorSettings& settings, const StoreMaker& make_store);

  // Uninitialised. Throws ResourceError.
  Buffer allocate(u64 size, u64 count = 1) { return memory_.allocate(size, count); }

  void combine(const Combination& sum);
  void zero(const Limbs& x) { combine({x}); }
  // Between single numbers of one size.
  void copy(const Limbs& to, const Limbs& from);
  // For numbers that will wait a while. Where a planned job is short of room, they move into the gaps below
  // them, so that the free memory is in one piece. Views of them become invalid.
  void compact(std::vector<Buffer*> numbers);
  // Up to three products of batches of one count. An operand that recurs is transformed once, if the terms
  // that share it follow one another.
  void multiply(std::initializer_list<Product> products);
  // Of two different single numbers, with a window that lies within their product. Every product with this
  // `kept` has the same y, and the same sizes and window.
  void multiply(const Product& product, KeptSpectrum& kept);

  Backend& backend();
  // None without an external tier, and in a dry run.
  ExternalBackend* external_backend();
  Memory& memory() { return memory_; }
  const Memory& memory() const { return memory_; }
  const CalculatorSettings& settings() const { return settings_; }
  const Totals& totals() const { return totals_; }
  CheckLog& checks() { return checks_; }
  // The work that this process did itself, where ranks share products.
  double own_work() const { return totals_.work - work_of_others_; }
  void leave_to_others(double work) { work_of_others_ += work; }
  // On rank 0: has so many ranks do their portions of the step, this one by calling `own_portion`.
  StepAnswers share(const SharedStep& step, u64 ranks,
                    const std::function<StepAnswers(Portion)>& own_portion);

  // Work outside the calculator, such as files and messages, is left out of a dry run.
  bool is_dry_run() const { return mode_ != Mode::real; }
  // Whether work on so many limbs, a batch at a time, is to be sampled.
  bool samples(u64 limbs) const;
  // Counts steps that were left out for that reason.
  void count_left_out(const Totals& steps);
  bool has_left_out() const { return has_left_out_; }
  // Calls `step` with 0 to count - 1. The steps are alike, and together work on so many limbs.
  void repeat(u64 count, u64 limbs, const std::function<void(u64)>& step);
  // In bytes, with the fixed needs.
  u64 peak_memory() const { return memory_.peak_bytes(Memory::kDevice) + settings_.fixed_bytes(); }
  // The limbs of a tree's level that is best done as one batch.
  u64 batch_limit() const { return std::min(memory_.batch_limit(), settings_.traits.max_batch_limbs); }
  // After a dry run: the settings with which the real run allocates its memory once.
  CalculatorSettings planned_settings() const;

  // Called after each product. It may throw.
  void on_work(std::function<void()> listener) { listener_ = std::move(listener); }
  // Called before each product and each use of the back end, for tests that damage numbers.
  void on_step(std::function<void()> listener) { step_listener_ = std::move(listener); }

  // For the planner: none where the multiplier cannot take the products as they are, in the memory that is
  // free; and the products of such an estimate.
  std::optional<Estimate> estimate_uncut(Products products, const Arena& device) const;
  std::optional<Estimate> estimate_uncut(Products products) const {
    return estimate_uncut(products, memory_.device_arena());
  }
  void multiply_uncut(Products products, const Estimate& estimate, const Spectrum& kept = {});
  // The limbs of the device that the carries of a sum take.
  u64 carry_scratch(const Limbs& out) const;
  // For the device to read or write so many bytes of a tier, or each of these numbers once.
  Totals cost_of_moving(std::size_t tier, u64 bytes) const;
  Totals cost_of_moving(std::initializer_list<Limbs> numbers) const;
  Totals cost_of_moving(Products products) const;
  // The same for x, in a step on the limbs of `along`. Ranks move nothing for the stripes that they hold.
  Totals cost_of_moving_along(const Limbs& x, const Limbs& along) const;
  // Adds to the totals, and calls the listener.
  void count_work(const Totals& done);

 private:
  Calculator(const CalculatorSettings& settings, Mode mode, const StoreMaker& make_store);

  void multiply_through_copies(Products products, const Limbs& scratch, const Spectrum& kept);

  CalculatorSettings settings_;
  Mode mode_;
  std::unique_ptr<Backend> backend_;
  std::unique_ptr<Backend> external_backend_;
  Multiplier::Kernel kernel_;
  Memory memory_;
  Totals totals_;
  double work_of_others_ = 0;
  bool has_left_out_ = false;
  CheckLog checks_;
  std::function<void()> listener_, step_listener_;
};

inline std::vector<u64> download(Calculator& calculator, const Limbs& x) {
  return download(calculator.backend(), x);
}

}  // namespace pidigits
