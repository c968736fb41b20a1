// The `pidigits` command that pip installs. It is linked into the module so that a wheel holds the engine
// once. Like src/mpi it stands above the command line, which the module's own code in python/core may not
// use.
#include <nanobind/nanobind.h>
#include <nanobind/stl/vector.h>

#include "../core/bindings.hpp"
#include "cli/program.hpp"

namespace pidigits::python {

void bind_command_line(nanobind::module_& module) {
  module.def("main", [](const std::vector<nanobind::bytes>& arguments) {
    std::vector<const char*> argv;
    for (const nanobind::bytes& argument : arguments) argv.push_back(argument.c_str());
    return cli::run_program(cli::program(), static_cast<int>(argv.size()), argv.data());
  });
}

}  // namespace pidigits::python
