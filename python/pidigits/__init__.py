"""Checked digits of pi and other constants, and integers of millions of digits, on a GPU or the CPU.

A device is "auto", "cpu", "gpu", "cuda", "cuda:I", "opencl" or "opencl:I".
Long calls release the GIL, and Ctrl-C ends them.
"""

from . import _core
from ._core import CheckError, DeviceError
from ._digits import bbp, continued_fraction, devices, digits, mpf, scaled, verify, write
from ._integer import Integer
from ._number_theory import comb, factorial, fibonacci, gcd, gcdext, iroot, is_probable_prime, isqrt, lcm

__all__ = [
    "CheckError",
    "DeviceError",
    "Integer",
    "bbp",
    "comb",
    "continued_fraction",
    "devices",
    "digits",
    "factorial",
    "fibonacci",
    "gcd",
    "gcdext",
    "iroot",
    "is_probable_prime",
    "isqrt",
    "lcm",
    "mpf",
    "scaled",
    "verify",
    "write",
]
__version__: str = _core.version

# Tracebacks and pickles then name these as users do, wherever they are defined.
CheckError.__module__ = DeviceError.__module__ = Integer.__module__ = __name__
