"""Functions of Integers, or of anything else with __index__."""

import functools
import operator
from typing import SupportsIndex

from . import _core
from ._counts import checked_count
from ._integer import Integer, number_of, wrap


def gcd(*integers: SupportsIndex) -> Integer:
    """The greatest common divisor, as math.gcd gives it."""
    return wrap(functools.reduce(_core.Number.gcd, map(number_of, integers), number_of(0)))


def gcdext(a: SupportsIndex, b: SupportsIndex) -> tuple[Integer, Integer, Integer]:
    """(g, s, t) with g = gcd(a, b) = s * a + t * b, as gmpy2 gives them."""
    g, s, t = number_of(a).gcdext(number_of(b))
    return wrap(g), wrap(s), wrap(t)


def lcm(*integers: SupportsIndex) -> Integer:
    """The least common multiple, as math.lcm gives it."""
    result = Integer(1)
    for x in map(wrap, map(number_of, integers)):
        result = abs(x // gcd(result, x) * result) if x else x
    return result


def comb(n: SupportsIndex, k: SupportsIndex) -> Integer:
    """The binomial coefficient, on the device of n. As in gmpy2, n may be negative."""
    top, count = wrap(number_of(n)), operator.index(k)
    if 0 <= top < count:
        return top * 0
    if 0 <= top < 2 * count:
        count = operator.index(top - count)
    return wrap(number_of(top).comb(checked_count(count, "k")))


def iroot(x: SupportsIndex, n: SupportsIndex) -> tuple[Integer, bool]:
    """The n-th root, rounded down, and whether it is exact."""
    root, is_exact = number_of(x).iroot(checked_count(n, "n"))
    return wrap(root), is_exact


def isqrt(n: SupportsIndex) -> Integer:
    """The square root, rounded down."""
    return wrap(number_of(n).isqrt())


def is_probable_prime(n: SupportsIndex) -> bool:
    """The Baillie-PSW test. No composite number is known to pass it, and none below 2**64 does."""
    return number_of(n).is_probable_prime()


def factorial(n: SupportsIndex, device: str = "cpu") -> Integer:
    """n!, on that device."""
    return wrap(_core.factorial(checked_count(n, "n"), device))


def fibonacci(n: SupportsIndex, device: str = "cpu") -> Integer:
    """The n-th of 0, 1, 1, 2, 3, ..., counted from 0, on that device."""
    return wrap(_core.fibonacci(checked_count(n, "n"), device))
