#include "commands/search/list_matcher.hpp"

#include <algorithm>
#include <bit>

#include "digits/words.hpp"

namespace pidigits {
namespace {

constexpr std::size_t kMaxKeyDigits = 16;
constexpr std::size_t kListSlice = 1 << 16;  // stays in the cache while each group goes over it
constexpr std::size_t kMinFilterWords = 1 << 10;

u64 key_of(std::string_view digits) {
  u64 key = 0;
  for (const char letter : digits) key = key << 4 | branchless_digit_value(letter);
  return key;
}

// A key's three bits in the filter. They lie in one word, so that they cost one cache miss.
struct FilterBits {
  std::size_t word;
  u64 bits;

  FilterBits(u64 key, std::size_t words) {
    const u128 product = u128{key} * 0x9e37'79b9'7f4a'7c15;
    const u64 hash = static_cast<u64>(product) ^ static_cast<u64>(product >> 64);
    word = hash >> 20 & (words - 1);
    bits = u64{1} << (hash >> 58) | u64{1} << (hash >> 52 & 63) | u64{1} << (hash >> 46 & 63);
  }
};

}  // namespace

ListMatcher::ListMatcher(std::span<const std::string> patterns, u64 first_place)
    : patterns_(patterns),
      places_(patterns.size()),
      groups_(kMaxKeyDigits + 2),
      place_(first_place),
      automaton_(patterns, kMaxKeyDigits + 1) {
  for (std::size_t i = 0; i < patterns.size(); ++i) {
    const std::string_view pattern = patterns[i];
    Group& group = groups_[std::min(pattern.size(), kMaxKeyDigits + 1)];
    group.key_digits = std::min(pattern.size(), kMaxKeyDigits);
    group.longer = pattern.size() > kMaxKeyDigits;
    group.entries.push_back({key_of(pattern.substr(pattern.size() - group.key_digits)), i});
    longest_ = std::max(longest_, pattern.size());
  }
  std::erase_if(groups_, [](const Group& group) { return group.entries.empty(); });
  for (Group& group : groups_) {
    std::ranges::sort(group.entries, {}, &Entry::key);
    rebuild(group);
  }
}

bool ListMatcher::take(std::string_view digits) {
  for (std::size_t at = 0; !groups_.empty() && at < digits.size(); at += kListSlice) {
    const std::size_t seen = window_.size();
    window_ += digits.substr(at, kListSlice);
    for (Group& group : groups_) {
      scan(group, seen);
      // Strings that are found would go on passing the filter.
      if (2 * group.found >= group.entries.size()) rebuild(group);
    }
    std::erase_if(groups_, [](const Group& group) { return group.entries.empty(); });
    if (window_.size() < 2 * longest_) continue;  // or a long window would be moved for every slice
    const std::size_t passed = window_.size() - (longest_ - 1);
    window_.erase(0, passed);
    place_ += passed;
  }
  return !has_found_all();
}

void ListMatcher::rebuild(Group& group) const {
  std::erase_if(group.entries, [&](const Entry& entry) { return places_[entry.pattern].has_value(); });
  group.found = 0;
  // With at most two keys in a word on average, few other keys pass.
  group.filter.assign(std::bit_ceil(std::max(group.entries.size() / 2, kMinFilterWords)), 0);
  for (const Entry& entry : group.entries) {
    const auto [word, bits] = FilterBits(entry.key, group.filter.size());
    group.filter[word] |= bits;
  }
}

void ListMatcher::scan(Group& group, std::size_t from) {
  const std::string_view window = window_;
  const std::span<const u64> filter = group.filter;
  const u64 mask = ~u64{0} >> (64 - 4 * group.key_digits);
  const std::size_t run_up = std::min(from, group.key_digits - 1);
  u64 key = key_of(window.substr(from - run_up, run_up));
  for (std::size_t at = from; at < window.size(); ++at) {
    key = (key << 4 | branchless_digit_value(window[at])) & mask;
    const auto [word, bits] = FilterBits(key, filter.size());
    if ((filter[word] & bits) == bits) compare(group, key, at + 1);
  }
}

void ListMatcher::compare(Group& group, u64 key, std::size_t end) {
  auto entry = std::ranges::lower_bound(group.entries, key, {}, &Entry::key);
  // At the stream's start the key is padded with zeros.
  if (entry == group.entries.end() || entry->key != key || end < group.key_digits) return;
  if (group.longer) return catch_up(group, end);
  // Entries with one key are copies of one string, and are found together.
  for (; entry != group.entries.end() && entry->key == key && !places_[entry->pattern]; ++entry) {
    places_[entry->pattern] = place_ + end - group.key_digits;
    ++group.found;
  }
}

void ListMatcher::catch_up(Group& group, std::size_t end) {
  const u64 earliest_start = place_ + end - std::min(end, longest_);
  if (automaton_place_ < earliest_start) {
    automaton_.restart();
    automaton_place_ = earliest_start;
  }
  while (automaton_place_ < place_ + end) {
    for (const std::size_t pattern : automaton_.take(window_[automaton_place_++ - place_])) {
      places_[pattern] = automaton_place_ - patterns_[pattern].size();
      ++group.found;
    }
  }
}

}  // namespace pidigits
