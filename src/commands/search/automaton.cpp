#include "commands/search/automaton.hpp"

#include <algorithm>
#include <bit>

#include "digits/words.hpp"

namespace pidigits {

Automaton::Automaton(std::span<const std::string> patterns, std::size_t min_length) {
  for (std::size_t i = 0; i < patterns.size(); ++i) {
    if (patterns[i].size() >= min_length) sorted_.push_back(i);
  }
  std::ranges::sort(sorted_, {}, [&](std::size_t i) -> const std::string& { return patterns[i]; });

  // A new node has all the patterns that begin with it. It hands the longer ones on to its children.
  nodes_.push_back({.end = static_cast<Index>(sorted_.size())});
  for (std::size_t node = 0, length = 0, level_end = 1; node < nodes_.size(); ++node) {
    if (node == level_end) ++length, level_end = nodes_.size();
    nodes_[node].first_child = static_cast<Index>(nodes_.size());
    const Index end = nodes_[node].end;
    Index at = nodes_[node].first;
    while (at < end && patterns[sorted_[at]].size() == length) ++at;
    nodes_[node].end = at;
    while (at < end) {
      const Index first = at;
      const char letter = patterns[sorted_[at]][length];
      while (at < end && patterns[sorted_[at]][length] == letter) ++at;
      const unsigned digit = branchless_digit_value(letter);
      nodes_.push_back(
          {.first = first, .end = at, .suffix = node == 0 ? 0 : step(nodes_[node].suffix, digit)});
      nodes_[node].digits |= 1U << digit;
    }
  }
}

Automaton::Index Automaton::step(Index node, unsigned digit) const {
  for (const unsigned bit = 1U << digit;; node = nodes_[node].suffix) {
    const unsigned digits = nodes_[node].digits;
    if ((digits & bit) != 0) return nodes_[node].first_child + std::popcount(digits & (bit - 1));
    if (node == 0) return 0;
  }
}

// With a node all its suffixes occur, so the walk may stop at one that has occurred before.
const std::vector<std::size_t>& Automaton::take(char digit) {
  state_ = step(state_, branchless_digit_value(digit));
  found_.clear();
  for (Index node = state_; !nodes_[node].occurred; node = nodes_[node].suffix) {
    nodes_[node].occurred = true;
    found_.insert(found_.end(), sorted_.begin() + nodes_[node].first, sorted_.begin() + nodes_[node].end);
  }
  return found_;
}

}  // namespace pidigits
