#include "commands/verify/comparison.hpp"

#include <algorithm>

#include "kernels/limbs/digit_leaf.hpp"
#include "platform/error.hpp"

namespace pidigits {
namespace {

constexpr u64 kContext = 20;  // digits shown on either side of a difference

std::string_view last_of(std::string_view text) {
  return text.substr(text.size() - std::min<u64>(text.size(), kContext));
}

}  // namespace

Comparison::Comparison(const DigitFile& file, PlaceRange range, u64 start)
    : reader_(file),
      base_(file.base),
      range_(range),
      at_file_end_(range.last == file.last_place()),
      place_(start) {}

void Comparison::take(std::string_view expected) {
  if (place_ < range_.first) {
    const u64 early = std::min<u64>(range_.first - place_, expected.size());
    expected.remove_prefix(early);
    place_ += early;
  }
  if (!difference_) find_difference(expected);
  if (!difference_) return;
  for (const char digit : expected) {
    if (place_ > last_needed() || (!may_be_rounded_ && place_ > difference_->place + kContext)) break;
    follow_difference(digit);
    ++place_;
  }
}

// Consumes the digits that agree.
void Comparison::find_difference(std::string_view& expected) {
  const std::string_view all = expected;
  while (!difference_ && !expected.empty() && place_ <= range_.last) {
    std::string_view found = reader_.read(place_, std::min<u64>(expected.size(), range_.last - place_ + 1));
    if (!expected.starts_with(found)) {
      found =
          found.substr(0, std::mismatch(found.begin(), found.end(), expected.begin()).first - found.begin());
      difference_.emplace().location = reader_.location();
    }
    expected.remove_prefix(found.size());
    place_ += found.size();
  }
  agreed_ += last_of(all.substr(0, all.size() - expected.size()));
  agreed_ = std::string(last_of(agreed_));
  if (!difference_) return;
  *difference_ = {base_, place_ - agreed_.size(), place_, agreed_, agreed_, difference_->location};
  may_be_rounded_ = at_file_end_;
}

// Rounding up adds one to a digit and turns the nines after it into zeros. The end may be rounded up when
// the next digit is at least half the base. That includes an exact half, which programs round either way.
void Comparison::follow_difference(char expected) {
  if (place_ > range_.last) {
    may_be_rounded_ &= 2 * digit_value(expected) >= base_;
    return;
  }
  const char found = reader_.read(place_, 1)[0];
  const bool raised = place_ == difference_->place && digit_value(found) == digit_value(expected) + 1;
  // The raised digit may lie before the range, but nowhere else can a carry start unseen.
  const bool carried = (place_ > difference_->place || place_ == range_.first) && found == '0' &&
                       digit_value(expected) == base_ - 1;
  may_be_rounded_ &= raised || carried;
  if (place_ <= difference_->place + kContext) {
    difference_->expected += expected;
    difference_->found += found;
  }
}

Finding Comparison::finding() const {
  if (!difference_ && place_ <= range_.last) throw CheckError("the comparison ended before the last place");
  if (!difference_) return {};
  return {may_be_rounded_ && place_ > last_needed() ? Verdict::rounded : Verdict::wrong, difference_};
}

}  // namespace pidigits
