// pidigits::Integer, with C++'s rounding.
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>

#include <cmath>

#include "bindings.hpp"
#include "calls.hpp"
#include "library/number.hpp"
#include "pidigits/number_theory.hpp"

namespace pidigits::python {
namespace {

namespace nb = nanobind;
using library::Number;

// What a bit costs, over one of a product.
constexpr double kLinear = 1.0 / 16;
constexpr double kProduct = 1;
constexpr double kDivision = 4;
constexpr double kConversion = 16;
constexpr double kGcd = 64;

double bits_in(const Integer& x) { return static_cast<double>(Number::of(x).bounds().maximum); }

// For call_of_size. A card is hundreds of times faster, but the GIL is never held while waiting for one.
template <class... Integers>
double size_of_work(double cost, const Integers&... operands) {
  const double bits = cost * (bits_in(operands) + ...);
  if ((Number::of(operands).is_on_host() && ...)) return bits;
  return std::max(bits / 256, 0x1p14);
}

template <class Function>
auto unary(double cost, Function function) {
  return [=](const Integer& x) { return call_of_size(size_of_work(cost, x), [=] { return function(x); }); };
}

template <class Function>
auto binary(double cost, Function function) {
  return [=](const Integer& x, const Integer& y) {
    return call_of_size(size_of_work(cost, x, y), [=] { return function(x, y); });
  };
}

// Of the absolute value, lowest first, in whole limbs.
Integer from_bytes(const nb::bytes& bytes, bool negative, const std::string& device) {
  const std::span limbs(static_cast<const u64*>(bytes.data()), bytes.size() / sizeof(u64));
  std::optional<WithoutGil> released;
  if (device != "cpu" || limbs.size() > 1) released.emplace();
  return Number::from_limbs(library::SharedDevice::named(device), limbs, negative);
}

nb::bytes to_bytes(const Integer& x) {
  const std::vector<u64> limbs = unary(kLinear, std::mem_fn(&Integer::to_limbs))(x);
  return nb::bytes(limbs.data(), limbs.size() * sizeof(u64));
}

// Before Python 3.14, pow(2, x, y) asks only the 2 for a method. A slot in C is asked whichever place its
// object has, so this base class passes the three arguments on to that object's `_power`.
PyObject* ask_for_power(PyObject* base, PyObject* exponent, PyObject* modulus) {
  for (PyObject* operand : {base, exponent, modulus}) {
    if (PyType_GetSlot(Py_TYPE(operand), Py_nb_power) == reinterpret_cast<void*>(ask_for_power))
      return PyObject_CallMethod(operand, "_power", "OOO", base, exponent, modulus);
  }
  Py_RETURN_NOTIMPLEMENTED;
}

nb::object new_type(PyType_Spec& spec) {
  PyObject* type = PyType_FromSpec(&spec);
  if (type == nullptr) throw nb::python_error();
  return nb::steal(type);
}

nb::object power_base_class() {
  static PyType_Slot slots[] = {{Py_nb_power, reinterpret_cast<void*>(ask_for_power)}, {0, nullptr}};
  static PyType_Spec spec{"pidigits._core.PowerBase", sizeof(PyObject), 0,
                          Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, slots};
  return new_type(spec);
}

void destroy_number(PyObject* object) {
  std::destroy_at(&reinterpret_cast<NumberObject*>(object)->value);
  PyObject_Free(object);
  Py_DECREF(reinterpret_cast<PyObject*>(number_type));  // each instance holds its type
}

nb::object number_class() {
  static PyType_Slot slots[] = {{Py_tp_dealloc, reinterpret_cast<void*>(destroy_number)}, {0, nullptr}};
  static PyType_Spec spec{"pidigits._core.Number", sizeof(NumberObject), 0,
                          Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
  nb::object type = new_type(spec);
  number_type = reinterpret_cast<PyTypeObject*>(type.inc_ref().ptr());
  return type;
}

}  // namespace

void bind_integers(nb::module_& module) {
  using X = const Integer&;
  module.attr("PowerBase") = power_base_class();
  const nb::object number = number_class();
  module.attr("Number") = number;
  const auto method = [&](const char* name, auto function) {
    nb::cpp_function_def(function, nb::scope(number), nb::name(name), nb::is_method());
  };
  method("to_bytes", to_bytes);
  method("to_decimal", unary(kConversion, [](X x) { return x.to_string(); }));
  method("device", [](X x) { return x.device(); });
  method("on", [](X x, const std::string& device) {
    return unary(kLinear, [device](X y) { return y.on(device); })(x);
  });
  method("sign", unary(0, std::mem_fn(&Integer::sign)));
  method("bit_length", unary(0, std::mem_fn(&Integer::bit_length)));
  method("hash", unary(kLinear, detail::hash));
  method("compare", binary(kLinear, compare));
  method("add", binary(kLinear, std::plus()));
  method("subtract", binary(kLinear, std::minus()));
  method("multiply", binary(kProduct, std::multiplies()));
  method("divmod", binary(kDivision, detail::divmod));
  method("bitwise_and", binary(kLinear, std::bit_and()));
  method("bitwise_or", binary(kLinear, std::bit_or()));
  method("bitwise_xor", binary(kLinear, std::bit_xor()));
  method("shift_right", [](X x, u64 bits) { return unary(kLinear, [bits](X y) { return y >> bits; })(x); });
  method("shift_left", [](X x, u64 bits) {
    return call_of_size(size_of_work(kLinear, x) + kLinear * static_cast<double>(bits),
                        [=] { return x << bits; });
  });
  method("power", [](X x, u64 exponent) {
    return call_of_size(size_of_work(static_cast<double>(exponent), x), [=] { return pow(x, exponent); });
  });
  method("pow_mod", [](X x, X exponent, X m) {
    const double bits = size_of_work(kDivision, x) + (kGcd + kDivision * bits_in(exponent)) * bits_in(m);
    return call_of_size(bits, [=] { return pow_mod(x, exponent, m); });
  });
  method("isqrt", unary(kDivision, isqrt));
  method("gcd",
         [](X x, X y) { return call_of_size(kGcd * (bits_in(x) + bits_in(y)), [=] { return gcd(x, y); }); });
  method("gcdext", [](X x, X y) {
    const auto [g, s, t] = call_of_size(kGcd * (bits_in(x) + bits_in(y)), [=] { return gcdext(x, y); });
    return std::tuple(g, s, t);
  });
  method("iroot", [](X x, u64 n) {
    const auto [root, is_exact] = unary(kConversion, [n](X y) { return iroot(y, n); })(x);
    return std::pair(root, is_exact);
  });
  method("comb", [](X n, u64 k) {
    return call_of_size(kConversion * static_cast<double>(k) * bits_in(n), [=] { return comb(n, k); });
  });
  method("is_probable_prime", [](X x) {
    return call_of_size(16 * bits_in(x) * bits_in(x), [=] { return is_probable_prime(x); });
  });

  module.def("from_bytes", from_bytes);
  // The text is copied here: nanobind's own copy would end the process where memory runs out.
  module.def("from_decimal", [](std::string_view text, const std::string& device) {
    const auto copy = std::make_shared<const std::string>(text);
    return call_of_size(4 * kConversion * static_cast<double>(text.size()),
                        [=] { return Integer::from_string(*copy, 10, device); });
  });
  module.def("factorial", [](u64 n, const std::string& device) {
    return call_of_size(64 * static_cast<double>(n), [=] { return factorial(n, device); });
  });
  module.def("fibonacci", [](u64 n, const std::string& device) {
    return call_of_size(static_cast<double>(n), [=] { return fibonacci(n, device); });
  });
}

}  // namespace pidigits::python
