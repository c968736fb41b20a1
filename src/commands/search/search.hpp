// Finds a string among the digits after the point. Matches are reported in ascending order, each once.
#pragma once

#include <optional>
#include <string>

#include "commands/search/matcher.hpp"
#include "digits/digit_file.hpp"
#include "engine/run.hpp"

namespace pidigits {

// The first match that lies wholly within the job's digits. An early one is found at the cost of a small job.
std::optional<u64> find_first(Job job, const std::string& pattern, const ProgressListener& progress = {});

void search(const Job& job, const std::string& pattern, const MatchListener& listener,
            const ProgressListener& progress = {});

// The file's digits are taken as they are, right or wrong. Those of pi must at least be of their base.
void search(const DigitFile& file, const std::string& pattern, const MatchListener& listener,
            const ProgressListener& progress = {}, const Constant* constant = nullptr);

}  // namespace pidigits
