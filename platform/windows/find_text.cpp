#include "platform/find_text.hpp"

namespace pidigits {

std::size_t find_text(std::string_view text, std::string_view wanted) { return text.find(wanted); }

}  // namespace pidigits
