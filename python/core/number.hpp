// pidigits._core.Number, the Python object that holds an Integer.
//
// It is no nanobind::class_, since nanobind lists every instance of those in a table, and ends the process
// where it lacks the memory to grow that.
#pragma once

#include <nanobind/nanobind.h>

#include "pidigits/integer.hpp"

namespace pidigits::python {

struct NumberObject {
  PyObject head;
  Integer value;
};

// Set when the module is imported.
inline PyTypeObject* number_type = nullptr;

}  // namespace pidigits::python

template <>
struct nanobind::detail::type_caster<pidigits::Integer> {
  NB_TYPE_CASTER(pidigits::Integer, const_name("Number"))

  bool from_python(handle source, uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    if (Py_TYPE(source.ptr()) != pidigits::python::number_type) return false;
    value = reinterpret_cast<pidigits::python::NumberObject*>(source.ptr())->value;
    return true;
  }

  static handle from_cpp(const pidigits::Integer& x, rv_policy /*policy*/,
                         cleanup_list* /*cleanup*/) noexcept {
    PyObject* object = PyType_GenericAlloc(pidigits::python::number_type, 0);
    if (object != nullptr)
      std::construct_at(&reinterpret_cast<pidigits::python::NumberObject*>(object)->value, x);
    return object;
  }
};
