"""Integer against int."""

import contextlib
import copy
import datetime
import itertools
import locale
import math
import operator
import pickle
import random
import sys
from decimal import Decimal
from fractions import Fraction

import gmpy2
import mpmath
import numpy
import pidigits
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from pidigits import Integer


def of_bits(bits, seed, kind, sign):
    return sign * [random.Random(seed).getrandbits(bits), 2**bits - 1, 2**bits][kind]


small = st.integers(-3, 3) | st.integers()
lengths = st.sampled_from([63, 64, 65, 128, 3000, 40_000, 100_000])
whole = small | st.builds(of_bits, lengths, st.integers(0, 99), st.integers(0, 2), st.sampled_from([-1, 1]))


def outcome(function, *arguments):
    try:
        return function(*arguments)
    except (ArithmeticError, ValueError, TypeError) as error:
        return type(error)


@contextlib.contextmanager
def without_digit_limit():
    limit = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    yield
    sys.set_int_max_str_digits(limit)


BINARY = [
    getattr(operator, name)
    for name in ["add", "sub", "mul", "floordiv", "mod", "truediv", "and_", "or_", "xor"]
]
COMPARISONS = [operator.lt, operator.le, operator.eq, operator.ne, operator.gt, operator.ge]


@pytest.mark.parametrize("function", [*BINARY, *COMPARISONS, divmod])
@given(x=whole, y=whole)
def test_binary_operators(device, function, x, y):
    a, b, expected = Integer(x, device), Integer(y, device), outcome(function, x, y)
    assert outcome(function, a, b) == outcome(function, a, y) == outcome(function, x, b) == expected


@pytest.mark.parametrize("function", [*BINARY, *COMPARISONS, divmod, pow])
@pytest.mark.parametrize(
    "other",
    [2.5, -7.0, Fraction(1, 3), Decimal("1.5"), 2j, None, "1", datetime.timedelta(1), sympy.Rational(1, 3)]
    + [
        sympy.Integer(-2),
        sympy.Symbol("x"),
        mpmath.mpf(2.5),
        gmpy2.mpq(1, 3),
        gmpy2.mpfr(2.5),
    ]
    + [numpy.float64(2.5), numpy.int64(3)],
    ids=repr,
)
def test_other_types_meet_it_as_an_int(function, other):
    assert outcome(function, Integer(7), other) == outcome(function, 7, other)
    assert outcome(function, other, Integer(7)) == outcome(function, other, 7)


ODD = 10**30 + 1  # which no float holds


@pytest.mark.parametrize(
    "function",
    [sympy.sympify, sympy.Integer, sympy.Rational, sympy.sqrt, sympy.isprime, sympy.factorint]
    + [lambda x: sympy.Symbol("x") * x, lambda x: sympy.Matrix([x]), lambda x: (x + sympy.Integer(1)) / 7]
    + [lambda x: sympy.Float(x, 40), lambda x: mpmath.iv.mpf(x >> 70)]
    + [mpmath.mpf, mpmath.mpc, mpmath.mpmathify, mpmath.sin, lambda x: mpmath.fmod(x, 7)]
    + [lambda x: mpmath.mpf(10**30) - x, gmpy2.mpz, gmpy2.xmpz, Fraction, lambda x: Fraction(1, 3) + x]
    + [lambda x: Decimal(10**30) - x, lambda x: Decimal(ODD) == x, lambda x: list(x - numpy.array([ODD]))],
)
def test_other_libraries_take_it_exactly(function):
    result, expected = function(Integer(ODD)), function(ODD)
    assert result == expected and type(result) is type(expected)


@pytest.mark.parametrize(
    "function",
    [lambda n: gmpy2.mpz(5) >> n, lambda n: gmpy2.mpz(5) << n, lambda n: gmpy2.mpz(5) ** n]
    + [lambda n: gmpy2.bit_test(5, n), gmpy2.fac, gmpy2.mpfr, gmpy2.mpq, lambda n: gmpy2.iroot(99, n)],
)
def test_gmpy2_takes_it_rightly_or_not_at_all(function):
    assert outcome(function, Integer(2)) in (function(2), TypeError)


