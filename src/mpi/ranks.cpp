#include "mpi/ranks.hpp"

#include "bbp/sums.hpp"
#include "bigint/external/external_backend.hpp"
#include "engine/orders.hpp"
#include "mpi/pool.hpp"
#include "platform/host.hpp"

namespace pidigits::mpi {
namespace {

// A rank with one memory for both purposes offers half for each, where the others have two.
MemoryBudget smallest_budget(const std::vector<MemoryBudget>& budgets) {
  MemoryBudget min{UINT64_MAX, UINT64_MAX, std::ranges::all_of(budgets, &MemoryBudget::is_one_memory)};
  for (auto [device, host, is_one_memory] : budgets) {
    if (is_one_memory != min.is_one_memory) host = device /= 2;
    min.device = std::min(min.device, device);
    min.host = std::min(min.host, host);
  }
  return min;
}

// A RankReport as plain data.
struct RankFigures {
  Device device;
  std::array<char, 256> name;
  u64 device_peak, host_peak;
  double work;
  u64 sent;
};

}  // namespace

struct Ranks::Order {
  enum class Kind { dismiss, start, series, bbp, pool, report } kind = Kind::dismiss;
  Job job = {};
  TermRange range = {};
  SumLimbs in_pool = {};
  PoolPlan pool = {};
  bbp::Windows windows = {};
  bbp::Terms terms = {};
};

void Ranks::serve() {
  while (execute_next_order()) continue;
}

bool Ranks::execute_next_order() {
  const auto order = world_.receive<Order>(0, Tag::order);
  try {
    execute(order);
  } catch (const std::exception& error) {
    world_.report(error);
  }
  return order.kind != Order::Kind::dismiss;
}

void Ranks::execute(const Order& order) {
  switch (order.kind) {
    case Order::Kind::dismiss:
      return;
    case Order::Kind::start:
      world_.send(0, Tag::ready, open_own_device(order.job));
      sharing_.device = world_.receive<int>(0, Tag::ready);
      device_ = open_device(device_.device);
      return world_.send(0, Tag::ready, budget_of(job_, device_));
    case Order::Kind::series:
      return world_.send(0, Tag::result, sum_into_pool(*pool_calculator_, order.range, order.in_pool));
    case Order::Kind::bbp: {
      const std::vector<bbp::Sum> sums = own_bbp_sums(order.windows, order.terms);
      return world_.send_bytes(0, Tag::result, std::as_bytes(std::span(sums)));
    }
    case Order::Kind::pool:
      return serve_pool(order.pool);
    case Order::Kind::report: {
      RankFigures figures{device_.device, {}, device_peak_, peak_host_memory(), work_, world_.sent()};
      device_.name.copy(figures.name.data(), figures.name.size() - 1);
      return world_.send(0, Tag::result, figures);
    }
  }
}

void Ranks::order_all(const Order& order) const {
  for (int rank = 1; rank < size(); ++rank) world_.send(rank, Tag::order, order);
}

void Ranks::dismiss() const { order_all({}); }

DeviceInfo Ranks::start(const Job& job) {
  order_all({.kind = Order::Kind::start, .job = job});
  // Rank 0 gathers the placements itself: inside a collective call it would not hear that a rank has failed.
  std::vector<Placement> placements{open_own_device(job)};
  for (int rank = 1; rank < size(); ++rank) placements.push_back(world_.receive<Placement>(rank, Tag::ready));
  sharing_.device = ranks_on_device(placements.front(), placements);
  has_cpu_transform_ = std::ranges::all_of(placements, &Placement::has_cpu_transform);
  for (int rank = 1; rank < size(); ++rank) {
    world_.send(rank, Tag::ready, ranks_on_device(placements[rank], placements));
  }
  device_ = open_device(device_.device);  // the others' contexts now count against the free memory
  std::vector<MemoryBudget> budgets{budget_of(job_, device_)};
  for (int rank = 1; rank < size(); ++rank) budgets.push_back(world_.receive<MemoryBudget>(rank, Tag::ready));
  min_budget_ = smallest_budget(budgets);
  return device_;
}

Placement Ranks::open_own_device(const Job& job) {
  job_ = job;
  job_.checkpoints = nullptr;
  job_.constant = nullptr;
  job_.swap = nullptr;
  job_.tamper = nullptr;
  job_.team = this;
  sharing_.host = world_.local_size();
  // "auto" takes no integrated card, which the ranks of its machine would have to share.
  Device device = job.device.value_or(Device{});
  if (!job.device || device.named != Device::Named::by_index) {
    const std::vector<Device> cards = cards_named(job.device.value_or(*parse_device("gpu")));
    if (!cards.empty()) device = cards[world_.local_rank() % cards.size()];
  }
  device_ = open_device(device);
  if (!job.device && device.kind == DeviceKind::opencl && device_.integrated) device_ = describe_host();
  return {card_uuid(device_.device), world_.local_size(),
          device_.device.kind == DeviceKind::cpu &&
              choose_multiplier(device_, job.multiplier, 1)->name() == "ntt"};
}

std::unique_ptr<ExternalStore> Ranks::open_pool(const PoolPlan& plan, std::unique_ptr<ExternalStore> disk) {
  order_all({.kind = Order::Kind::pool, .pool = plan});
  for (int rank = 1; rank < size(); ++rank) world_.receive<bool>(rank, Tag::ready);
  return std::make_unique<Pool>(world_, device_.device, plan.pooling, std::move(disk));
}

// This rank's ranges and trees are like rank 0's, so a little more than that one's memory suffices.
void Ranks::serve_pool(const PoolPlan& plan) {
  constexpr u64 kSpareBytes = 4 << 20;
  auto settings = CalculatorSettings::of(device_, job_.multiplier, job_.threads, 0);
  Tier own{.bytes = std::min(plan.device.bytes, plan.arena_bytes / 4 * 5 + kSpareBytes),
           .max_buffer = device_.max_buffer};
  if (!settings.multiplier->allocates()) own.planned = own.bytes;
  settings.tiers = {own, plan.pool};
  settings.pooling = plan.pooling;
  settings.pooling.rank = world_.rank();
  Calculator calculator(settings,
                        [&] { return std::make_unique<Pool>(world_, device_.device, plan.pooling); });
  calculator.on_work([this] { poll(); });
  auto& pool = static_cast<Pool&>(calculator.external_backend()->store());
  const auto execute_other_orders = [this] {
    if (world_.sender(0, Tag::order)) execute_next_order();
  };
  pool_calculator_ = &calculator;
  world_.send(0, Tag::ready, true);
  try {
    while (std::optional<StepOrder> order = pool.next_order(execute_other_orders))
      pool.answer(execute_order(calculator, std::move(*order)));
  } catch (const std::exception& error) {
    world_.report(error);
    world_.wait_until(
        [] { return false; });  // messages still use this rank's memory, until rank 0 ends the job
  }
  pool_calculator_ = nullptr;
  work_ += calculator.own_work();
  if (settings.device.kind != DeviceKind::cpu)
    device_peak_ =
        std::max(device_peak_, settings.tiers.front().planned.value_or(0) + settings.fixed_bytes());
}

std::vector<RankReport> Ranks::reports(RankReport own) {
  order_all({.kind = Order::Kind::report});
  own.sent = world_.sent();
  std::vector<RankReport> all{std::move(own)};
  for (int rank = 1; rank < size(); ++rank) {
    const auto [device, name, device_peak, host_peak, work, sent] =
        world_.receive<RankFigures>(rank, Tag::result);
    all.push_back({{device, name.data()}, device_peak, host_peak, work, sent});
  }
  return all;
}

void Ranks::order(const TermRange& range, const SumLimbs& in_pool) {
  world_.send(range.rank, Tag::order, Order{.kind = Order::Kind::series, .range = range, .in_pool = in_pool});
}

SumResidues Ranks::collect(const TermRange& range) {
  return world_.receive<SumResidues>(range.rank, Tag::result);
}

// Neighbouring terms cost the same, so each rank takes an equal part of a round.
std::vector<bbp::Sum> Ranks::own_bbp_sums(const bbp::Windows& windows, bbp::Terms terms) const {
  const Portion part{static_cast<u64>(world_.rank()), static_cast<u64>(size())};
  return partial_sums(device_.device, job_.threads, windows,
                      {terms.begin + part.first(terms.size()), terms.begin + part.last(terms.size())});
}

std::vector<bbp::Sum> Ranks::bbp_sums(const bbp::Windows& windows, bbp::Terms terms) {
  order_all({.kind = Order::Kind::bbp, .windows = windows, .terms = terms});
  std::vector<bbp::Sum> sums = own_bbp_sums(windows, terms);
  std::vector<bbp::Sum> parts(sums.size());
  for (int rank = 1; rank < size(); ++rank) {
    world_.receive_bytes(world_.wait(rank, Tag::result), Tag::result,
                         std::as_writable_bytes(std::span(parts)));
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += parts[i];
  }
  return sums;
}

}  // namespace pidigits::mpi
