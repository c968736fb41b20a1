#include "cli/program.hpp"

#include <exception>
#include <new>
#include <system_error>

#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/options/parser.hpp"
#include "platform/error.hpp"
#include "platform/signals.hpp"
#include "platform/terminal.hpp"

namespace pidigits::cli {

Command program() {
  Command root = compute_command();
  root.subcommands.push_back(constants_command());
  root.subcommands.push_back(bbp_command());
  root.subcommands.push_back(verify_command());
  root.subcommands.push_back(read_command());
  root.subcommands.push_back(stats_command());
  root.subcommands.push_back(search_command());
  root.subcommands.push_back(stress_command());
  root.subcommands.push_back(bench_command());
  root.subcommands.push_back(baseline_command());
  root.subcommands.push_back(devices_command());
  root.subcommands.push_back(help_command(program));
  return root;
}

namespace {

Exit fail(Exit code, std::string_view message) {
  complain(message);
  return code;
}

Exit run_command(const Command& root, int argc, const char* const* argv) {
  try {
    reserve_standard_streams();
    return parse_arguments(root, argc, argv)();
  } catch (const InputError& error) {
    return fail(Exit::usage, error.what());
  } catch (const ResourceError& error) {
    return fail(Exit::resource, error.what());
  } catch (const std::bad_alloc&) {
    return fail(Exit::resource, "out of memory");
  } catch (const FileError& error) {
    return fail(Exit::file, error.what());
  } catch (const std::system_error& error) {
    if (error.code() != std::errc::resource_unavailable_try_again) return fail(Exit::wrong, error.what());
    return fail(Exit::resource, "the system refuses another thread: memory or processes are at their limit");
  } catch (const std::exception& error) {  // a CheckError, or a fault that leaves the result in doubt too
    return fail(Exit::wrong, error.what());
  }
}

}  // namespace

int run_program(const Command& root, int argc, const char* const* argv) {
  handle_signals();
  return static_cast<int>(run_command(root, argc, argv));
}

}  // namespace pidigits::cli
