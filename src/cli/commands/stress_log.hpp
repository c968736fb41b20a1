// stress --log: a row of CSV for each round, written as it ends.
#pragma once

#include <exception>
#include <functional>

#include "commands/stress/stress.hpp"
#include "output/destination.hpp"
#include "platform/file.hpp"

namespace pidigits::cli {

class StressLog {
 public:
  // Empties the file and writes the header. Throws FileError.
  explicit StressLog(const Destination& destination);

  // A log that cannot be written does not end the test: the first failure is a warning, and
  // `require_whole` throws it.
  void add(const StressRound& round);
  void close();
  void require_whole() const;

 private:
  void unless_failed(const std::function<void()>& step);
  void write(const std::string& row);

  File file_;
  double synced_at_ = 0;  // seconds into the test
  std::exception_ptr failure_;
};

}  // namespace pidigits::cli
