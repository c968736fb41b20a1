// Neither cmd nor PowerShell expands * and ? for a program. FindFirstFile would, but it also tries each
// file's short name, by which *.ycd finds pi.ycd2.
#include <fmt/format.h>

#include <algorithm>

#include "platform/error.hpp"
#include "platform/paths.hpp"
#include "platform/windows/win32.hpp"

namespace pidigits {
namespace {

// On a mismatch, only the last star needs to take one more character.
bool matches_pattern(std::wstring_view name, std::wstring_view pattern) {
  if (name.starts_with(L'.') && !pattern.starts_with(L'.')) return false;  // as our temporary files do
  std::size_t at = 0;
  std::size_t after_star = 0;
  std::size_t star_end = 0;
  for (std::size_t i = 0; i < name.size();) {
    if (at < pattern.size() && pattern[at] == L'*') {
      after_star = ++at;
      star_end = i;
    } else if (at < pattern.size() && (pattern[at] == L'?' || pattern[at] == name[i])) {
      i += pattern[at++] == L'?' && IS_HIGH_SURROGATE(name[i]) ? 2 : 1;
    } else if (after_star != 0) {
      at = after_star;
      i = ++star_end;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of(L'*', at) == pattern.npos;
}

bool has_wildcard(std::wstring_view name) {
  return name.find_first_of(L"*?", name.starts_with(LR"(\\?\)") ? 4 : 0) != name.npos;
}

// A name without wildcards stands for itself, whether it exists or not.
std::vector<std::filesystem::path> paths_matching(const std::filesystem::path& pattern) {
  if (!has_wildcard(pattern.native())) return {pattern};
  const std::wstring last = folded_case(pattern.filename());
  std::vector<std::filesystem::path> found;
  for (const std::filesystem::path& folder : paths_matching(pattern.parent_path())) {
    std::error_code unreadable;
    for (const FolderEntry& entry : list_folder(folder, unreadable)) {
      if (matches_pattern(folded_case(entry.path.filename()).native(), last)) found.push_back(entry.path);
    }
  }
  return found;
}

}  // namespace

std::vector<std::string> expand_wildcards(const std::string& name) {
  std::vector<std::filesystem::path> paths = paths_matching(name);
  if (paths.empty()) throw FileError(fmt::format("cannot open {}: no file has such a name", name));
  std::ranges::sort(paths, {}, folded_case);
  std::vector<std::string> names;
  for (const std::filesystem::path& path : paths) names.push_back(path.string());
  return names;
}

}  // namespace pidigits
