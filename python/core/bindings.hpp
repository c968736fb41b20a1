// The parts of pidigits._core. The package around it gives them Python's manners, and _core.pyi their types.
#pragma once

#include <nanobind/nanobind.h>

#include "number.hpp"

namespace pidigits::python {

void bind_integers(nanobind::module_& module);
void bind_digits(nanobind::module_& module);
void bind_command_line(nanobind::module_& module);

}  // namespace pidigits::python
