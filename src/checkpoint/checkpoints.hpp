// What a formula sees of the checkpoints: the pieces that were there when it began, and a way to add more.
//
// A dry run makes the same requests for memory as the run that follows it: both see the same pieces, and
// saving, whose times no plan can know, takes no memory from the back end.
#pragma once

#include "bigint/calculator.hpp"
#include "bigint/observer.hpp"
#include "checkpoint/piece.hpp"

namespace pidigits {

class CheckpointFolder;

// Loading and saving leave the observer in Phase::checkpoint.
class Checkpoints {
 public:
  // Without a folder nothing is ever found or saved. Each node of a formula has an object of its own, which
  // passes over the pieces of other nodes and of other precisions.
  Checkpoints(CheckpointFolder* folder, u64 precision, Calculator& calculator, Observer& observer,
              u64 node = 0);

  bool enabled() const { return folder_ != nullptr; }

  // In order, and without overlaps.
  std::vector<Piece> found(Milestone milestone) const;
  // The piece's numbers, of which it has at most `Count`.
  template <std::size_t Count>
  std::array<Buffer, Count> load(const Piece& piece) {
    static_assert(Count <= kPieceNumbers);
    std::array<Buffer, Count> buffers;
    load_into(buffers, piece);
    return buffers;
  }

  bool due() const;
  // Fills in the piece's node, precision, sizes and kCheckedScalar. Returns whether it is on the disk now.
  bool save(Piece piece, const PieceNumbers& numbers);

 private:
  void load_into(std::span<Buffer> buffers, const Piece& piece);
  bool writes() const;

  CheckpointFolder* folder_;
  u64 node_;
  u64 precision_;
  Calculator& calculator_;
  Observer& observer_;
  std::vector<Piece> pieces_;
};

}  // namespace pidigits
