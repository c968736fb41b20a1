// An expression or a formula file is read, or refused with one of the program's own errors. What is read has
// two formulas, and they agree. Input that begins with '{' is a file.
#include <cstdlib>

#include "formula/constant.hpp"
#include "platform/host.hpp"

using namespace pidigits;

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const std::string_view text(data, size);
  try {
    const Constant constant =
        text.starts_with('{')
            ? Constant::of_file_text(text, "", text.ends_with(',') ? ConfigSyntax::json : ConfigSyntax::cfg)
            : Constant::of_expression(text);
    static const DeviceInfo kHost = describe_host();
    Calculator calculator(CalculatorSettings::of(kHost, MultiplierChoice::gmp, 1, kHost.free_memory));
    Observer nobody;
    const Real first = constant.primary.evaluate({calculator, nobody}, 10);
    const Real second = constant.check.evaluate({calculator, nobody}, 14);
    if (!RealArithmetic(calculator, 16).subtract(first, second).may_be_zero()) std::abort();
  } catch (const InputError&) {
    return 0;
  } catch (const ResourceError&) {
    return 0;
  }
  return 0;
}
