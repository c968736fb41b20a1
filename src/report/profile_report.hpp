// The table of --profile.
#pragma once

#include <string>

#include "platform/profile.hpp"

namespace pidigits {

// Without a newline at its end.
std::string profile_text(const Profile& profile);

}  // namespace pidigits
