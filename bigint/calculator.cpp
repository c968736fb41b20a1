#include "bigint/calculator.hpp"

#include <cmath>

#include "bigint/external/external_backend.hpp"
#include "bigint/multiply/planner.hpp"
#include "bigint/multiply/schedule.hpp"
#include "bigint/self_test.hpp"
#include "platform/host.hpp"
#include "platform/threads.hpp"

namespace pidigits {
namespace {

constexpr double kSecondsBetweenWaits = 0.05;  // as estimated

std::unique_ptr<Backend> make_backend(const CalculatorSettings& settings) {
  if (settings.device.kind == DeviceKind::cpu) return make_cpu_backend(settings.threads);
  require_sound_device(settings.device);
  return make_gpu_backend(settings.device);
}

// Each once. No multiplier can reach them, so they get copies on the device.
std::vector<Limbs> external_numbers_of(Products products) {
  std::vector<Limbs> numbers = numbers_of(products);
  std::erase_if(numbers, [](const Limbs& x) { return !is_external(x.data); });
  return numbers;
}

}  // namespace

u64 CalculatorSettings::fixed_bytes() const {
  const Tier& last = tiers.back();
  const u64 workspace = last.is_external() ? PieceWorkspace(traits, last.piece_bytes).bytes() : 0;
  return traits.fixed_bytes + multiplier->fixed_bytes() + workspace + pooling.card_bytes;
}

CalculatorSettings CalculatorSettings::of(const DeviceInfo& device, MultiplierChoice multiplier, int threads,
                                          u64 bytes) {
  threads = thread_count(threads);
  if (device.device.kind == DeviceKind::cpu) {
    const u64 space = free_address_space();
    const u64 per_thread = thread_address_bytes(choose_multiplier(device, multiplier, 1)->allocates());
    threads = static_cast<int>(std::min<u64>(threads, 1 + space / 4 / per_thread));
    bytes = std::min(bytes, space - (threads - 1) * per_thread);
  }
  const BackendTraits traits = BackendTraits::of(device, threads);
  CalculatorSettings settings{device.device,
                              threads,
                              traits,
                              choose_multiplier(device, multiplier, threads),
                              {Tier{.max_buffer = device.max_buffer}}};
  settings.tiers.front().bytes = bytes - std::min(bytes, settings.fixed_bytes());
  return settings;
}

Calculator::Calculator(const CalculatorSettings& settings, Mode mode) : Calculator(settings, mode, nullptr) {}

Calculator::Calculator(const CalculatorSettings& settings, const StoreMaker& make_store)
    : Calculator(settings, Mode::real, make_store) {}

Calculator::Calculator(const CalculatorSettings& settings, Mode mode, const StoreMaker& make_store)
    : settings_(settings),
      mode_(mode),
      backend_(is_dry_run() ? make_dry_run_backend() : make_backend(settings)),
      external_backend_(is_dry_run() || !settings.tiers.back().is_external()
                            ? nullptr
                            : std::make_unique<ExternalBackend>(*backend_, settings.traits,
                                                                settings.tiers.back().piece_bytes,
                                                                settings.pooling, make_store)),
      kernel_(is_dry_run() ? nullptr : settings.multiplier->load(*backend_)),
      memory_(settings.tiers, settings.pooling,
              backend_->make_storage(settings.tiers.front().planned.value_or(0)),
              [this](u64 bytes) { return backend_->map_host_memory(bytes, MappedMemory::Use::kernels); }) {}

Backend& Calculator::backend() {
  if (step_listener_) step_listener_();
  return external_backend_ ? *external_backend_ : *backend_;
}

ExternalBackend* Calculator::external_backend() {
  return static_cast<ExternalBackend*>(external_backend_.get());
}

StepAnswers Calculator::share(const SharedStep& step, u64 ranks,
                              const std::function<StepAnswers(Portion)>& own_portion) {
  if (ranks == 1 || is_dry_run()) return own_portion({0, ranks});
  return external_backend()->store().share({step}, [&] { return own_portion({0, ranks}); });
}

bool Calculator::samples(u64 limbs) const {
  constexpr u64 kMaxBatches = 512;  // whose dry run takes about a tenth of a second
  return mode_ == Mode::sampled && limbs / kMaxBatches > batch_limit();
}

void Calculator::count_left_out(const Totals& steps) {
  has_left_out_ = true;
  count_work(steps);
}

void Calculator::repeat(u64 count, u64 limbs, const std::function<void(u64)>& step) {
  const u64 done = count > 1 && samples(limbs) ? 1 : count;
  const Totals before = totals_;
  for (u64 i = 0; i < done; ++i) step(i);
  if (done != count) count_left_out((totals_ - before) * static_cast<double>(count - 1));
}

CalculatorSettings Calculator::planned_settings() const {
  CalculatorSettings planned = settings_;
  for (std::size_t tier = 0; tier < planned.tiers.size(); ++tier)
    planned.tiers[tier].planned = memory_.peak_bytes(tier);
  // One block would keep every page that was ever touched, while the multiplier took its own memory beside
  // it.
  if (settings_.multiplier->allocates()) planned.tiers.front().planned.reset();
  return planned;
}

// The pieces of an external sum have a workspace of their own.
u64 Calculator::carry_scratch(const Limbs& out) const {
  return is_external(out.data) ? 0 : settings_.traits.combination_scratch(out);
}

void Calculator::combine(const Combination& sum) {
  if (sum.out.size == 0) return;
  backend().combine(sum, memory_.allocate_on_device(carry_scratch(sum.out)));
  for (const Limbs& x : {sum.out, sum.a.x.low(sum.out.size), sum.b.x.low(sum.out.size)})
    totals_ = totals_ + cost_of_moving_along(x, sum.out);
}

void Calculator::copy(const Limbs& to, const Limbs& from) {
  if (to.size != 0) backend().copy(to, from);
  totals_ = totals_ + cost_of_moving({to, from});
}

void Calculator::compact(std::vector<Buffer*> numbers) {
  const bool is_one_block =
      is_dry_run() ? !settings_.multiplier->allocates() : settings_.tiers.front().planned.has_value();
  if (!is_one_block) return;
  std::ranges::sort(numbers, {}, [](const Buffer* x) { return Memory::place_of(*x); });
  for (Buffer* x : numbers) {
    const Limbs from = *x;
    const auto [tier, offset] = Memory::place_of(*x);
    if (!memory_.move_down(*x)) continue;
    const auto [new_tier, new_offset] = Memory::place_of(*x);
    const u64 step = new_tier == tier ? offset - new_offset : from.size;
    for (u64 done = 0; done < from.size; done += step)
      copy(x->from(done).low(step), from.from(done).low(step));
  }
}

void Calculator::multiply(std::initializer_list<Product> products) { plan_and_multiply(*this, products); }

void Calculator::multiply(const Product& product, KeptSpectrum& kept) {
  const std::optional<Estimate> estimate = estimate_uncut({&product, 1});
  if (!estimate || memory_.ranks() > 1) return multiply({product});
  if (const u64 size = kept.filled ? 0 : settings_.multiplier->spectrum_size(product);
      size != 0 && memory_.device_arena().holds({4 * size, estimate->memory()})) {
    kept.room = memory_.allocate_on_device(size);
    memory_.detach(kept.room);
  }
  multiply_uncut({&product, 1}, *estimate, {kept.room, kept.filled});
  kept.filled = kept.room.size != 0;
}

std::optional<Estimate> Calculator::estimate_uncut(Products products, const Arena& device) const {
  std::optional<Estimate> estimate = settings_.multiplier->estimate(products);
  if (!estimate) return std::nullopt;
  for (const Limbs& x : external_numbers_of(products))
    estimate->scratch += round_up(x.size, Arena::kAlignment);
  return estimate->memory() <= device.room() ? estimate : std::nullopt;
}

void Calculator::multiply_uncut(Products products, const Estimate& estimate, const Spectrum& kept) {
  if (step_listener_) step_listener_();
  if (estimate.own_memory != 0) {
    // GMP ends the process where an allocation fails. This one, given back at once, throws instead.
    memory_.allocate_on_device(estimate.memory());
  }
  if (const Buffer scratch = memory_.allocate_on_device(estimate.scratch); kernel_)
    external_backend_ ? multiply_through_copies(products, scratch, kept) : kernel_(products, scratch, kept);

  count_work(Totals{work_of(products), estimate.seconds} + cost_of_moving(products));
}

void Calculator::multiply_through_copies(Products products, const Limbs& scratch, const Spectrum& kept) {
  std::vector<Product> local(products.begin(), products.end());
  Limbs rest = scratch;
  for (const Limbs& x : external_numbers_of(products)) {
    const Limbs copy = rest.low(x.size);
    rest = rest.from(round_up(x.size, Arena::kAlignment));
    if (std::ranges::count(products, x, &Product::out) == 0) backend().copy(copy, x);
    replace_number(local, x, copy);
  }
  kernel_(local, rest, kept);
  for (std::size_t i = 0; i < local.size(); ++i) {
    if (local[i].out != products[i].out) backend().copy(products[i].out, local[i].out);
  }
}

Totals Calculator::cost_of_moving(std::size_t tier, u64 bytes) const {
  const auto amount = static_cast<double>(bytes);
  return {0, amount * memory_.tier(tier).byte_seconds, memory_.tier(tier).is_external() ? amount : 0};
}

Totals Calculator::cost_of_moving(std::initializer_list<Limbs> numbers) const {
  Totals cost;
  for (const Limbs& x : numbers)
    cost = cost + cost_of_moving(memory_.tier_of(x), x.size * x.count * sizeof(u64));
  return cost;
}

Totals Calculator::cost_of_moving(Products products) const {
  Totals cost;
  for (const auto& [out, terms, first] : products)
    cost = cost + cost_of_moving({out, terms[0].x, terms[0].y, terms[1].x, terms[1].y});
  return cost;
}

Totals Calculator::cost_of_moving_along(const Limbs& x, const Limbs& along) const {
  const u64 ranks = memory_.ranks_at(along);
  return ranks > 1 && x.data == along.data ? Totals{} : cost_of_moving({x}).shared_by(ranks);
}

void Calculator::count_work(const Totals& done) {
  const double before = totals_.seconds;
  totals_ = totals_ + done;
  if (!listener_) return;
  // Waiting now and then keeps the listener's idea of progress true.
  if (std::floor(totals_.seconds / kSecondsBetweenWaits) > std::floor(before / kSecondsBetweenWaits))
    backend_->synchronize();
  listener_();
}

}  // namespace pidigits
