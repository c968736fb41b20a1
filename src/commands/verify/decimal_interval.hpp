// What decimal digits say about hex digits.
//
// N truncated decimals D claim that the fraction lies in [D, D + 1) / 10^N. Times 16^H and cut to an integer,
// that interval bounds the number formed by hex places 1 to H, and so, modulo 16^C, the last C of them. Each
// of the N decimals has a say in those, however far they lie from it.
#pragma once

#include <functional>
#include <string>

#include "commands/verify/finding.hpp"
#include "digits/digit_file.hpp"
#include "platform/device.hpp"

namespace pidigits {

// The most hex places H with 16^H <= 10^decimals, or one fewer.
u64 hex_places_within(u64 decimals);

// Decimals that settle so many hex places, with 40 to spare for a long run of f or 0 after them.
u64 decimals_for(u64 hex_places);

// Converts as many of the file's decimals as `window` needs on an open device, and holds them against
// `pi_digits()`, the hex digits there. Throws ResourceError before any long work where they do not fit.
// `progress` hears the share of the conversion that is done.
Finding judge_decimals(const DigitFile& file, PlaceRange window,
                       const std::function<std::string()>& pi_digits, const DeviceInfo& device, int threads,
                       const std::function<void(double)>& progress);

}  // namespace pidigits
