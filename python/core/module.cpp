// pidigits._core: its exceptions, and the devices.
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "calls.hpp"
#include "platform/error.hpp"
#include "report/devices_report.hpp"

namespace pidigits::python {
namespace {

void bind_errors(nanobind::module_& module) {
  nanobind::register_exception_translator([](const std::exception_ptr& failure, void* /*payload*/) {
    try {
      std::rethrow_exception(failure);
    } catch (const InputError& error) {
      PyErr_SetString(PyExc_ValueError, error.what());
    } catch (const ResourceError& error) {
      PyErr_SetString(PyExc_MemoryError, error.what());
    } catch (const FileError& error) {
      PyErr_Format(PyExc_OSError, "%s", error.what());  // a file's name need not be UTF-8
    }
  });
  // Later translators are asked first.
  const nanobind::exception<DeviceError> device_error(module, "DeviceError", PyExc_RuntimeError);
  device_error.attr("__doc__") = "The device does not exist, or cannot be used.";
  const nanobind::exception<CheckError> check_error(module, "CheckError", PyExc_RuntimeError);
  check_error.attr("__doc__") = "A result cannot be trusted: a check failed, or the device faulted.";
}

}  // namespace
}  // namespace pidigits::python

NB_MODULE(_core, module) {
  using namespace pidigits;
  nanobind::set_leak_warnings(false);  // a daemon thread may well hold numbers when the interpreter ends
  module.attr("version") = PIDIGITS_VERSION;
  python::prepare_calls();
  python::bind_errors(module);
  python::bind_integers(module);
  python::bind_digits(module);
  module.def("devices", [] {
    return python::long_call(
        [](python::Call& /*call*/) { return json_text(devices_json(usable_devices())); });
  });
  python::bind_command_line(module);
}
