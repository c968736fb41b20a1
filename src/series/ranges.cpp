#include "series/ranges.hpp"

#include <bit>
#include <set>

#include "series/level_plan.hpp"

namespace pidigits {
namespace {

// A range is cut until it is under a sixth of the series, which makes about eight pieces, and under 2^23
// terms, which a GPU sums in a fraction of a second and a CPU core in a minute or two.
constexpr u64 kFewestPieces = 6;
constexpr u64 kMostPieceTerms = u64{1} << 23;
// Fewer cannot be cut into an even number and a rest.
constexpr u64 kFewestCutTerms = 3;

// Cuts the terms as the ranks are cut, by the bits of Q: later terms are longer and cost more.
u64 balanced_point(const Share& share, int left_ranks) {
  const double wanted = log2_q(share.segment, share.first, share.last).upper * left_ranks / share.ranks;
  u64 low = 1;  // pairs of terms
  for (u64 high = (share.last - share.first - 1) / 2; low < high;) {
    const u64 pairs = (low + high) / 2;
    if (log2_q(share.segment, share.first, share.first + 2 * pairs).upper < wanted) {
      low = pairs + 1;
    } else {
      high = pairs;
    }
  }
  return share.first + 2 * low;
}

std::pair<Share, Share> cut(const Share& share, u64 middle) {
  std::pair parts(share, share);
  parts.first.last = parts.second.first = middle;
  parts.second.precision = precision_after(share.segment, share.first, middle, share.precision);
  return parts;
}

bool holds(const Share& share, const Piece& piece) {
  return share.first <= piece.first && piece.last <= share.last;
}

class Summation {
 public:
  Summation(const SeriesContext& context, const Share& whole)
      : calculator_(context.calculator),
        splitter_(calculator_, whole.segment, whole.first, whole.last,
                  plan_levels(calculator_, whole.segment, whole.first, whole.last, whole.precision)),
        team_(context.team),
        checkpoints_(context.checkpoints),
        observer_(context.observer),
        saved_(checkpoints_.found(Stage::terms)),
        piece_terms_(checkpoints_.enabled() ? std::clamp((whole.last - whole.first) / kFewestPieces,
                                                         kFewestCutTerms, kMostPieceTerms)
                                            : kMostTerms) {}

  PartialSum sum(const Share& share) {
    for (const Piece& piece : saved_) {
      if (piece.first == share.first && piece.last == share.last) return load(piece);
    }
    PartialSum result = compute(share);
    if (checkpoints_.due()) {
      for (const PartialSum* earlier : waiting_) save(*earlier);
      save(result);
      observer_.enter(Phase::series);
    }
    return result;
  }

 private:
  PartialSum compute(const Share& share) {
    const auto& [segment, first, last, precision, rank, ranks] = share;
    const bool holds_saved =
        std::ranges::any_of(saved_, [&](const Piece& piece) { return holds(share, piece); });
    if (last - first < kFewestCutTerms || (!holds_saved && ranks == 1 && last - first <= piece_terms_)) {
      return splitter_.sum_terms(first, last, precision);
    }
    if (holds_saved || ranks == 1) {
      const auto [left, right] = cut(share, cut_point(share));
      return join(share, left, right);
    }
    const int left_ranks = ranks / 2;
    auto [left, right] = cut(share, balanced_point(share, left_ranks));
    left.ranks = left_ranks;
    right.rank += left_ranks;
    right.ranks -= left_ranks;
    if (!calculator_.is_rehearsal()) team_->order(right);
    return join(share, left, right);
  }

  // Pieces of a run with other threads or ranks, or of another release, need not follow this run's tree. The
  // cut then moves to a piece's edge, and a short range is cut only there.
  u64 cut_point(const Share& share) const {
    const u64 middle = splitter_.split_point(share.first, share.last, share.precision);
    const bool is_short = share.last - share.first <= piece_terms_;
    for (const Piece& piece : saved_) {
      if (is_short ? holds(share, piece) : piece.first < middle && middle < piece.last)
        return piece.first > share.first ? piece.first : piece.last;
    }
    return middle;
  }

  PartialSum join(const Share& share, const Share& left_share, const Share& right_share) {
    const bool right_first =
        share.ranks == 1 && splitter_.sums_right_first(share.first, share.last, share.precision);
    const PartialSum earlier = sum(right_first ? right_share : left_share);
    waiting_.push_back(&earlier);
    const PartialSum later = right_first                      ? sum(left_share)
                             : right_share.rank == share.rank ? sum(right_share)
                                                              : collect(right_share);
    waiting_.pop_back();
    return right_first ? splitter_.merge(later, earlier, share.precision)
                       : splitter_.merge(earlier, later, share.precision);
  }

  PartialSum collect(const Share& share) {
    PartialSum sum =
        allocate_standard_sum(calculator_, share.segment, share.first, share.last, share.precision);
    if (!calculator_.is_rehearsal()) team_->collect(share, calculator_.backend(), sum);
    return sum;
  }

  PartialSum load(const Piece& piece) {
    auto [r, q, t, dq, dt] = checkpoints_.load<kSumNumbers.size()>(piece);
    observer_.enter(Phase::series);
    on_disk_.emplace(piece.first, piece.last);
    return {piece.first,   piece.last,       std::move(r),
            std::move(q),  std::move(t),     std::move(dq),
            std::move(dt), piece.scalars[0], std::bit_cast<double>(piece.scalars[1])};
  }

  void save(const PartialSum& sum) {
    if (on_disk_.contains({sum.first, sum.last})) return;
    const Piece piece{.stage = Stage::terms,
                      .first = sum.first,
                      .last = sum.last,
                      .scalars = {sum.dropped, std::bit_cast<u64>(sum.cancelled)}};
    if (checkpoints_.save(piece, {sum.r, sum.q, sum.t, sum.dq, sum.dt}))
      on_disk_.emplace(sum.first, sum.last);
  }

  Calculator& calculator_;
  Splitter splitter_;
  SeriesTeam* team_;
  Checkpoints& checkpoints_;
  Observer& observer_;
  std::vector<Piece> saved_;  // when the run began
  u64 piece_terms_;
  std::vector<const PartialSum*> waiting_;  // finished ranges whose neighbours are not
  std::set<std::pair<u64, u64>> on_disk_;
};

}  // namespace

PartialSum sum_share(const SeriesContext& context, const Share& share) {
  PartialSum sum = Summation(context, share).sum(share);
  return share.rank == 0 ? std::move(sum)
                         : standard_sum(context.calculator, share.segment, std::move(sum), share.precision);
}

}  // namespace pidigits
