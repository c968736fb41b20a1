// What the system says of a file's name, beyond what std::filesystem tells.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <system_error>

#include "platform/terminal.hpp"

namespace pidigits {

// The stream for which this is the system's own name, as /dev/stdout is.
std::optional<StandardStream> stream_named(const std::filesystem::path& path);

// A path that leads to whatever the stream is open on.
std::filesystem::path path_of_stream(StandardStream stream);

// Why this user may not write the file, or make files in the folder. No error if they may.
std::error_code write_refusal(const std::filesystem::path& path);

// Why a regular file that may be written cannot be renamed over, as a phrase. Empty if it can.
std::string_view obstacle_to_replacing(const std::filesystem::path& path);

// Renames in one step, over any file of the new name.
std::error_code rename_file(const std::filesystem::path& from, const std::filesystem::path& to);

// The user's folder for this program's cached files, which need not exist yet. Empty if there is none.
std::filesystem::path cache_folder();

}  // namespace pidigits
