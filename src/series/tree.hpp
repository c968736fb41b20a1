// The shape of the tree in which a range of terms is summed. It follows from the levels' plan alone, so one
// process can tell what another's sum will look like.
#pragma once

#include <array>

#include "series/common_factors.hpp"

namespace pidigits {

// Whether the terms [first, last) are summed level by level, and not cut in two first.
bool is_one_batch(const Segment& segment, const Levels& levels, u64 first, u64 last, u64 precision);

// Where a range of at least three terms is best cut in two.
u64 split_point(const Segment& segment, const Levels& levels, u64 first, u64 last, u64 precision);

// The half that is summed first waits for the other. In a range that outgrows the precision, the right half
// is cut again and again, and ends up short. It comes first, so that few sums ever wait.
bool sums_right_first(const Segment& segment, u64 first, u64 last, u64 precision);

// What each merge of a level cancels, in a tree of so many terms: log2 (F / D), or 0 where it does not
// divide.
using DivisorBits = std::array<double, Levels::kMaxLevels>;
DivisorBits divisor_bits(const Segment& segment, const Levels& levels, u64 terms);

// log2 of the common factor that the whole tree cancels.
double cancelled_bits(const Segment& segment, const Levels& levels, u64 first, u64 last, u64 precision);

}  // namespace pidigits
