// Finds strings among the digits after the point. Matches are reported in ascending order, each once.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "commands/search/list_matcher.hpp"
#include "commands/search/matcher.hpp"
#include "digits/digit_file.hpp"
#include "engine/run.hpp"

namespace pidigits {

// The digits of a job, or of a file. A match must lie wholly within them.
class DigitSearch {
 public:
  explicit DigitSearch(const Job& job, ProgressListener progress = {});
  // The file must outlive this. Its digits are taken as they are, right or wrong.
  explicit DigitSearch(const DigitFile& file, ProgressListener progress = {});

  void find_all(const std::string& pattern, const MatchListener& listener);
  // These two find early matches at the cost of a small job.
  std::optional<Match> find_first(const std::string& pattern);
  FirstPlaces find_each(std::span<const std::string> patterns);

  PlaceRange range() const;

 private:
  // Takes the next digits, and returns whether it wants more.
  using Taker = std::function<bool(std::string_view)>;
  // Hands the digits from the first on to a Taker.
  using Pass = std::function<void(const Taker&)>;

  void pass_over(u64 divisor, const Taker& take, const ProgressListener& progress);
  // Offers `attempt` passes over more and more of a job's digits, until it returns that it has found all.
  void grow(const std::function<bool(const Pass&)>& attempt);

  Job job_;
  const DigitFile* file_ = nullptr;
  ProgressListener progress_;
};

}  // namespace pidigits