@pytest.mark.parametrize("function", [*BINARY, *COMPARISONS, divmod])
def test_it_computes_with_an_mpz(function):
    assert function(Integer(7), gmpy2.mpz(-2)) == function(7, -2)
    refusal = [TypeError] if function in (operator.and_, operator.or_, operator.xor) else []  # by gmpy2
    assert outcome(function, gmpy2.mpz(7), Integer(-2)) in [function(7, -2), *refusal]


@pytest.mark.parametrize(
    "arguments",
    [(), ("10", 16), ("0b11", 0), (b"12",), (bytearray(b"z"), 36), (memoryview(b"12"),), (1e20,), (-2.9,)]
    + [(True,), (Fraction(7, 2),), (Decimal("-7.9"),), (math.inf,), (math.nan,), (None,), (2j,), (5, 10)]
    + [("1", 1), ("1", 37), ("1", 2.0), ("1", None), ("1", 2, 3), ("1", numpy.int8(2)), ("",), ([1],)],
    ids=repr,
)
def test_it_is_made_as_int_is(arguments):
    assert outcome(Integer, *arguments) == outcome(int, *arguments)


def test_arguments_by_name(device):
    for x in Integer("ff", 16, device), Integer("ff", 16, device=device), Integer("ff", device, base=16):
        assert x == 255 and x.device.startswith(device)
    assert Integer.from_bytes(bytes=b"\1\xff", byteorder="little", signed=True) == -255
    assert Integer(258).to_bytes(length=2, byteorder="little") == b"\2\1"


@given(x=whole)
def test_unary_functions(device, x):
    a = Integer(x, device)
    for function in (
        operator.neg,
        operator.pos,
        operator.invert,
        abs,
        bool,
        int,
        float,
        hash,
        hex,
        math.floor,
    ):
        assert outcome(function, a) == outcome(function, x)
    assert (a.bit_length(), a.bit_count()) == (x.bit_length(), x.bit_count())
    assert outcome(pidigits.isqrt, a) == outcome(math.isqrt, x)
    assert Integer.from_bytes(a.to_bytes(20_000, signed=True), signed=True) == x
    assert Integer(gmpy2.mpz(x), device) == x == gmpy2.mpz(a)
    for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
        assert pickle.loads(pickle.dumps(a, protocol)) == x
    assert copy.deepcopy(a).device == a.device


@given(x=whole, count=st.integers(-2, 300))
def test_shifts_and_rounding(device, x, count):
    for function in (operator.lshift, operator.rshift, lambda value, places: round(value, -places)):
        assert outcome(function, Integer(x, device), count) == outcome(function, x, count)
    assert round(Integer(x * 10 + 5), -1) == round(x * 10 + 5, -1)
    assert Integer(x, device) >> 10**30 == x >> 10**30


@given(x=whole, exponent=st.integers(-3, 9), modulus=small | st.just(3**20_000))
def test_powers(device, x, exponent, modulus):
    for m in (None, modulus):
        expected = outcome(pow, x, exponent, m)
        assert outcome(pow, Integer(x, device), exponent, m) == expected
        assert outcome(pow, x, Integer(exponent, device), m) == expected
    assert outcome(pow, x, exponent, Integer(modulus, device)) == expected


def test_huge_counts(device):
    assert Integer(-1, device) ** 10**30 == 1 == -(Integer(-1, device) ** (10**30 + 1))
    assert Integer(0, device) << 10**30 == 0
    for function in (operator.pow, operator.lshift):
        for count in (10**15, 10**30):
            with pytest.raises(MemoryError):
                function(Integer(3, device), count)
    with pytest.raises(MemoryError):
        pidigits.factorial(10**14, device)
    assert Integer(3, device) ** 100_000 == 3**100_000


@given(x=whole, spec=st.sampled_from(["", "d", ",", "_d", "+", "040", ">50,d", "#x", "b"]))
def test_text_has_no_digit_limit(device, x, spec):
    with without_digit_limit():
        text, formatted, grouped = str(x), format(x, spec), f" {x:+_}\r\n"
    a = Integer(x, device)
    assert (str(a), format(a, spec)) == (text, formatted)
    assert Integer(text, device) == Integer(grouped, device) == Integer(hex(x), base=0) == x


