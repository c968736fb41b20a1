"""The core's numbers from int and from text, and as formatted text, by int's rules.

int converts long text in quadratic time, and therefore refuses it. These functions have no such limit.
"""

import decimal
import re

from . import _core
from ._core import Number

# int converts this many digits whatever sys.set_int_max_str_digits says.
SHORT_DIGITS = 640

_DECIMAL_SPEC = re.compile(
    r"(?:(?P<fill>.)?(?P<align>[<>=^]))?(?P<sign>[-+ ]?)#?(?P<zero>0?)(?P<width>\d*)(?P<separator>[,_n]?)d?",
    re.DOTALL,
)


def from_int(value: int, device: str) -> Number:
    magnitude = abs(value).to_bytes((value.bit_length() + 63) // 64 * 8, "little")
    return _core.from_bytes(magnitude, value < 0, device)


def _from_digits(digits: str, base: int, device: str) -> Number:
    if len(digits) <= SHORT_DIGITS:
        return from_int(int(digits, base), device)
    half = len(digits) // 2
    high, low = _from_digits(digits[:-half], base, device), _from_digits(digits[-half:], base, device)
    return high.multiply(from_int(base, device).power(half)).add(low)


def _ascii_form(match: re.Match[str]) -> str:
    """Of another script's space or digit."""
    return " " if match[0].isspace() else str(int(match[0]))


def parse(text: str | bytes | bytearray, base: int, device: str) -> Number:
    """As int(text, base)."""
    if len(text) <= SHORT_DIGITS or base in (2, 4, 8, 16, 32) or not (base == 0 or 2 <= base <= 36):
        return from_int(int(text, base), device)  # which is quick, or an error
    if not isinstance(text, str):
        text = text.decode("ascii", "replace")
    if not text.isascii():
        text = re.sub(r"[^\0-\x7f]", _ascii_form, text)
    if base == 0 and re.match(r"\s*[-+]?0[box]", text, re.IGNORECASE):
        return from_int(int(text, 0), device)

    match = re.fullmatch(r"\s*([-+]?)([^\W_]\w*)\s*", text, re.ASCII)
    if not match or "__" in text or match[2].endswith("_"):
        raise ValueError(f"invalid literal for Integer() with base {base}: {text[:200]!r}")
    digits = match[2].replace("_", "")
    if base == 0 and digits.startswith("0") and digits.strip("0"):
        raise ValueError("with base 0, a decimal literal must not begin with 0")
    number = _core.from_decimal(digits, device) if base in (0, 10) else _from_digits(digits, base, device)
    return number.multiply(from_int(-1, device)) if match[1] == "-" else number


def formatted(number: Number, spec: str) -> str:
    """As format(int, spec), for a spec that asks for decimal digits."""
    format(0, spec)  # raises what int would
    parts = _DECIMAL_SPEC.fullmatch(spec)
    if not parts:
        raise ValueError(f"invalid format specifier {spec!r} for an Integer")
    fill = parts["fill"] or parts["zero"] or " "
    align = parts["align"] or ("=" if parts["zero"] else ">")
    width = int(parts["width"] or 0)
    sign = "-" if number.sign() < 0 else parts["sign"].strip("-")
    digits = number.to_decimal().lstrip("-")

    if separator := parts["separator"]:
        # Decimal groups digits as int does, and the zeros that pad them too. It lacks the separator "_".
        padding = f"0{width - len(sign)}" if fill + align == "0=" and width > len(digits) else ""
        digits = format(decimal.Decimal(digits), padding + ("n" if separator == "n" else ",f"))
        if separator == "_":
            digits = digits.replace(",", "_")
    if align == "=":
        return sign + digits.rjust(width - len(sign), fill)
    return format(sign + digits, f"{fill}{align}{width or ''}")
