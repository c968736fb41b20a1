// Errors that say where in the user's text their cause stands.
#pragma once

#include <string>

#include "bigint/real/real.hpp"
#include "platform/error.hpp"

namespace pidigits {

// How deep brackets, and a formula file's objects and arrays, may be nested.
inline constexpr int kMaxNesting = 200;

// Calls `work`, and puts `where` before the message of any error in the input or the limits.
template <class Work>
auto at_location(const std::string& where, const Work& work) {
  try {
    return work();
  } catch (const PrecisionError& error) {
    throw PrecisionError(where + ": " + error.what());
  } catch (const InputError& error) {
    throw InputError(where + ": " + error.what());
  } catch (const LimitError& error) {
    throw LimitError(where + ": " + error.what());
  }
}

}  // namespace pidigits
