"""Integer: the manners of int, around the core's numbers."""

from __future__ import annotations

import datetime
import importlib
import numbers
import operator
import sys
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal, SupportsFloat, SupportsIndex, SupportsInt

from . import _core
from ._conversions import SHORT_DIGITS, formatted, from_int, parse
from ._core import Number
from ._counts import MOST, checked_count

_PICKLE_VERSION = 1
_ABSENT: Any = object()


def number_of(value: SupportsIndex, device: str = "cpu") -> Number:
    """An Integer stays on its own device."""
    if isinstance(value, Integer):
        return value._number
    return from_int(operator.index(value), device)


def wrap(number: Number) -> Integer:
    integer = object.__new__(Integer)
    integer._number = number
    return integer


def _base_and_device(arguments: tuple[Any, ...], base: Any, device: Any) -> tuple[Any, str]:
    """Of the arguments after the value, a str is the device and anything else the base."""
    for argument in arguments:
        if isinstance(argument, str) and device is _ABSENT:
            device = argument
        elif not isinstance(argument, str) and base is _ABSENT:
            base = argument
        else:
            raise TypeError("Integer() takes one base and one device")
    return base, "cpu" if device is _ABSENT else device


def _operand(value: object) -> Number | None:
    """None for anything but an integer. Sympy's are none, since their quotients must stay exact."""
    if isinstance(value, (int, Integer)) or (
        isinstance(value, numbers.Integral) and not hasattr(value, "__sympy__")
    ):
        return number_of(value)
    return None


def _as_ints(builtin: Callable[[Any, Any], Any], x: object, y: object) -> Any:
    """Any other kind of number, such as a float, a Fraction or a numpy array, meets an Integer as an int."""
    if not all(isinstance(each, (numbers.Number, SupportsFloat, datetime.timedelta)) for each in (x, y)):
        return NotImplemented
    return builtin(*(int(each) if isinstance(each, Integer) else each for each in (x, y)))


def _floor_divmod(x: Number, y: Number) -> tuple[Number, Number]:
    divisor_sign = y.sign()
    if divisor_sign == 0:
        raise ZeroDivisionError("integer division or modulo by zero")
    quotient, remainder = x.divmod(y)
    if x.sign() != divisor_sign and remainder.sign() != 0:
        return quotient.subtract(number_of(1)), remainder.add(y)
    return quotient, remainder


def _divmod(dividend: object, divisor: object) -> Any:
    x, y = _operand(dividend), _operand(divisor)
    if x is None or y is None:
        return _as_ints(divmod, dividend, divisor)
    return tuple(map(wrap, _floor_divmod(x, y)))


def _shift_count(count: Number) -> int:
    return checked_count(wrap(count), "a shift count")


def _operators(
    on_numbers: Callable[[Number, Number], Number], builtin: Callable[[Any, Any], Any]
) -> tuple[Callable[[Integer, SupportsIndex], Integer], Callable[[Integer, SupportsIndex], Integer]]:
    """An operator and its reflection."""

    def forward(self: Integer, other: Any) -> Any:
        if (number := _operand(other)) is not None:
            return wrap(on_numbers(self._number, number))
        return _as_ints(builtin, self, other)

    def reflected(self: Integer, other: Any) -> Any:
        if (number := _operand(other)) is not None:
            return wrap(on_numbers(number, self._number))
        return _as_ints(builtin, other, self)

    return forward, reflected


def _comparison(builtin: Callable[[Any, Any], Any]) -> Callable[[Integer, object], bool]:
    def compare(self: Integer, other: object) -> Any:
        if (number := _operand(other)) is not None:
            return builtin(self._number.compare(number), 0)
        return _as_ints(builtin, self, other)

    return compare


