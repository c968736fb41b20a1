// Finds where each of many strings first occurs in a stream of digits, in one pass.
//
// A digit takes 4 bits, so a word holds the last 16. A string's key is its own last 16 digits, or all of them
// if it is shorter, and strings with keys of one length form a group. At each place, a group's Bloom filter
// rejects nearly every key with one look into memory. So the time grows with the number of lengths, and
// hardly with the number of strings.
//
// Any number of longer strings may share a key. Where one's key occurs, an automaton for all of them catches
// up to that place. It reads no digit twice, so the time stays linear whatever the digits and the strings
// are.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "commands/search/automaton.hpp"
#include "platform/portable.hpp"

namespace pidigits {

// For each string, the place where it starts.
using FirstPlaces = std::vector<std::optional<u64>>;

class ListMatcher {
 public:
  // The patterns, none of them empty, must outlive it. They may repeat.
  ListMatcher(std::span<const std::string> patterns, u64 first_place);

  // Takes the next digits. Returns false once every string is found.
  bool take(std::string_view digits);

  bool has_found_all() const { return groups_.empty(); }
  const FirstPlaces& places() const { return places_; }

 private:
  struct Entry {
    u64 key;
    std::size_t pattern;
  };

  struct Group {
    std::size_t key_digits = 0;
    bool longer = false;         // its strings are longer than their keys
    std::vector<Entry> entries;  // sorted by key
    std::size_t found = 0;       // of those entries
    std::vector<u64> filter;     // a power of two of words
  };

  // Drops the entries that are found, and makes the filter of the others.
  void rebuild(Group& group) const;
  // Looks for matches that end in window_[from] or later.
  void scan(Group& group, std::size_t from);
  void compare(Group& group, u64 key, std::size_t end);
  void catch_up(Group& group, std::size_t end);

  std::span<const std::string> patterns_;
  FirstPlaces places_;
  std::vector<Group> groups_;  // those with strings still to find
  std::size_t longest_ = 1;    // pattern
  std::string window_;         // the digits that a match could still start in
  u64 place_;                  // of window_[0]
  Automaton automaton_;        // of the longer strings
  u64 automaton_place_ = 0;    // of the next digit that it would read
};

}  // namespace pidigits
