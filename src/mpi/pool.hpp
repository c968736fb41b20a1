// The external tier that the ranks pool. Stripes of it are dealt out to them in turn, so that any long
// transfer keeps all their links busy. A rank's first stripes lie on its card, if it has one, and the others
// in its host. Beyond the pooled bytes it goes on in rank 0's swap files, if there are any.
//
// A rank asks a stripe's owner for it, and the owner answers whenever it polls: between products, and in
// every wait. MPI's one-sided calls would need no answer, but its usual builds lack them over TCP.
#pragma once

#include <mpi.h>

#include <list>
#include <optional>

#include "bigint/external/store.hpp"
#include "bigint/memory/tier.hpp"
#include "mpi/world.hpp"
#include "platform/device.hpp"
#include "platform/gpu_queue.hpp"
#include "platform/pages.hpp"

namespace pidigits::mpi {

class Pool final : public ExternalStore {
 public:
  // Every rank makes one, of the same size. That of rank 0 ends the others' work as it goes.
  Pool(World& world, Device device, const Pooling& pooling, std::unique_ptr<ExternalStore> disk = nullptr);
  ~Pool() override;

  void attach(Backend& device) override;
  bool reaches_card() const override { return reaches_card_; }
  std::future<void> start(Transfer transfer, std::vector<Extent> extents) override;
  StepAnswers share(const StepOrder& order, const std::function<StepAnswers()>& own_part) override;
  void wait_for_all() override;
  std::future<void> exchange(const Parcels& sent, const Parcels& received) override;

  // For the other ranks: waits for the next step, of which there is none once the pool closes, and calls
  // `meanwhile` now and then. Each step is then answered.
  std::optional<StepOrder> next_order(const std::function<void()>& meanwhile);
  void answer(const StepAnswers& own);

 private:
  // A part of one stripe.
  struct Segment {
    u64 offset, bytes;
  };
  // Another rank's request, while its bytes travel.
  struct Service {
    int client;
    Transfer transfer;
    std::vector<MPI_Request> messages = {};
  };
  struct Header;

  int owner_of(u64 offset) const;
  // Within its owner's part.
  u64 place_of(u64 offset) const;
  bool is_on_card(u64 offset) const { return offset < pooled_bytes_ && place_of(offset) < card_bytes_; }
  std::byte* address_of(u64 offset) const;
  void transfer_own(Transfer transfer, const Extent& extent);
  MPI_Request post(bool sends, std::span<std::byte> bytes, int rank, Tag tag) const;
  bool serve();
  void accept(Service& service, const std::vector<Segment>& segments);
  void finish(std::span<MPI_Request> messages, const std::function<void()>& meanwhile = {}) const;
  void broadcast(std::span<std::byte> bytes, const std::function<void()>& meanwhile = {}) const;
  StepAnswers gather(const StepAnswers& own);

  World& world_;
  u64 pooled_bytes_, stripe_bytes_, card_bytes_;
  bool reaches_card_;
  Pages pages_;
  gpu::Queue* queue_ = nullptr;
  std::vector<gpu::Array<std::byte>> card_stripes_;  // apart, since OpenCL limits a buffer's size
  MappedMemory staging_;                             // for a stripe between the card and a message
  std::unique_ptr<ExternalStore> disk_;
  std::list<Service> services_;
};

}  // namespace pidigits::mpi
