#include "mpi/ranks.hpp"

#include <fmt/format.h>

#include "bbp/sums.hpp"
#include "engine/plan.hpp"
#include "mpi/transfer.hpp"
#include "platform/cuda/cards.hpp"
#include "platform/error.hpp"

namespace pidigits::mpi {
namespace {

int card_count() {
  if constexpr (kHasCuda) return cuda::card_count();
  return 0;
}

std::optional<cuda::CardUuid> uuid_of(Device device) {
  if constexpr (kHasCuda) {
    if (device.kind == DeviceKind::cuda) return cuda::card_uuid(device.index);
  }
  return std::nullopt;
}

}  // namespace

struct Ranks::Order {
  enum class Kind { dismiss, enlist, series, bbp } kind = Kind::dismiss;
  Job job = {};
  OpenCl opencl = OpenCl::refused;
  Share share = {};
  bbp::Windows windows = {};
  bbp::Terms terms = {};
};

void Ranks::serve() {
  for (;;) {
    const int from = world_.wait(kAnyRank, Tag::order);
    const auto order = world_.receive<Order>(from, Tag::order);
    if (order.kind == Order::Kind::dismiss) return;
    try {
      obey(order, from);
    } catch (const std::exception& error) {
      world_.report(error);
    }
  }
}

void Ranks::obey(const Order& order, int from) {
  if (order.kind == Order::Kind::enlist) {
    world_.send(from, Tag::ready, open_own_device(order.job, order.opencl));
    sharing_.device = world_.receive<int>(from, Tag::ready);
  } else if (order.kind == Order::Kind::series) {
    sum_for(from, order.share);
  } else {
    const std::vector<bbp::Sum> sums = own_bbp_sums(order.windows, order.terms);
    world_.send_bytes(from, Tag::result, std::as_bytes(std::span(sums)));
  }
}

void Ranks::dismiss() const {
  for (int rank = 1; rank < size(); ++rank) world_.send(rank, Tag::order, Order{});
}

DeviceInfo Ranks::enlist(const Job& job, OpenCl opencl) {
  for (int rank = 1; rank < size(); ++rank) {
    world_.send(rank, Tag::order, Order{.kind = Order::Kind::enlist, .job = job, .opencl = opencl});
  }
  // Rank 0 gathers the seats itself: inside a collective call it would not hear that a rank has failed.
  std::vector<Seat> seats{open_own_device(job, opencl)};
  for (int rank = 1; rank < size(); ++rank) seats.push_back(world_.receive<Seat>(rank, Tag::ready));
  sharing_.device = ranks_on_device(seats.front(), seats);
  for (int rank = 1; rank < size(); ++rank) {
    world_.send(rank, Tag::ready, ranks_on_device(seats[rank], seats));
  }
  return device_ = open_device(device_.device);  // the others' contexts now count against the free memory
}

Seat Ranks::open_own_device(const Job& job, OpenCl opencl) {
  job_ = job;
  job_.checkpoints = nullptr;
  job_.constant = nullptr;
  job_.team = this;
  sharing_.host = world_.local_size();
  Device device = job.device.value_or(Device{});
  if (const int cards = !job.device || device.any_card ? card_count() : 0; cards != 0) {
    device = {DeviceKind::cuda, world_.local_rank() % cards};
  }
  device_ = open_fastest_device(device, 0, job.threads, opencl);
  return {uuid_of(device_.device), world_.local_size()};
}

void Ranks::order(const Share& share) {
  world_.send(share.rank, Tag::order, Order{.kind = Order::Kind::series, .share = share});
}

void Ranks::collect(const Share& share, Backend& backend, const PartialSum& into) {
  receive_sum(world_, share.rank, backend, into);
}

void Ranks::sum_for(int parent, const Share& share) {
  const auto sum = [&](Calculator& calculator) {
    Observer nobody;
    Checkpoints none(nullptr, share.precision, calculator, nobody);
    return sum_share({calculator, nobody, none, this}, share);
  };
  retry_with_less_pinning(job_, [&](const Job& job) {
    const std::optional<Plan> plan = try_plan(job, device_, sum);
    if (!plan) {
      throw ResourceError(fmt::format("not enough memory on {} for terms {} to {}", device_id(device_.device),
                                      share.first, share.last - 1));
    }
    Calculator calculator(plan->settings);
    send_sum(world_, parent, calculator.backend(), sum(calculator));
  });
}

// Neighbouring terms cost the same, so each rank takes an equal part of a round.
std::vector<bbp::Sum> Ranks::own_bbp_sums(const bbp::Windows& windows, bbp::Terms terms) const {
  const auto start = [&](u64 rank) {
    return terms.begin + static_cast<u64>(u128{terms.size()} * rank / size());
  };
  return partial_sums(device_.device, job_.threads, windows,
                      {start(world_.rank()), start(world_.rank() + 1)});
}

std::vector<bbp::Sum> Ranks::bbp_sums(const bbp::Windows& windows, bbp::Terms terms) {
  for (int rank = 1; rank < size(); ++rank) {
    world_.send(rank, Tag::order, Order{.kind = Order::Kind::bbp, .windows = windows, .terms = terms});
  }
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
