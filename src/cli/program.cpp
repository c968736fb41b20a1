#include "cli/program.hpp"

#include <exception>
#include <new>
#include <system_error>

#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/options/parser.hpp"
#include "platform/error.hpp"
#include "platform/file.hpp"
#include "platform/process.hpp"
#include "platform/signals.hpp"
#include "platform/terminal.hpp"

namespace pidigits::cli {

Command program() {
  Command root = compute_command();
  root.subcommands.push_back(constants_command());
  root.subcommands.push_back(fraction_command());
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

// After a double click. The window would close before anyone had read a usage error.
Exit greet() {
  print(R"(pidigits computes digits of pi. It is used from a terminal.

Type cmd into the address bar of this program's folder, press Enter, and try:

  pidigits 1000                 a thousand digits
  pidigits 10m -o pi.txt        ten million, into a file
  pidigits verify pi.txt        whether a file's digits are right
  pidigits devices              this computer's processor and graphics cards
  pidigits --help               everything else

Press Enter to close this window.
)");
  std::byte key{};
  File(StandardStream::input, "standard input").read({&key, 1});
  return Exit::done;
}

Exit run_command(const Command& root, int argc, const char* const* argv) {
  try {
    reserve_standard_streams();
    if (argc == 1 && has_window_of_its_own()) return greet();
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
  keep_system_awake();
  return static_cast<int>(run_command(root, argc, argv));
}

}  // namespace pidigits::cli
