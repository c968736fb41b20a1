// The automaton of Aho and Corasick, which finds any number of strings in time linear in them and the text.
//
// The strings form a trie, so each node is a prefix of some. The state is the longest such prefix that the
// digits so far end in. Where it cannot grow by the next digit, it falls back to its longest suffix that can.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace pidigits {

class Automaton {
 public:
  // For those of the patterns that have `min_length` digits or more, and under 2^32 digits in all.
  Automaton(std::span<const std::string> patterns, std::size_t min_length);

  // Takes the next digit. Returns the indices of the patterns that end with it, and have not occurred before.
  const std::vector<std::size_t>& take(char digit);

  // Forgets the last digits, but not which patterns have occurred.
  void restart() { state_ = 0; }

 private:
  using Index = std::uint32_t;

  struct Node {
    Index first = 0, end = 0;  // within sorted_, the patterns that end here
    Index first_child = 0;     // the children lie side by side, in the order of their digits
    Index suffix = 0;          // the longest proper one that is a node
    std::uint16_t digits = 0;  // a bit for each child
    bool occurred = false;
  };

  Index step(Index node, unsigned digit) const;

  std::vector<std::size_t> sorted_;  // the patterns' indices, in dictionary order
  std::vector<Node> nodes_;          // by length; the root is first
  Index state_ = 0;
  std::vector<std::size_t> found_;
};

}  // namespace pidigits
