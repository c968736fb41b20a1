// Finding and opening CUDA cards. This header needs no CUDA.
#pragma once

#include "platform/device.hpp"

namespace pidigits::cuda {

// 0 where there is no working driver.
int card_count();

// Makes the card current for this thread and creates its context. Throws ResourceError.
DeviceInfo open_card(int index);

// Of an open card: its free memory, and the freed buffers that its pool has kept.
u64 allocatable_bytes(int index);

CardUuid card_uuid(int index);

}  // namespace pidigits::cuda
