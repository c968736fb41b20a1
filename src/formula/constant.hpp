// A number that the user asks for, with the formula that computes it and the one that checks it.
#pragma once

#include "formula/config.hpp"
#include "formula/formula.hpp"

namespace pidigits {

struct Constant {
  static constexpr u64 kMaxFileBytes = 1 << 20;

  // These throw InputError with the column or the line, LimitError, and FileError.
  static Constant of_expression(std::string_view expression);
  static Constant of_file(const std::string& path);
  static Constant of_file_text(std::string_view text, const std::string& name, ConfigSyntax syntax);
  static const Constant& pi(Algorithm algorithm);

  bool is_pi() const { return primary.root().operation == Operation::pi; }
  // Throws LimitError.
  void require_room_for_integer_part() const;
  // At least the length of the sign and the integer part.
  u64 integer_length(int base) const;

  std::string name;      // for people and the report
  std::string identity;  // for checkpoints: the user's text, whatever its layout
  Formula primary, check;
};

// factor * constant + offset.
Constant linear_map(const Constant& constant, const mpq_class& factor, const mpq_class& offset);

// constant / base^exponent.
Constant over_power(const Constant& constant, int base, i64 exponent);

// None for a null constant, and for any value that is not known to be rational.
const mpq_class* rational_value_of(const Constant* constant);

}  // namespace pidigits
