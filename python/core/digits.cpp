// Checked digits: as a string, in a file, and as a scaled integer.
#include <nanobind/stl/string.h>

#include "bindings.hpp"
#include "calls.hpp"
#include "library/job.hpp"
#include "output/digit_output.hpp"
#include "pidigits/constants.hpp"
#include "report/report.hpp"

namespace pidigits::python {
namespace {

// What digits() and write() are asked for.
struct Request {
  u64 places;
  std::string expression;
  int base;
  std::string device;
  int threads;
};

PiOptions options_for(Call& call, const std::string& device, int threads = 0) {
  return {device, threads, [&call](double done) { call.report(done); }};
}

std::string digits_as_text(const Request& request, Call& call) {
  std::string text;
  const auto append = [&](std::string_view piece) {
    call.poll();
    if (text.empty()) text.reserve(piece.size() + request.places);
    text += piece;
  };
  constant_digits(request.expression, request.places, request.base, append,
                  options_for(call, request.device, request.threads));
  return text;
}

// Returns the report as JSON.
std::string write_to_file(const std::string& path, const Request& request, Call& call) {
  const Constant constant = Constant::of_expression(request.expression);
  const Job job =
      library::job_for(&constant, request.places, request.base, {request.device, request.threads});
  Excerpt excerpt{job.base, 1, job.digits};
  excerpt.integer_part.assign(constant.integer_length(job.base), '0');  // the longest that it may be
  const DigitDestination destination(path, DigitFormat::for_name(path), excerpt);
  FileClaims claims;
  destination.claim(claims, "the path");
  claims.remove_leftovers();
  FinishedFiles finished;
  DigitOutput output(destination, finished);
  const Report report = run(
      job,
      [&](std::string_view places) {
        call.poll();
        output.write(places);
      },
      [&](std::string_view /*phase*/, double done) { call.report(done); },
      [&](const Report& /*plan*/) {
        destination.first_file().require_room(destination.max_bytes(), job.digits);
      },
      [&](std::string_view integer_part) { output.begin(integer_part); });
  output.finish();
  call.poll();
  finished.commit();
  return json_text(report_json(job, report));
}

}  // namespace

void bind_digits(nanobind::module_& module) {
  namespace nb = nanobind;
  using Text = const std::string&;
  nb::class_<Request>(module, "Request").def(nb::init<u64, std::string, int, std::string, int>());
  const auto progress_argument = nb::arg("progress").none();
  module.def(
      "digits",
      [](const Request& request, nb::handle progress) {
        return long_call([=](Call& call) { return digits_as_text(request, call); }, progress);
      },
      nb::arg("request"), progress_argument);
  module.def(
      "write",
      [](const nb::bytes& name, const Request& request, nb::handle progress) {
        const std::string path(name.c_str(), name.size());
        return long_call([=](Call& call) { return write_to_file(path, request, call); }, progress);
      },
      nb::arg("path"), nb::arg("request"), progress_argument);
  module.def("scaled", [](Text expression, u64 bits, Text device) {
    return long_call(
        [=](Call& call) { return scaled_constant(expression, bits, options_for(call, device)); });
  });
  module.def("bbp", [](u64 place, u64 count, Text device) {
    return long_call([=](Call& call) { return bbp_digits(place, count, options_for(call, device)); });
  });
}

}  // namespace pidigits::python
