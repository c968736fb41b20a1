// What a formula sees of the checkpoints: the pieces that were there when it began, and a way to add more.
//
// A rehearsal makes the same requests for memory as the run that follows it: both see the same pieces, and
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
  // Without a folder nothing is ever found or saved. Pieces of another precision are passed over.
  Checkpoints(CheckpointFolder* folder, u64 precision, Calculator& calculator, Observer& observer);

  bool enabled() const { return folder_ != nullptr; }

  // In order, and without overlaps.
  std::vector<Piece> found(Stage stage) const;
  std::array<Buffer, kPieceNumbers> load(const Piece& piece);

  bool due() const;
  // Fills in the piece's precision and sizes.
  void save(Piece piece, const PieceNumbers& numbers);

 private:
  bool writes() const;

  CheckpointFolder* folder_;
  u64 precision_;
  Calculator& calculator_;
  Observer& observer_;
  std::vector<Piece> pieces_;
};

}  // namespace pidigits
