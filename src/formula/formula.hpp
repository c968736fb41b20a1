// A value that is ready to be computed at any precision.
//
// It first gets a trial evaluation, at a few hundred bits on the host. That finds every argument outside a
// domain before any long work, and shows how large the value is and how many bits cancel on the way to it.
#pragma once

#include "bigint/observer.hpp"
#include "bigint/real/real.hpp"
#include "formula/step_list.hpp"

namespace pidigits {

class CheckpointFolder;
class SeriesTeam;
struct Piece;

// Any value is given so many digits beyond the wanted ones before it is called too close to a boundary.
inline constexpr u64 kWideGuardDigits = 10'000;

struct FormulaContext {
  Calculator& calculator;
  Observer& observer;
  CheckpointFolder* checkpoints = nullptr;
  SeriesTeam* team = nullptr;
  // Where a step gives pi, this checks it before anything else is made of it: see formula/pi.hpp.
  std::function<Real(const Real&)> check_pi = {};
};

// Whether a run with checks by residues would find a fault in this saved piece.
bool is_checked_on_resuming(const Piece& piece);

class Formula {
 public:
  // Throws InputError or LimitError, with the place. Where `other` is the same formula, what it found out is
  // taken over.
  explicit Formula(const Value& value, const Formula* other = nullptr);

  const Node& root() const { return steps_.back().value.node(); }
  u64 hash() const { return steps_.back().hash; }
  std::size_t long_steps() const;
  // The names of its series, each once.
  std::vector<std::string> sources() const;
  bool is_conjectured() const;

  // As the trial evaluation found it.
  double log2_value() const { return steps_.back().log2_value; }
  // At least log2 of the absolute value.
  double log2_upper() const { return log2_upper_; }
  // 1 or -1 where the trial evaluation proved the sign, else 0.
  int sign() const { return steps_.back().sign; }
  // How many digits beyond the wanted ones are worth computing, to tell the value from a boundary.
  u64 max_guard_digits() const;
  // The limbs at which the error is expected to be below 2^-bits.
  u64 size_for(u64 bits) const;
  // The limbs that give about 3,000 digits, whatever cancels.
  u64 short_size() const;

  Real evaluate(const FormulaContext& context, u64 size) const;

 private:
  void evaluate_on_trial();
  void drop_unneeded_steps();

  std::vector<FormulaStep> steps_;
  u64 trial_size_ = 0;
  double log2_upper_ = 0;
  double log2_error_ = 0;  // at that size
};

}  // namespace pidigits
