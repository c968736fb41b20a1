#pragma once

namespace pidigits {

enum class Algorithm { chudnovsky, brent_salamin, ramanujan };

}  // namespace pidigits