class Integer(_core.PowerBase):
    """An integer on a GPU or the CPU, which behaves as int does.

    It is made from whatever int() takes, text of any length included: Integer("ff", 16), Integer(7, "cuda"),
    Integer("ff", base=16, device="cuda"). A result lives on its operands' device, and on the GPU where they
    differ. A pickle comes back on the CPU.
    """

    __slots__ = ("_number",)
    _number: Number

    def __new__(
        cls,
        value: SupportsInt | SupportsIndex | str | bytes | bytearray | memoryview = 0,
        *base_and_device: SupportsIndex | str,
        base: SupportsIndex = _ABSENT,
        device: str = _ABSENT,
    ) -> Integer:
        base, device = _base_and_device(base_and_device, base, device)
        self = object.__new__(cls)
        if isinstance(value, (str, bytes, bytearray)):
            self._number = parse(value, 10 if base is _ABSENT else operator.index(base), device)
        elif base is not _ABSENT:
            raise TypeError("only text has a base")
        elif isinstance(value, Integer):
            self._number = value._number.on(device)
        elif isinstance(value, memoryview):
            self._number = parse(bytes(value), 10, device)
        else:
            self._number = from_int(int(value), device)
        return self

    @property
    def device(self) -> str:
        """One of "cpu", "cuda:I" and "opencl:I". Integer(x, device) is the same number on another."""
        return self._number.device()

    __add__, __radd__ = _operators(Number.add, operator.add)
    __sub__, __rsub__ = _operators(Number.subtract, operator.sub)
    __mul__, __rmul__ = _operators(Number.multiply, operator.mul)
    __floordiv__, __rfloordiv__ = _operators(lambda x, y: _floor_divmod(x, y)[0], operator.floordiv)
    __mod__, __rmod__ = _operators(lambda x, y: _floor_divmod(x, y)[1], operator.mod)
    __and__, __rand__ = _operators(Number.bitwise_and, operator.and_)
    __or__, __ror__ = _operators(Number.bitwise_or, operator.or_)
    __xor__, __rxor__ = _operators(Number.bitwise_xor, operator.xor)
    __lshift__, __rlshift__ = _operators(lambda x, y: x.shift_left(_shift_count(y)), operator.lshift)
    __rshift__, __rrshift__ = _operators(lambda x, y: x.shift_right(_shift_count(y)), operator.rshift)

    __eq__ = _comparison(operator.eq)
    __ne__ = _comparison(operator.ne)
    __lt__ = _comparison(operator.lt)
    __le__ = _comparison(operator.le)
    __gt__ = _comparison(operator.gt)
    __ge__ = _comparison(operator.ge)

    def __divmod__(self, other: SupportsIndex) -> tuple[Integer, Integer]:
        return _divmod(self, other)  # type: ignore[no-any-return]

    def __rdivmod__(self, other: SupportsIndex) -> tuple[Integer, Integer]:
        return _divmod(other, self)  # type: ignore[no-any-return]

    def __truediv__(self, other: float | Integer) -> float:
        return _as_ints(operator.truediv, self, other)  # type: ignore[no-any-return]

    def __rtruediv__(self, other: float) -> float:
        return _as_ints(operator.truediv, other, self)  # type: ignore[no-any-return]

    if TYPE_CHECKING:  # PowerBase has them, and calls _power

        def __pow__(self, exponent: SupportsIndex, modulus: SupportsIndex | None = None) -> Integer: ...
        def __rpow__(self, base: SupportsIndex, modulus: SupportsIndex | None = None) -> Integer: ...

    @staticmethod
    def _power(base: Any, exponent: Any, modulus: Any) -> Any:
        x, n, m = _operand(base), _operand(exponent), _operand(modulus)
        if modulus is not None:
            if x is None or n is None or m is None:
                return NotImplemented
            if m.sign() == 0:
                raise ValueError("pow() 3rd argument cannot be 0")
            power = x.pow_mod(n, abs(wrap(m))._number)
            return wrap(power.add(m) if m.sign() < 0 and power.sign() != 0 else power)
        if x is not None and n is not None and n.sign() >= 0:
            count = operator.index(exponent)
            return wrap(x.power(min(count, MOST - 1 + count % 2)))  # -1 minds only the parity
        return _as_ints(operator.pow, base, exponent)

    def __neg__(self) -> Integer:
        return self * -1

    def __abs__(self) -> Integer:
        return -self if self._number.sign() < 0 else self

    def __invert__(self) -> Integer:
        return -1 - self

    def __pos__(self) -> Integer:
        return self

    __trunc__ = __floor__ = __ceil__ = __copy__ = conjugate = __pos__

    def __round__(self, ndigits: SupportsIndex | None = None) -> Integer:
        if ndigits is None or operator.index(ndigits) >= 0:
            return self
        if -operator.index(ndigits) > self.bit_length():
            return self * 0
        unit = Integer(10, self.device) ** -operator.index(ndigits)
        quotient, remainder = divmod(self, unit)
        return (quotient + (2 * remainder + quotient % 2 > unit)) * unit  # a half goes to the even side

    def __bool__(self) -> bool:
        return self._number.sign() != 0

    def __index__(self) -> int:
        magnitude = int.from_bytes(self._number.to_bytes(), "little")
        return -magnitude if self._number.sign() < 0 else magnitude

    __int__ = __index__

    def __float__(self) -> float:
        return float(int(self))

    # There is no __mpz__ for gmpy2. Its mpz(x) needs none, and some of its functions take an object that has
    # one for an mpz without converting it.

    def _sympy_(self) -> Any:
        return importlib.import_module("sympy").Integer(int(self))

    @property
    def _mpf_(self) -> Any:
        """The exact value, as mpmath and sympy's Float ask for it."""
        if "mpmath" not in sys.modules:
            raise AttributeError("_mpf_")
        return sys.modules["mpmath"].libmp.from_int(int(self))

    def __hash__(self) -> int:
        return self._number.hash()

    def __str__(self) -> str:
        return self._number.to_decimal()

    def __repr__(self) -> str:
        return f"Integer({self})" if self.device == "cpu" else f"Integer({self}, device={self.device!r})"

    def __format__(self, spec: str) -> str:
        if self.bit_length() <= 3 * SHORT_DIGITS or spec.endswith(tuple("bcoxXeEfFgG%")):
            return format(int(self), spec)
        return formatted(self._number, spec)

    def __reduce__(self) -> tuple[Any, ...]:
        # The oldest protocols would write an int in decimal.
        return type(self), (0,), (_PICKLE_VERSION, f"{self:x}")

    def __setstate__(self, state: tuple[int, str]) -> None:
        version, hex_digits = state
        if version != _PICKLE_VERSION:
            raise ValueError(f"this Integer was pickled in version {version}, by a later pidigits")
        self._number = number_of(int(hex_digits, 16))

    def __deepcopy__(self, memo: object) -> Integer:
        return self

    def bit_length(self) -> int:
        """The bits of the absolute value."""
        return self._number.bit_length()

    def bit_count(self) -> int:
        """The ones among the bits of the absolute value."""
        return int(self).bit_count()

    def to_bytes(
        self, length: SupportsIndex = 1, byteorder: Literal["little", "big"] = "big", *, signed: bool = False
    ) -> bytes:
        """As int.to_bytes."""
        return int(self).to_bytes(length, byteorder, signed=signed)

    @classmethod
    def from_bytes(
        cls,
        bytes: Iterable[SupportsIndex],
        byteorder: Literal["little", "big"] = "big",
        *,
        signed: bool = False,
    ) -> Integer:
        """As int.from_bytes, on the CPU."""
        return cls(int.from_bytes(bytes, byteorder, signed=signed))

    def as_integer_ratio(self) -> tuple[int, int]:
        """The number as an int, and 1."""
        return int(self), 1

    def is_integer(self) -> bool:
        """True."""
        return True

    @property
    def numerator(self) -> int:
        """A plain int, as Fraction and Decimal want it."""
        # Before version 1.4, mpmath's functions round the argument if it is a Rational, where they take an
        # int exactly: sin(10**30 + 1) would be wrong. Without a numerator, they go on to _mpf_.
        caller = sys._getframe().f_back
        if caller and caller.f_code.co_name == "convert" and caller.f_globals.get("__package__") == "mpmath":
            raise AttributeError("numerator")
        return int(self)

    # The rest of what numbers.Integral promises.
    real = property(__pos__)
    imag, denominator = 0, 1


numbers.Integral.register(Integer)
