// The ranks of an MPI job, and messages between them. MPI itself ends the job if one of its calls fails.
#pragma once

#include <exception>
#include <functional>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

#include "platform/portable.hpp"

namespace pidigits::mpi {

enum class Tag { order, ready, result, failure, read_request, read_data, write_request, write_data, written };

inline constexpr int kAnyRank = -1;

class World {
 public:
  World();
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  int rank() const { return rank_; }
  int size() const { return size_; }
  // Among the ranks of this machine.
  int local_rank() const { return local_rank_; }
  int local_size() const { return local_size_; }
  // This rank's share of the cores that it may run on.
  int cores() const { return cores_; }

  // A message is under 2 GiB. Sending may wait for the receiver.
  void send_bytes(int to, Tag tag, std::span<const std::byte> bytes) const;

  // The sender of a message that has arrived, if there is one.
  std::optional<int> sender(int from, Tag tag) const;
  // Polls until the condition holds. MPI's own waits spin, which would take a core from a rank that computes.
  // This one naps, unless the rank has a core of its own and has only just been busy.
  void wait_until(const std::function<bool()>& holds) const;
  // For a message, and returns its sender.
  int wait(int from, Tag tag) const;

  // Of the next message, which `from` is about to send.
  u64 next_bytes(int from, Tag tag) const;
  void receive_bytes(int from, Tag tag, std::span<std::byte> bytes) const;

  // All ranks run one build, so plain data travels as it lies in memory.
  template <class T>
  void send(int to, Tag tag, const T& value) const {
    static_assert(std::is_trivially_copyable_v<T>);
    send_bytes(to, tag, std::as_bytes(std::span(&value, 1)));
  }

  template <class T>
  T receive(int from, Tag tag) const {
    T value{};
    receive_bytes(wait(from, tag), tag, std::as_writable_bytes(std::span(&value, 1)));
    return value;
  }

  // Hands an error to rank 0, where `poll` throws one of the same kind.
  void report(const std::exception& error) const;
  // Returns whether the service had work.
  bool poll() const;
  // What else a poll does.
  void on_poll(std::function<bool()> service) { service_ = std::move(service); }

  void count_sent(u64 bytes) const { sent_ += bytes; }
  u64 sent() const { return sent_; }

  // Ends every rank, whatever it is doing.
  [[noreturn]] void abort(int exit_code) const;

 private:
  int rank_ = 0, size_ = 1, local_rank_ = 0, local_size_ = 1, cores_ = 1;
  bool has_own_core_ = false;
  std::function<bool()> service_;
  mutable u64 sent_ = 0;
};

}  // namespace pidigits::mpi
