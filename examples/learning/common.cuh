// What the three examples share: checking CUDA's calls, and reading a number from the command line.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>

// Every CUDA call returns a status, and a program that ignores it goes on with garbage.
#define CHECK(call) check((call), #call, __LINE__)

inline void check(cudaError_t status, const char* call, int line) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "line %d: %s failed: %s\n", line, call, cudaGetErrorString(status));
  std::exit(1);
}

// Without a GPU the program ends with 77, which test runners read as "skipped".
inline void require_gpu() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorNoDevice || status == cudaErrorInsufficientDriver ||
      status == cudaErrorStubLibrary) {
    std::fprintf(stderr, "this needs an NVIDIA GPU and its driver: %s\n", cudaGetErrorString(status));
    std::exit(77);
  }
  CHECK(status);
}

// The program's one argument, a whole number from 1 to `most`, or `usual` if there is none.
inline size_t count_argument(int argc, char** argv, size_t usual, size_t maximum) {
  if (argc < 2) return usual;
  char* end = nullptr;
  const double value = std::strtod(argv[1], &end);  // so that 1e6 is understood
  if (argc == 2 && *end == '\0' && value >= 1 && value <= maximum && value == static_cast<size_t>(value)) {
    return static_cast<size_t>(value);
  }
  std::fprintf(stderr, "usage: %s [a whole number from 1 to %zu]\n", argv[0], maximum);
  std::exit(2);
}
