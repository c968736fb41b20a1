// The names of files. Of std::filesystem only the type `path` is used above this, with UTF-8 for its strings:
// on Windows its operations know neither network shares nor paths of over 260 characters.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "platform/terminal.hpp"

namespace pidigits {

// Empty where the current folder is gone.
std::filesystem::path absolute_path(const std::filesystem::path& path);
// The absolute path without symbolic links, "." and "..". It need not exist.
std::filesystem::path resolved_path(const std::filesystem::path& path, std::error_code& error);

// For comparing names: in lower case on a system that takes "PI.txt" for "pi.txt".
std::filesystem::path folded_case(const std::filesystem::path& path);

// The files that an argument such as *.ycd means, in order, where the shell has not seen to that. Throws
// FileError if there are none.
std::vector<std::string> expand_wildcards(const std::string& name);

struct FolderEntry {
  std::filesystem::path path;
  bool is_regular;  // a symbolic link is not
};
std::vector<FolderEntry> list_folder(const std::filesystem::path& folder, std::error_code& error);

// With those above it. No error if it is there already.
std::error_code make_folders(const std::filesystem::path& folder);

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

// Gives a file a second name. Not every disk can.
std::error_code link_file(const std::filesystem::path& file, const std::filesystem::path& second_name);

// No error if it is gone already.
std::error_code remove_file(const std::filesystem::path& file);

// The one that TMPDIR names, or else the system's.
std::filesystem::path temporary_folder();

// The user's folder for this program's cached files, which need not exist yet. Empty if there is none.
std::filesystem::path cache_folder();

}  // namespace pidigits
