#include "engine/far_bbp.hpp"

#include "bbp/sums.hpp"
#include "checkpoint/folder.hpp"
#include "engine/team.hpp"
#include "platform/stopwatch.hpp"

namespace pidigits {
namespace {

// Rounds grow until one takes this long, which outweighs its messages and launches.
constexpr double kRoundSeconds = 0.25;
constexpr u64 kFirstRound = u64{1} << 18;  // terms, over all windows

// The sums of the terms [0, piece.last) in a batch of windows.
struct WindowSums {
  Piece piece;
  std::vector<bbp::Sum> sums;

  explicit WindowSums(const bbp::Windows& windows)
      : piece{.milestone = Milestone::bbp,
              .precision = static_cast<u64>(windows.limbs),
              .scalars = {windows.first_skipped, windows.stride},
              .sizes = {windows.count * bbp::kWideLimbs}},
        sums(windows.count) {}

  bool continues_as(const WindowSums& later) const {
    return piece.precision == later.piece.precision && piece.scalars == later.piece.scalars &&
           piece.sizes == later.piece.sizes;
  }

  PieceNumbers numbers() { return {Limbs{reinterpret_cast<u64*>(sums.data()), piece.sizes[0]}}; }
};

class Rounds {
 public:
  Rounds(const Job& job, Device device) : job_(job), device_(device) {}

  std::vector<bbp::Sum> sum(const bbp::Windows& windows, const std::function<void(u64)>& reached) {
    WindowSums batch(windows);
    if (job_.checkpoints != nullptr) resume(batch);
    const u64 end = term_count(windows);
    u64 length = ceil_div(kFirstRound, windows.count);
    if (batch.piece.last < end) reached(batch.piece.last);  // so that progress starts where it was
    for (u64& done = batch.piece.last; done < end;) {
      Stopwatch stopwatch;
      const bbp::Terms terms{done, std::min(done + length, end)};
      const std::vector<bbp::Sum> parts = job_.team != nullptr
                                              ? job_.team->bbp_sums(windows, terms)
                                              : partial_sums(device_, job_.threads, windows, terms);
      for (u64 i = 0; i < windows.count; ++i) batch.sums[i] += parts[i];
      done = terms.end;
      if (stopwatch.lap() < kRoundSeconds) length *= 4;
      if (job_.checkpoints != nullptr && (done == end || job_.checkpoints->due())) {
        if (!unsaved_.empty() && unsaved_.back().continues_as(batch)) unsaved_.pop_back();
        unsaved_.push_back(batch);
        if (job_.checkpoints->due()) save();
      }
      reached(done);
    }
    return batch.sums;
  }

  // What the disk refuses waits for the next time.
  void save() {
    const auto refused = std::ranges::find_if(unsaved_, [&](WindowSums& batch) {
      return !job_.checkpoints->save(batch.piece, *host_, batch.numbers());
    });
    unsaved_.erase(unsaved_.begin(), refused);
  }

 private:
  void resume(WindowSums& batch) {
    Piece& piece = batch.piece;
    for (const Piece& saved : job_.checkpoints->pieces()) {
      Piece further = piece;
      further.last = std::max(piece.last, saved.last);
      if (saved == further) piece = saved;
    }
    if (piece.last != 0) job_.checkpoints->load(piece, *host_, batch.numbers());
  }

  const Job& job_;
  Device device_;
  std::unique_ptr<Backend> host_ = make_cpu_backend(1);
  std::vector<WindowSums> unsaved_;
};

}  // namespace

std::string far_bbp_digits(const Job& job, Device device, u64 from, u64 count, const BbpProgress& progress) {
  if (job.checkpoints == nullptr && job.team == nullptr) {
    return bbp_digits(device, job.threads, from, count, progress);
  }
  Rounds rounds(job, device);
  std::string digits = bbp_digits(std::bind_front(&Rounds::sum, &rounds), from, count, progress);
  rounds.save();
  return digits;
}

}  // namespace pidigits
