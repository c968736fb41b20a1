// A file with a string to search for on each line, as editors and spreadsheets save one.
#pragma once

#include <string>
#include <vector>

#include "platform/portable.hpp"

namespace pidigits {

class StringList {
 public:
  // "-" is standard input. Throws FileError, or InputError if there is no string, or several columns.
  explicit StringList(const std::string& path);

  // As they were typed, without blanks and quotes around them. Empty lines are left out.
  const std::vector<std::string>& strings() const { return strings_; }

  // Their digits, as parse_pattern gives them. Throws an InputError that names the line.
  std::vector<std::string> patterns(int base) const;

 private:
  std::string name_;
  std::vector<std::string> strings_;
  std::vector<u64> lines_;  // of each string
};

}  // namespace pidigits
