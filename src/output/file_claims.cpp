#include "output/file_claims.hpp"

#include <fmt/format.h>

#include "checkpoint/folder.hpp"
#include "output/temporary_files.hpp"
#include "platform/error.hpp"
#include "platform/paths.hpp"

namespace pidigits {

namespace fs = std::filesystem;

FileClaims::FileClaims(const fs::path& checkpoint_folder) {
  if (checkpoint_folder.empty()) return;
  // Those that exist may have other names too. Those to come are known by their names, in `add_path`.
  std::error_code error;
  for (const FolderEntry& entry : list_folder(checkpoint_folder, error)) {
    const fs::path& file = entry.path;
    if (!is_checkpoint_name(file)) continue;
    if (const std::optional<Identity> identity = identity_of(file)) {
      claims_.emplace(*identity, Claim{"--checkpoint", fmt::format("'{}'", file.string()), Use::output});
    }
  }
  checkpoint_folder_ = identity_of(checkpoint_folder);
}

std::optional<FileClaims::Identity> FileClaims::identity_of(const fs::path& path) {
  std::error_code error;
  if (const std::optional<FileInfo> info = file_info(path, error)) return Identity{info->id, {}};
  const fs::path whole = resolved_path(path, error);
  if (error || !whole.has_relative_path()) return std::nullopt;
  std::optional<Identity> identity = identity_of(whole.parent_path());
  if (identity && whole.has_filename()) identity->second /= folded_case(whole.filename());
  return identity;
}

void FileClaims::read(const std::string& role, const std::string& path) {
  if (path == "-") return add_stream({role, "standard input", Use::input}, StandardStream::input);
  if (!path.empty()) add_path({role, fmt::format("'{}'", path), Use::input}, path);
}

void FileClaims::write(const std::string& role, const Destination& destination) {
  add_output(role, destination, Use::output);
}

void FileClaims::write_text(const std::string& role, const Destination& destination) {
  add_output(role, destination, Use::text);
}

void FileClaims::print() { write_text("the printed result", Destination("-")); }

void FileClaims::add_output(const std::string& role, const Destination& destination, Use use) {
  if (const std::optional<StandardStream> stream = destination.stream()) {
    return add_stream({role, destination.name(), use, true}, *stream);
  }
  add_path({role, destination.name(), use}, destination.path());
  if (destination.is_replaced()) replaced_.push_back(destination.path());

  const std::optional<FileInfo> messages = file_info(StandardStream::error);
  if (messages && messages->kind != FileInfo::Kind::device &&
      identity_of(destination.path()) == Identity{messages->id, {}}) {
    throw InputError(fmt::format("{} ({}) is also standard error", role, destination.name()));
  }
}

void FileClaims::add_path(Claim claim, const fs::path& path) {
  if (checkpoint_folder_ && is_checkpoint_name(folded_case(path)) &&
      identity_of(absolute_path(path).parent_path()) == checkpoint_folder_) {
    throw InputError(fmt::format("{} ({}) has a name that --checkpoint uses", claim.role, claim.name));
  }
  std::error_code error;
  const std::optional<FileInfo> info = file_info(path, error);
  claim.is_device = info && info->kind == FileInfo::Kind::device;
  if (const std::optional<Identity> identity = identity_of(path)) add(*identity, claim);
}

void FileClaims::add_stream(Claim claim, StandardStream stream) {
  const std::optional<FileInfo> info = file_info(stream);
  if (!info || info->kind == FileInfo::Kind::folder) return;  // it is closed, and using it will fail
  claim.is_device = info->kind == FileInfo::Kind::device;
  add({info->id, {}}, claim);
}

bool FileClaims::clash(const Claim& one, const Claim& other) {
  if (one.use == Use::input && other.use == Use::input) return false;
  if (one.is_stream && other.is_stream) return one.use == Use::output && other.use == Use::output;
  return !one.is_device;
}

void FileClaims::add(const Identity& identity, const Claim& claim) {
  for (auto [earlier, end] = claims_.equal_range(identity); earlier != end; ++earlier) {
    const Claim& other = earlier->second;
    if (!clash(other, claim)) continue;
    throw InputError(other.name == claim.name
                         ? fmt::format("{} and {} both name {}", other.role, claim.role, claim.name)
                         : fmt::format("{} and {} both name one file, as {} and as {}", other.role,
                                       claim.role, other.name, claim.name));
  }
  claims_.emplace(identity, claim);
}

void FileClaims::remove_leftovers() const {
  remove_leftovers_of(replaced_, [this](const FileId& file) { return claims_.contains({file, {}}); });
}

void refuse_printing_into(const std::string& role, const std::string& input) {
  FileClaims claims;
  claims.read(role, input);
  claims.print();
}

}  // namespace pidigits
