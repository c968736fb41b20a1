// Checked digits: as a string, in a file, as a number, and as a continued fraction.
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "calls.hpp"
#include "commands/fraction/continued_fraction.hpp"
#include "commands/read/read.hpp"
#include "output/digit_output.hpp"
#include "pidigits/gmp.hpp"
#include "report/report.hpp"
#include "report/verify_report.hpp"
#include "request.hpp"

namespace pidigits::python {
namespace {

namespace nb = nanobind;

PiOptions options_for(Call& call, const std::string& device) {
  return {device, 0, [&call](double done) { call.report(done); }};
}

ProgressListener listener_for(Call& call) {
  return [&call](std::string_view /*phase*/, double done) { call.report(done); };
}

std::string digits_as_text(const Request& request, Call& call) {
  RequestedJob requested(request);
  requested.open_folders();
  std::string text;
  const auto append = [&](std::string_view places) {
    call.poll();
    text += places;
  };
  const auto begin = [&](std::string_view integer_part) {
    text.reserve(integer_part.size() + 1 + request.places);
    text.append(integer_part) += '.';
  };
  run(requested.job(), append, listener_for(call), {}, begin);
  call.poll();
  requested.clear_checkpoints();
  return text;
}

// Returns the report as JSON.
std::string write_to_file(const std::string& path, const Request& request, Call& call) {
  RequestedJob requested(request);
  const Job& job = requested.job();
  Excerpt excerpt{job.base, 1, job.digits};
  excerpt.integer_part.assign(job.constant->integer_length(job.base), '0');  // the longest that it may be
  const DigitDestination destination(path, DigitFormat::for_name(path), excerpt, request.checkpoint);
  FileClaims claims(request.checkpoint);
  claims.read("the formula", request.formula);
  destination.claim(claims, "the path");
  claims.remove_leftovers();
  requested.open_folders({{destination.first_file().path(), destination.max_bytes()}});
  FinishedFiles finished;
  DigitOutput output(destination, finished);
  const Report report = run(
      job,
      [&](std::string_view places) {
        call.poll();
        output.write(places);
      },
      listener_for(call),
      [&](const Report& /*plan*/) {
        destination.first_file().require_room(destination.max_bytes(), job.digits);
      },
      [&](std::string_view integer_part) { output.begin(integer_part); });
  output.finish();
  call.poll();
  finished.commit();
  requested.clear_checkpoints();
  return json_text(report_json(job, report));
}

// Returns the verdict as JSON.
std::string verify_files(const std::vector<std::string>& paths, const Request& request, Call& call) {
  const Constant constant = request.constant();
  const VerifyJob job{.device = parse_device(request.device),
                      .threads = request.threads,
                      .constant = constant.is_pi() ? nullptr : &constant};
  ReadOptions reading;
  if (paths.size() == 1) reading.kept_exponents = ReadOptions::Exponents::large;
  const DigitFile file = open_number(paths, reading, job.constant);
  return json_text(verification_json(file, verify(file, job, listener_for(call))));
}

nb::list continued_fraction_of(const Request& request, nb::handle progress) {
  const FractionTerms terms = long_call(
      [=](Call& call) {
        return continued_fraction(request.places, RequestedJob(request).job(), listener_for(call)).terms;
      },
      progress);
  nb::list list;
  terms.for_each([&]<class Term>(const Term& term) {
    if constexpr (std::integral<Term>) {
      list.append(term);
    } else {
      list.append(from_mpz(term.get_mpz_t()));
    }
  });
  return list;
}

std::string text_of(const nb::bytes& name) { return {name.c_str(), name.size()}; }

std::vector<std::string> texts_of(const std::vector<nb::bytes>& names) {
  std::vector<std::string> texts(names.size());
  std::ranges::transform(names, texts.begin(), text_of);
  return texts;
}

}  // namespace

void bind_digits(nb::module_& module) {
  using Text = const std::string&;
  using Name = const nb::bytes&;
  using Names = const std::vector<nb::bytes>&;
  nb::class_<Request>(module, "Request")
      .def("__init__",
           [](Request* request, u64 places, Text expression, int base, Text device, int threads, Name formula,
              Name checkpoint, Names swap) {
             new (request) Request{places,           expression,          base,          device, threads,
                                   text_of(formula), text_of(checkpoint), texts_of(swap)};
           })
      .def("warnings", [](const Request& request) {
        return nb::bytes(request.warnings->data(), request.warnings->size());
      });
  const auto progress_argument = nb::arg("progress").none();
  module.def(
      "digits",
      [](const Request& request, nb::handle progress) {
        return long_call([=](Call& call) { return digits_as_text(request, call); }, progress);
      },
      nb::arg("request"), progress_argument);
  module.def(
      "write",
      [](Name name, const Request& request, nb::handle progress) {
        return long_call([=, path = text_of(name)](Call& call) { return write_to_file(path, request, call); },
                         progress);
      },
      nb::arg("path"), nb::arg("request"), progress_argument);
  module.def("continued_fraction", continued_fraction_of, nb::arg("request"), progress_argument);
  module.def("verify", [](Names names, const Request& request) {
    return long_call([=, paths = texts_of(names)](Call& call) { return verify_files(paths, request, call); });
  });
  module.def("scaled", [](Text expression, u64 bits, Text device) {
    return long_call(
        [=](Call& call) { return scaled_constant(expression, bits, options_for(call, device)); });
  });
  module.def("stand_in_for_rounding", [](Text expression, u64 bits, Text device) {
    const auto [numerator, denominator, exponent] = long_call([=](Call& call) {
      return library::stand_in_for_rounding(Constant::of_expression(expression), bits,
                                            options_for(call, device));
    });
    return std::tuple(numerator, denominator, exponent);
  });
  module.def("bbp", [](u64 place, u64 count, Text device) {
    return long_call([=](Call& call) { return bbp_digits(place, count, options_for(call, device)); });
  });
}

}  // namespace pidigits::python
