// Hex digits of pi from any place, with one thread for each term of Bailey, Borwein and Plouffe's formula:
//
//     pi = sum over k >= 0 of 16^-k (4 / (8k + 1) - 2 / (8k + 4) - 1 / (8k + 5) - 1 / (8k + 6))
//
// Usage: bbp [PLACE], where place 1 is the 2 of 3.243f. Step 3 of docs/learning.md explains it.
#include "common.cuh"

// A fraction x in [0, 1) is kept as the integer x 2^64. Sums then wrap around, which drops their integer
// part, and the top four bits are the first hex digit.
using u64 = unsigned long long;

constexpr unsigned kThreadsPerBlock = 256;
constexpr u64 kLastPlace = 100'000'000;  // denominators stay below 2^32, so their products fit 64 bits

// 16^exponent mod m, by repeated squaring.
__device__ u64 power_of_16(u64 exponent, u64 m) {
  u64 result = 1 % m;
  for (u64 square = 16 % m; exponent > 0; exponent /= 2, square = square * square % m) {
    if (exponent % 2 == 1) result = result * square % m;
  }
  return result;
}

// r / m for r < m, rounded down: long division, 32 bits at a time.
__device__ u64 divide(u64 r, u64 m) {
  const u64 high = (r << 32) / m;
  const u64 rest = (r << 32) % m;
  return high << 32 | (rest << 32) / m;
}

// The fractional part of 16^(skipped - k) / m.
__device__ u64 fraction(u64 skipped, u64 k, u64 m) {
  if (k <= skipped) return divide(power_of_16(skipped - k, m), m);
  return divide(1, m) >> 4 * (k - skipped);
}

// Adds up the fractional part of 16^skipped pi, which begins with the digits after the skipped ones.
__global__ void add_terms(u64 skipped, u64 terms, u64* sum) {
  const u64 k = u64{blockIdx.x} * blockDim.x + threadIdx.x;
  if (k >= terms) return;
  const u64 term = 4 * fraction(skipped, k, 8 * k + 1) - 2 * fraction(skipped, k, 8 * k + 4) -
                   fraction(skipped, k, 8 * k + 5) - fraction(skipped, k, 8 * k + 6);
  atomicAdd(sum, term);
}

struct Digits {
  u64 value;  // the fraction whose first digit is at the place
  u64 error;  // the most by which it can be off
};

Digits digits_at(u64 place) {
  const u64 skipped = place - 1;
  const u64 terms = skipped + 16;  // the later ones are too small for 64 bits
  const auto blocks = static_cast<unsigned>((terms + kThreadsPerBlock - 1) / kThreadsPerBlock);

  u64* sum = nullptr;
  CHECK(cudaMalloc(&sum, sizeof(u64)));
  CHECK(cudaMemset(sum, 0, sizeof(u64)));
  add_terms<<<blocks, kThreadsPerBlock>>>(skipped, terms, sum);
  CHECK(cudaGetLastError());
  u64 value = 0;
  CHECK(cudaMemcpy(&value, sum, sizeof value, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(sum));
  // Each fraction is short by less than 1, so a term is off by less than 4. Those left out add less than 1.
  return {value, 4 * terms + 1};
}

// Whether a and b are within `error` of each other, on the circle that wrapping around makes.
bool within(u64 a, u64 b, u64 error) { return a - b + error <= 2 * error; }

int main(int argc, char** argv) {
  const u64 place = count_argument(argc, argv, 1'000'000, kLastPlace);
  require_gpu();

  // A digit is certain if both ends of the error's range have it.
  const Digits found = digits_at(place);
  const u64 minimum = found.value - found.error;
  const u64 greatest = found.value + found.error;
  std::printf("from place %llu: ", place);
  for (int shift = 60; shift >= 0 && minimum >> shift == greatest >> shift; shift -= 4) {
    std::printf("%llx", found.value >> shift & 15);
  }

  // Two checks. Pi must start with its known digits. And a sum from the next place, in which every power is
  // different, must give the same digits moved by one.
  const Digits first = digits_at(1);
  const Digits next = digits_at(place + 1);
  const bool right = within(first.value, 0x243f'6a88'85a3'08d3, first.error + 1) &&
                     within(16 * found.value, next.value, 16 * found.error + next.error);
  std::printf("\n%s\n", right ? "both checks passed" : "WRONG");
  return right ? 0 : 1;
}
