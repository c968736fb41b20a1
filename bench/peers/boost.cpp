// Prints "3." and N digits of pi by Chudnovsky's series on Boost.Multiprecision's own integers. Its constant
// would need the precision at compile time.
#include <boost/multiprecision/cpp_int.hpp>
#include <cstdio>
#include <string>

namespace {

using boost::multiprecision::cpp_int;

struct Sum {
  cpp_int p, q, t;
};

Sum split(long long a, long long b) {
  if (b - a == 1) {
    const cpp_int p = cpp_int(6 * a - 5) * (2 * a - 1) * (1 - 6 * a);
    return {p, cpp_int(a) * a * a * 10939058860032000, p * (13591409 + 545140134 * a)};
  }
  const Sum left = split(a, (a + b) / 2);
  const Sum right = split((a + b) / 2, b);
  return {left.p * right.p, left.q * right.q, left.t * right.q + left.p * right.t};
}

// To within a few units, by Newton's method: older versions of Boost find a root one bit at a time.
cpp_int root(const cpp_int& x) {
  if (msb(x) < 256) return sqrt(x);
  const auto shift = msb(x) / 4 - 8;
  const cpp_int guess = root(x >> 2 * shift) << shift;
  return (guess + x / guess) >> 1;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const int digits = std::stoi(argv[1]);
  const int places = digits + 30;
  const Sum sum = split(1, places / 14 + 2);
  const cpp_int scaled_root = root(pow(cpp_int(100), places) * 10005);
  const cpp_int pi = scaled_root * 426880 * sum.q / (sum.t + sum.q * 13591409);
  const std::string text = pi.str();
  return std::printf("%c.%.*s\n", text[0], digits, text.c_str() + 1) < 0;
}
