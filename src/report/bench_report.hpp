// A benchmark's results as a table, as CSV and as JSON.
#pragma once

#include <string>
#include <vector>

#include "commands/benchmark/measure.hpp"
#include "report/json.hpp"

namespace pidigits {

struct BenchResult {
  std::string name;        // "pi"
  std::string size_means;  // "digits"
  DeviceInfo device;
  std::vector<bench::Row> rows;  // for each size, this program's and then GMP's
};

std::string bench_table(const BenchResult& result);
std::string bench_csv(const BenchResult& result);
Json bench_json(const BenchResult& result);

}  // namespace pidigits
