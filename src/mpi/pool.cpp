#include "mpi/pool.hpp"

#include <map>

#include "bigint/backend/backend.hpp"

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

namespace pidigits::mpi {
namespace {

Tag request_tag(ExternalStore::Transfer transfer) {
  return transfer == ExternalStore::Transfer::read ? Tag::read_request : Tag::write_request;
}

// Messages of one tag between two ranks keep their order, so each finds the receive that was posted for it.
Tag data_tag(ExternalStore::Transfer transfer) {
  return transfer == ExternalStore::Transfer::read ? Tag::read_data : Tag::write_data;
}

// Before version 5, Open MPI says yes even where its support is switched off, as in conda's build.
bool is_cuda_aware() {
#if (defined(MPIX_CUDA_AWARE_SUPPORT) && OMPI_MAJOR_VERSION >= 5) || defined(MPIX_GPU_SUPPORT_CUDA)
  return MPIX_Query_cuda_support() == 1;
#else
  return false;
#endif
}

bool have_arrived(std::span<MPI_Request> messages) {
  int done = 0;
  MPI_Testall(static_cast<int>(messages.size()), messages.data(), &done, MPI_STATUSES_IGNORE);
  return done != 0;
}

}  // namespace

struct Pool::Header {
  bool closes = false;
  SharedStep step = {};
  u64 addend_size = 0;
};

Pool::Pool(World& world, Device device, const Pooling& pooling, std::unique_ptr<ExternalStore> disk)
    : world_(world),
      pooled_bytes_(pooling.bytes),
      stripe_bytes_(pooling.stripe_bytes),
      card_bytes_(device.kind == DeviceKind::cpu ? 0 : pooling.card_bytes),
      reaches_card_(device.kind == DeviceKind::cuda && is_cuda_aware()),
      pages_(round_up(pooled_bytes_ / world.size() + 1, stripe_bytes_) - card_bytes_ + 1),
      disk_(std::move(disk)) {
  world_.on_poll([this] { return serve(); });
}

// After an error nobody is told: the job is about to be aborted.
Pool::~Pool() {
  world_.on_poll(nullptr);
  if (std::uncaught_exceptions() != 0) return;
  if (world_.rank() == 0) {
    Header header{.closes = true};
    MPI_Request message = MPI_REQUEST_NULL;
    MPI_Ibcast(&header, sizeof header, MPI_BYTE, 0, MPI_COMM_WORLD, &message);
    MPI_Wait(&message, MPI_STATUS_IGNORE);
  }
  MPI_Barrier(MPI_COMM_WORLD);  // so that no later order finds a rank still in this pool
}

void Pool::attach(Backend& device) {
  if (card_bytes_ == 0) return;
  queue_ = &queue_of(device);
  while (card_stripes_.size() < card_bytes_ / stripe_bytes_)
    card_stripes_.push_back(gpu::allocate<std::byte>(*queue_, stripe_bytes_));
  if (!reaches_card_) staging_ = device.map_host_memory(stripe_bytes_, MappedMemory::Use::downloads);
}

int Pool::owner_of(u64 offset) const {
  return offset < pooled_bytes_ ? static_cast<int>(offset / stripe_bytes_ % world_.size()) : 0;
}

u64 Pool::place_of(u64 offset) const {
  return offset / stripe_bytes_ / world_.size() * stripe_bytes_ + offset % stripe_bytes_;
}

std::byte* Pool::address_of(u64 offset) const {
  const u64 place = place_of(offset);
  if (is_on_card(offset)) return card_stripes_[place / stripe_bytes_].get() + place % stripe_bytes_;
  return static_cast<std::byte*>(pages_.data()) + (place - card_bytes_);
}

void Pool::transfer_own(Transfer transfer, const Extent& extent) {
  if (extent.offset >= pooled_bytes_)
    return disk_->start(transfer, {{extent.offset - pooled_bytes_, extent.bytes}}).get();
  std::byte *from = address_of(extent.offset), *to = extent.bytes.data();
  if (transfer == Transfer::write) std::swap(from, to);
  if (!is_on_card(extent.offset)) {
    std::copy_n(from, extent.bytes.size(), to);
  } else if (transfer == Transfer::read) {
    queue_->download(to, from, extent.bytes.size());
  } else {
    queue_->upload(to, from, extent.bytes.size());
  }
}

MPI_Request Pool::post(bool sends, std::span<std::byte> bytes, int rank, Tag tag) const {
  MPI_Request message = MPI_REQUEST_NULL;
  const auto size = static_cast<int>(bytes.size());
  if (sends) {
    world_.count_sent(bytes.size());
    MPI_Isend(bytes.data(), size, MPI_BYTE, rank, static_cast<int>(tag), MPI_COMM_WORLD, &message);
  } else {
    MPI_Irecv(bytes.data(), size, MPI_BYTE, rank, static_cast<int>(tag), MPI_COMM_WORLD, &message);
  }
  return message;
}

// Each owner gets one request, and each segment is a message straight to or from its place. A write is done
// when its owner says that it has arrived.
std::future<void> Pool::start(Transfer transfer, std::vector<Extent> extents) {
  std::map<int, std::vector<Segment>> requests;
  std::vector<MPI_Request> messages;
  std::vector<Extent> own;
  for (auto [offset, bytes] : extents) {
    for (u64 size = 0; !bytes.empty(); offset += size, bytes = bytes.subspan(size)) {
      size = std::min<u64>(bytes.size(), stripe_bytes_ - offset % stripe_bytes_);
      if (const int owner = owner_of(offset); owner == world_.rank()) {
        own.push_back({offset, bytes.first(size)});
      } else {
        requests[owner].push_back({offset, size});
        messages.push_back(post(transfer == Transfer::write, bytes.first(size), owner, data_tag(transfer)));
      }
    }
  }
  for (auto& [owner, segments] : requests) {
    messages.push_back(post(true, std::as_writable_bytes(std::span(segments)), owner, request_tag(transfer)));
    if (transfer == Transfer::write) messages.push_back(post(false, {}, owner, Tag::written));
  }
  for (const Extent& extent : own) transfer_own(transfer, extent);
  world_.poll();
  return std::async(std::launch::deferred, [this, requests = std::move(requests),
                                            messages = std::move(messages)]() mutable { finish(messages); });
}

bool Pool::serve() {
  for (const Transfer transfer : {Transfer::read, Transfer::write}) {
    while (const std::optional<int> client = world_.sender(kAnyRank, request_tag(transfer))) {
      std::vector<Segment> segments(world_.next_bytes(*client, request_tag(transfer)) / sizeof(Segment));
      world_.receive_bytes(*client, request_tag(transfer), std::as_writable_bytes(std::span(segments)));
      accept(services_.emplace_back(Service{*client, transfer}), segments);
    }
  }
  const bool has_clients = !services_.empty();
  // In order, so that a client that is told of one write knows which.
  std::vector<bool> is_waiting(world_.size());
  services_.remove_if([&](Service& service) {
    if (is_waiting[service.client] || !have_arrived(service.messages)) {
      is_waiting[service.client] = true;
      return false;
    }
    if (service.transfer == Transfer::write) world_.send_bytes(service.client, Tag::written, {});
    return true;
  });
  return has_clients;
}

// What MPI cannot reach, on the disk or the card, passes through the host one segment at a time. The client
// has posted its side already.
void Pool::accept(Service& service, const std::vector<Segment>& segments) {
  const bool sends = service.transfer == Transfer::read;
  for (const auto [offset, size] : segments) {
    if (is_on_card(offset) ? reaches_card_ : offset < pooled_bytes_) {
      service.messages.push_back(
          post(sends, {address_of(offset), size}, service.client, data_tag(service.transfer)));
      continue;
    }
    std::vector<std::byte> of_disk(is_on_card(offset) ? 0 : size);
    const std::span bytes(is_on_card(offset) ? staging_.for_host() : of_disk.data(), size);
    if (sends) transfer_own(service.transfer, {offset, bytes});
    MPI_Request message = post(sends, bytes, service.client, data_tag(service.transfer));
    MPI_Wait(&message, MPI_STATUS_IGNORE);
    if (!sends) transfer_own(service.transfer, {offset, bytes});
  }
}

void Pool::finish(std::span<MPI_Request> messages, const std::function<void()>& meanwhile) const {
  world_.wait_until([&] {
    if (meanwhile) meanwhile();
    return have_arrived(messages);
  });
}

void Pool::broadcast(std::span<std::byte> bytes, const std::function<void()>& meanwhile) const {
  if (bytes.empty()) return;
  MPI_Request message = MPI_REQUEST_NULL;
  MPI_Ibcast(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, 0, MPI_COMM_WORLD, &message);
  finish({&message, 1}, meanwhile);
}

void Pool::wait_for_all() {
  MPI_Request message = MPI_REQUEST_NULL;
  MPI_Ibarrier(MPI_COMM_WORLD, &message);
  finish({&message, 1});
}

StepAnswers Pool::gather(const StepAnswers& own) {
  StepAnswers all(world_.rank() == 0 ? world_.size() * own.size() : 0);
  // Even without answers, rank 0 must wait until all are done.
  if (own.empty()) {
    wait_for_all();
    return all;
  }
  const auto bytes = static_cast<int>(std::span(own).size_bytes());
  MPI_Request message = MPI_REQUEST_NULL;
  MPI_Igather(own.data(), bytes, MPI_BYTE, all.data(), bytes, MPI_BYTE, 0, MPI_COMM_WORLD, &message);
  finish({&message, 1});
  return all;
}

std::future<void> Pool::exchange(const Parcels& sent, const Parcels& received) {
  for (int rank = 0; rank < world_.size(); ++rank) {
    if (rank != world_.rank()) world_.count_sent(sent.sizes[rank] * sizeof(u64));
  }
  MPI_Request message = MPI_REQUEST_NULL;
  MPI_Ialltoallv(sent.limbs, sent.sizes.data(), sent.starts.data(), MPI_UINT64_T, received.limbs,
                 received.sizes.data(), received.starts.data(), MPI_UINT64_T, MPI_COMM_WORLD, &message);
  world_.poll();
  return std::async(std::launch::deferred, [this, message]() mutable { finish({&message, 1}); });
}

StepAnswers Pool::share(const StepOrder& order, const std::function<StepAnswers()>& own_part) {
  static_assert(std::is_trivially_copyable_v<Header>);
  Header header{false, order.step, order.short_addend.size()};
  std::vector<u64> addend = order.short_addend;
  broadcast(std::as_writable_bytes(std::span(&header, 1)));
  broadcast(std::as_writable_bytes(std::span(addend)));
  return gather(own_part());
}

std::optional<StepOrder> Pool::next_order(const std::function<void()>& meanwhile) {
  Header header;
  broadcast(std::as_writable_bytes(std::span(&header, 1)), meanwhile);
  if (header.closes) return std::nullopt;
  StepOrder order{header.step, std::vector<u64>(header.addend_size)};
  broadcast(std::as_writable_bytes(std::span(order.short_addend)));
  return order;
}

void Pool::answer(const StepAnswers& own) { gather(own); }

}  // namespace pidigits::mpi
