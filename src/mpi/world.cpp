#include "mpi/world.hpp"

#include <fmt/format.h>
#include <mpi.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <optional>
#include <thread>

#include "mpi/cores.hpp"
#include "platform/error.hpp"
#include "platform/host.hpp"
#include "platform/threads.hpp"

namespace pidigits::mpi {
namespace {

struct Failure {
  bool of_input = false;
  bool of_resources = false;
  std::array<char, 512> message{};
};

int share_cores(MPI_Comm machine) {
  const std::vector<int> cores = allowed_cores();
  int count = cores.back() + 1;
  MPI_Allreduce(MPI_IN_PLACE, &count, 1, MPI_INT, MPI_MAX, machine);
  std::vector<int> ranks_on_core(count);
  for (const int core : cores) ranks_on_core[core] = 1;
  MPI_Allreduce(MPI_IN_PLACE, ranks_on_core.data(), count, MPI_INT, MPI_SUM, machine);
  return fair_threads(cores, ranks_on_core);
}

}  // namespace

World::World() {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &size_);
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &local_rank_);
  MPI_Comm_size(machine, &local_size_);
  const int cores = std::min(share_cores(machine), read_host_limits().cores / local_size_);
  cores_ = std::max(cores, 1);
  has_own_core_ = cores != 0;
  MPI_Comm_free(&machine);
}

World::~World() { MPI_Finalize(); }

void World::send_bytes(int to, Tag tag, std::span<const std::byte> bytes) const {
  count_sent(bytes.size());
  MPI_Send(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, to, static_cast<int>(tag), MPI_COMM_WORLD);
}

std::optional<int> World::sender(int from, Tag tag) const {
  int arrived = 0;
  MPI_Status status;
  MPI_Iprobe(from == kAnyRank ? MPI_ANY_SOURCE : from, static_cast<int>(tag), MPI_COMM_WORLD, &arrived,
             &status);
  return arrived != 0 ? std::optional(status.MPI_SOURCE) : std::nullopt;
}

// A nap is a small part of the wait so far, so that it delays little.
void World::wait_until(const std::function<bool()>& holds) const {
  using namespace std::chrono_literals;
  using Clock = std::chrono::steady_clock;
  for (auto last_busy = Clock::now();;) {
    if (poll()) last_busy = Clock::now();
    if (holds()) return;
    if (const Clock::duration idle = Clock::now() - last_busy; !has_own_core_ || idle > 20ms)
      std::this_thread::sleep_for(std::clamp<Clock::duration>(idle / 16, 10us, 200us));
  }
}

int World::wait(int from, Tag tag) const {
  std::optional<int> found;
  wait_until([&] { return (found = sender(from, tag)).has_value(); });
  return found.value_or(from);
}

u64 World::next_bytes(int from, Tag tag) const {
  MPI_Status status;
  MPI_Probe(from, static_cast<int>(tag), MPI_COMM_WORLD, &status);
  int count = 0;
  MPI_Get_count(&status, MPI_BYTE, &count);
  return static_cast<u64>(count);
}

void World::receive_bytes(int from, Tag tag, std::span<std::byte> bytes) const {
  MPI_Recv(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, from, static_cast<int>(tag),
           MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

void World::report(const std::exception& error) const {
  const bool of_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
  Failure failure{dynamic_cast<const InputError*>(&error) != nullptr,
                  of_memory || dynamic_cast<const ResourceError*>(&error) != nullptr};
  fmt::format_to_n(failure.message.data(), failure.message.size() - 1, "rank {}: {}", rank_,
                   of_memory ? "out of memory" : error.what());
  send(0, Tag::failure, failure);
}

bool World::poll() const {
  const bool has_served = service_ && service_();
  const auto failed = sender(kAnyRank, Tag::failure);
  if (!failed) return has_served;
  Failure failure;
  receive_bytes(*failed, Tag::failure, std::as_writable_bytes(std::span(&failure, 1)));
  if (failure.of_input) throw InputError(failure.message.data());
  if (failure.of_resources) throw ResourceError(failure.message.data());
  throw CheckError(failure.message.data());
}

void World::abort(int exit_code) const {
  MPI_Abort(MPI_COMM_WORLD, exit_code);
  std::abort();
}

}  // namespace pidigits::mpi
