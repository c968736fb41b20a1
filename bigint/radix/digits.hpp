// The digits of a binary fraction, by a scaled remainder tree: multiplications only (Bernstein, "Scaled
// remainder trees"; Bouvier and Zimmermann, "Division-free binary-to-decimal conversion"). The second
// half of the 2h digits of y is the first half of those of frac(y 10^h), so n digits cost O(M(n) log n).
#pragma once

#include <string>

#include "bigint/integer/checker.hpp"

namespace pidigits {

// The first `count` digits of x / B^x.size in base 10 or 16. They are exact, unless the digits that follow
// are all zeros: those may come out as nines, and borrow from the last that is wanted. The tree's leaves are
// kept, in under half the memory of the text, and written out piece by piece when they are read.
class Digits {
 public:
  Digits(Calculator& calculator, const Limbs& x, u64 count, int base);

  // The digits [first, last), counted from 0.
  std::string excerpt(u64 first, u64 last) const;

  // Of the first `count` digits, which also go to `take` if there is one.
  DigitTally read(u64 count, const std::function<void(std::string_view)>& take = {}) const;

  // The same where nobody takes them, so that ranks can share the work; and one rank's portion of that.
  // Cores keep the text if their pool has the room, which leaves rank 0 little to do in `read`.
  DigitTally tally(u64 count);
  static StepAnswers tally(Calculator& calculator, const LeafTally& step, Portion part);

  const Limbs& leaves() const { return leaves_; }

 private:
  Digits(Calculator& calculator, const LeafTally& step);

  // The limbs [first, last) of the text.
  Buffer text_limbs(u64 first, u64 last) const;
  // Calls `body` for pieces that cover the limbs [first, last).
  void for_each_piece(u64 first, u64 last, const std::function<void(u64 first, u64 last)>& body) const;

  Calculator* calculator_;
  int base_;
  u64 leaf_digits_;
  Buffer leaves_;
  SealedBuffer text_;  // of the first leaves, if it is kept
  DigitTally of_text_;
};

// Appends digits that the host has.
void tally_text(DigitTally& tally, std::string_view text, int base);

// Of a natural number.
std::string to_decimal(Calculator& calculator, const Limbs& x);

// A rank's portion of the trees that fit a device.
void descend(Calculator& calculator, const Descent& descent, Portion part);

// The least b with 2^b >= base^digits, or rarely one more.
u64 bits_for_digits(u64 digits, int base);
// The limbs that hold so many digits.
u64 limbs_for_digits(u64 digits, int base);

}  // namespace pidigits
