// Between signals.cpp, which decides when the process stops, and each system's way to hear of it and to do
// it.
#pragma once

#include <filesystem>
#include <string_view>

#include "platform/portable.hpp"

namespace pidigits::stopping {

// Linux's numbers for the signals, which the exit code tells on every system.
inline constexpr int kHangUp = 1;
inline constexpr int kInterrupt = 2;
inline constexpr int kClosedPipe = 13;
inline constexpr int kTermination = 15;

// All of these are safe in a signal handler.

// Stops, unless a GracefulStop takes the signal. `milliseconds` is the time by a steady clock, and not 0.
void on_signal(int signal, i64 milliseconds);
// Returns only where a SignalDelay puts the stop off.
void stop(int signal);

// Each system has these two.
void remove_at_once(const std::filesystem::path::value_type* path);
// Clears the status line, and writes the last words on standard error.
[[noreturn]] void end_process(int signal, std::string_view last_words);

}  // namespace pidigits::stopping
