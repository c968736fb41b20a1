// The syntax of y-cruncher's .cfg files: JSON without its commas and the quotes around keys, and with
// comments.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "platform/portable.hpp"

namespace pidigits {

struct Config {
  enum class Kind { object, array, string, integer, word };  // a word is true, false or null

  Kind kind = Kind::word;
  int line = 0;
  std::string key;  // in the object that holds it
  std::string text;
  i64 integer = 0;
  std::vector<Config> items;  // of an object or an array

  const Config* find(std::string_view wanted) const;
  std::string where() const;
  // The same for every layout of the same values.
  std::string canonical() const;
};

enum class ConfigSyntax { cfg, json };

// Reads the first value. Throws InputError, with the line.
Config parse_config(std::string_view text, ConfigSyntax syntax);

}  // namespace pidigits
