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
  const double wanted = log2_q(share.series, share.first, share.last) * left_ranks / share.ranks;
  u64 low = 1;  // pairs of terms
  for (u64 high = (share.last - share.first - 1) / 2; low < high;) {
    const u64 pairs = (low + high) / 2;
    if (log2_q(share.series, share.first, share.first + 2 * pairs) < wanted) {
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
  parts.second.precision = precision_after(share.series, share.first, middle, share.precision);
  return parts;
}

bool holds(const Share& share, const Piece& piece) {
  return share.first <= piece.first && piece.last <= share.last;
}

class Summation {
 public:
  Summation(Calculator& calculator, const Share& whole, SeriesTeam* team, Checkpoints& checkpoints,
            Observer& observer)
      : calculator_(calculator),
        splitter_(calculator, whole.series, whole.last,
                  plan_levels(calculator, whole.series, whole.first, whole.last, whole.precision)),
        team_(team),
        checkpoints_(checkpoints),
        observer_(observer),
        saved_(checkpoints.found(Stage::terms)),
        piece_terms_(checkpoints.enabled()
                         ? std::min((whole.last - whole.first) / kFewestPieces, kMostPieceTerms)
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
    const auto& [series, first, last, precision, rank, ranks] = share;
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
    const PartialSum left = sum(left_share);
    waiting_.push_back(&left);
    const PartialSum right = right_share.rank == share.rank ? sum(right_share) : collect(right_share);
    waiting_.pop_back();
    return splitter_.merge(left, right, share.precision);
  }

  PartialSum collect(const Share& share) {
    PartialSum sum =
        allocate_standard_sum(calculator_, share.series, share.first, share.last, share.precision);
    if (!calculator_.is_rehearsal()) team_->collect(share, calculator_.backend(), sum);
    return sum;
  }

  PartialSum load(const Piece& piece) {
    auto [p, q, t] = checkpoints_.load<3>(piece);
    observer_.enter(Phase::series);
    on_disk_.emplace(piece.first, piece.last);
    return {piece.first,
            piece.last,
            std::move(p),
            std::move(q),
            std::move(t),
            piece.scalars[0],
            std::bit_cast<double>(piece.scalars[1])};
  }

  void save(const PartialSum& sum) {
    if (on_disk_.contains({sum.first, sum.last})) return;
    const Piece piece{.stage = Stage::terms,
                      .first = sum.first,
                      .last = sum.last,
                      .scalars = {sum.dropped, std::bit_cast<u64>(sum.cancelled)}};
    if (checkpoints_.save(piece, {sum.p, sum.q, sum.t})) on_disk_.emplace(sum.first, sum.last);
  }

  Calculator& calculator_;
  Splitter splitter_;
  SeriesTeam* team_;
  Checkpoints& checkpoints_;
  Observer& observer_;
  std::vector<Piece> saved_;  // when the run began
  u64 piece_terms_;
  std::vector<const PartialSum*> waiting_;  // finished ranges whose right neighbours are not
  std::set<std::pair<u64, u64>> on_disk_;
};

}  // namespace

PartialSum sum_share(Calculator& calculator, const Share& share, SeriesTeam* team, Checkpoints& checkpoints,
                     Observer& observer) {
  PartialSum sum = Summation(calculator, share, team, checkpoints, observer).sum(share);
  return share.rank == 0 ? std::move(sum)
                         : standard_sum(calculator, share.series, std::move(sum), share.precision);
}

}  // namespace pidigits
