// Finding and opening CUDA cards. This header needs no CUDA.
#pragma once

#include <array>

#include "platform/device.hpp"

namespace pidigits::cuda {

// 0 where there is no working driver.
int card_count();

// Makes the card current for this thread and creates its context. Throws ResourceError.
DeviceInfo open_card(int index);

// Of an open card: its free memory, and the freed buffers that its pool has kept.
u64 allocatable_bytes(int index);

// Names a card the world over. Its index depends on which cards a process is allowed to see.
using CardUuid = std::array<char, 16>;
CardUuid card_uuid(int index);

}  // namespace pidigits::cuda
