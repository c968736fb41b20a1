// The three standard streams, and a line of status on the terminal.
#pragma once

#include <string_view>

namespace pidigits {

enum class StandardStream { input = 0, output = 1, error = 2 };

// Where a standard stream is closed, the next file to be opened would take its place, and progress lines
// would land among the digits. This occupies the place with a stream that fails as a closed one does.
void reserve_standard_streams();

bool is_terminal(StandardStream stream);

// Whether the terminal was opened for this process alone and will close with it, as after a double click on
// Windows.
bool has_window_of_its_own();

// What ends the input on a terminal: "Ctrl-D".
extern const char* const kEndOfInputKeys;

// A failure is ignored, as it is no reason to lose a result. Safe in a signal handler.
void write_standard_error(std::string_view text);

// Whether standard error is a terminal that can redraw a line.
bool can_show_status();
// A line on that terminal, which the next one replaces.
void show_status(std::string_view text);
// Safe in a signal handler.
void clear_status();

}  // namespace pidigits