@pytest.mark.parametrize("x", [7**900, -(7**901)], ids=["positive", "negative"])
def test_a_long_one_is_formatted_as_int_is(x):
    layouts = ["", "<", "^", "=", "0=", "0>", "*^", ",=", "\n<"], ["", "+", " ", "z", "#"], ["", "0"]
    widths = ["", "5", "762", "1016", "1017", "1018", "1019", "1100"]
    a = Integer(x)
    for parts in itertools.product(
        *layouts, widths, ["", ",", "_", ",d", "n", ",n", "nd", "_x", ".2", "e", "s"]
    ):
        spec = "".join(parts)
        assert outcome(format, a, spec) == outcome(format, x, spec), spec


def test_the_locale_groups_a_long_one():
    before = locale.setlocale(locale.LC_NUMERIC)
    try:
        locale.setlocale(locale.LC_NUMERIC, "en_IN.UTF-8")  # 12,34,567
    except locale.Error:
        pytest.skip("the locale en_IN.UTF-8 is not installed")
    results = [[format(x, spec) for spec in ("n", "01200n")] for x in (Integer(7**900), 7**900)]
    locale.setlocale(locale.LC_NUMERIC, before)
    assert results[0] == results[1]


@pytest.mark.parametrize("base", [0, 3, 10, 16, 36])
@pytest.mark.parametrize("filling", ["", "0" * 700, "12" * 2500], ids=len)
def test_text_is_read_as_int_reads_it(filling, base):
    for text in [
        "{}",
        " -{}1_0\n",
        "+{}0",
        "{}1_",
        "{}1__0",
        "_{}1",
        "{}1.0",
        "0x{}1",
        "-0o_{}1",
        "- {}1",
        "--{}1",
    ] + ["{}1 2", "{}１２\u00a0", "{}é", "{}z", "\x1c{}1", "{}1\0", "+_{}1"]:
        for each in text.format(filling), text.format(filling).encode():
            with without_digit_limit():
                expected = outcome(int, each, base)
            assert outcome(Integer, each, base) == expected, text


def test_it_serves_where_an_int_does(device):
    two = Integer(2, device)
    assert ["a", "b", "c"][two] == "c" and "a" * two == "aa" and {2: "x"}[two] == "x"
    assert Fraction(two, Integer(6)) == Fraction(1, 3)
    assert isinstance(sum([two, 3]), Integer) and (3 * two).device == two.device
    assert repr(Integer(-5)) == "Integer(-5)"
    row = alias = [1]
    row *= two
    assert alias == [1, 1] and round(two, -(10**20)) == 0
    with pytest.raises(ValueError):
        Integer(1, "card")
    with pytest.raises(pidigits.DeviceError):
        Integer(1, "cuda:99")


@given(x=whole, y=whole, n=st.integers(0, 30_000))
def test_number_theory(device, x, y, n):
    assert pidigits.gcd(Integer(x, device), y) == math.gcd(x, y)
    assert pidigits.gcdext(Integer(x, device), y) == gmpy2.gcdext(x, y)
    assert pidigits.lcm(Integer(x, device), y, 6) == math.lcm(x, y, 6)
    assert pidigits.iroot(Integer(abs(x), device), n % 9 + 1) == gmpy2.iroot(abs(x), n % 9 + 1)
    assert pidigits.comb(Integer(x, device), n % 9) == gmpy2.comb(x, n % 9)
    assert pidigits.comb(2**70 + n, 2**70 + n - 2) == math.comb(2**70 + n, 2)
    assert pidigits.factorial(n, device) == math.factorial(n)
    assert pidigits.fibonacci(20 * n, device) == gmpy2.fib(20 * n)
    assert pidigits.is_probable_prime(n) == gmpy2.is_prime(n)


def test_a_stored_pickle_opens_unless_it_is_of_a_later_version():
    stored = b"cpidigits\nInteger\n(I0\ntR(I1\nV-ff\ntb."
    assert pickle.loads(stored) == -255
    with pytest.raises(ValueError, match="version 2"):
        pickle.loads(stored.replace(b"I1", b"I2"))
