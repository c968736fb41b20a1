// A verdict on a file of digits, by name and as JSON.
#pragma once

#include <array>

#include "commands/verify/verify.hpp"
#include "report/json.hpp"

namespace pidigits {

inline const char* verdict_name(Verdict verdict) {
  return std::array{"correct", "rounded", "wrong"}.at(static_cast<std::size_t>(verdict));
}

inline Json verification_json(const DigitFile& file, const Verification& result) {
  return Json::object({{"verdict", verdict_name(result.finding.verdict)},
                       {"base", file.base},
                       {"places", result.range.count()},
                       {"first_wrong", value_or_null(result.first_wrong)},
                       {"spot_check", !result.spot_checks.empty()}});
}

}  // namespace pidigits
