#include "checkpoint/checkpoints.hpp"

#include <stdexcept>

#include "bigint/calculator.hpp"
#include "checkpoint/folder.hpp"

namespace pidigits {

Checkpoints::Checkpoints(CheckpointFolder* folder, u64 precision, Calculator& calculator, Observer& observer,
                         u64 node)
    : folder_(folder), node_(node), precision_(precision), calculator_(calculator), observer_(observer) {
  if (enabled()) pieces_ = folder_->pieces();
  std::ranges::sort(pieces_, {}, [](const Piece& piece) { return std::pair(piece.first, ~piece.last); });
}

// A run that dies between saving a piece and removing its parts leaves both. The whole comes first.
std::vector<Piece> Checkpoints::found(Milestone milestone) const {
  std::vector<Piece> chosen;
  for (const Piece& piece : pieces_) {
    if (piece.milestone != milestone || piece.node != node_ || piece.precision != precision_) continue;
    if (chosen.empty() || piece.first >= chosen.back().last) chosen.push_back(piece);
  }
  return chosen;
}

void Checkpoints::load_into(std::span<Buffer> buffers, const Piece& piece) {
  observer_.enter(Phase::checkpoint);
  PieceNumbers numbers;
  for (std::size_t index = 0; index < kPieceNumbers; ++index) {
    if (piece.sizes[index] == 0) continue;
    if (index >= buffers.size()) throw std::logic_error("a piece has more numbers than its milestone");
    buffers[index] = calculator_.allocate(piece.sizes[index]);
    numbers[index] = buffers[index];
  }
  if (!calculator_.is_dry_run()) folder_->load(piece, calculator_.backend(), numbers);
}

bool Checkpoints::writes() const { return enabled() && !calculator_.is_dry_run(); }

bool Checkpoints::due() const { return writes() && folder_->due(); }

bool Checkpoints::save(Piece piece, const PieceNumbers& numbers) {
  if (!writes()) return false;
  observer_.enter(Phase::checkpoint);
  piece.node = node_;
  piece.precision = precision_;
  if (calculator_.checks().enabled) piece.scalars[kCheckedScalar] = 1;
  return folder_->save(piece, calculator_.backend(), numbers);
}

}  // namespace pidigits
