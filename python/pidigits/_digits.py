"""Checked digits of constants."""

import importlib
import json
import operator
import os
import warnings
from collections.abc import Callable, Iterable
from typing import Any, Protocol, SupportsIndex, runtime_checkable

from . import _core
from ._counts import checked_count
from ._integer import Integer, wrap


@runtime_checkable
class Bar(Protocol):
    """A progress bar, as tqdm makes them."""

    n: float
    total: float | None

    def update(self, n: float, /) -> object: ...


Progress = Bar | Callable[[float], object] | None
Path = str | bytes | os.PathLike[str] | os.PathLike[bytes]


def _listener(progress: Progress, places: int) -> Callable[[float], object] | None:
    bar = getattr(progress, "__self__", None) if getattr(progress, "__name__", "") == "update" else progress
    if not isinstance(bar, Bar):
        if progress is None or callable(progress):
            return progress
        raise TypeError("progress must be a function or a tqdm bar")
    total = bar.total = bar.total or places
    return lambda done: bar.update((total if done == 1 else int(done * total) if total > 1 else done) - bar.n)


def _name(path: Path) -> bytes:
    name = os.fsencode(path)
    if not name or b"\0" in name:
        raise ValueError(f"{path!r} cannot be a file's name")
    return b"./-" if name == b"-" else name


def _names(paths: Path | Iterable[Path]) -> list[bytes]:
    return [_name(paths)] if isinstance(paths, (str, bytes, os.PathLike)) else [_name(path) for path in paths]


def _request(
    n: SupportsIndex,
    constant: str,
    base: int,
    device: str,
    threads: int,
    formula: Path | None,
    checkpoint: Path | None = None,
    swap: Path | Iterable[Path] | None = None,
) -> _core.Request:
    if operator.index(base) not in (10, 16):
        raise ValueError(f"base {base} is neither 10 nor 16")
    if formula is not None and constant != "pi":
        raise ValueError("give either a constant or a formula, not both")
    return _core.Request(
        checked_count(n, "n"),
        constant,
        base,
        device,
        min(checked_count(threads, "threads"), 2**30),
        b"" if formula is None else _name(formula),
        b"" if checkpoint is None else _name(checkpoint),
        [] if swap is None else _names(swap),
    )


def _pass_on_warnings(request: _core.Request) -> None:
    for line in request.warnings().splitlines():
        warnings.warn(os.fsdecode(line), RuntimeWarning, stacklevel=3)


def digits(
    n: SupportsIndex,
    constant: str = "pi",
    base: int = 10,
    device: str = "auto",
    threads: int = 0,
    progress: Progress = None,
    *,
    formula: Path | None = None,
    checkpoint: Path | None = None,
    swap: Path | Iterable[Path] | None = None,
) -> str:
    """The constant with n checked, truncated places, as in "3.14".

    `constant` is an expression such as "e", "zeta(3)" or "sqrt(2)/2", and `base` is 10 or 16. The device
    "auto" is whichever finishes sooner, and 0 threads are all of the CPU's. `progress` is a tqdm bar, or a
    function that is called with the share of the work that is done, from 0 to 1. An exception from it
    cancels the work. A last digit that cannot be proven raises ValueError.

    `formula` is a y-cruncher formula file, in place of `constant`. `checkpoint` is a folder to save the work
    in and resume from, and `swap` one or several for numbers that outgrow the memory.
    """
    request = _request(n, constant, base, device, threads, formula, checkpoint, swap)
    text = _core.digits(request, _listener(progress, operator.index(n)))
    _pass_on_warnings(request)
    return text


def write(
    path: Path,
    n: SupportsIndex,
    constant: str = "pi",
    base: int = 10,
    device: str = "auto",
    threads: int = 0,
    progress: Progress = None,
    *,
    formula: Path | None = None,
    checkpoint: Path | None = None,
    swap: Path | Iterable[Path] | None = None,
) -> dict[str, Any]:
    """Streams what `digits` gives, and a newline, to a file, which appears whole or not at all.

    A name that ends in .ycd gets y-cruncher's packed format. Returns the report, as the command's
    --report writes it.
    """
    name = _name(path)
    request = _request(n, constant, base, device, threads, formula, checkpoint, swap)
    report: dict[str, Any] = json.loads(_core.write(name, request, _listener(progress, operator.index(n))))
    _pass_on_warnings(request)
    return report


def verify(
    path: Path | Iterable[Path],
    constant: str = "pi",
    device: str = "auto",
    threads: int = 0,
    *,
    formula: Path | None = None,
) -> dict[str, Any]:
    """Judges a file of digits from any program, or its parts in order, by computing them again.

    Returns what `pidigits verify --json` prints: a "verdict" of "correct", "rounded" or "wrong", the "base",
    the "places" and the "first_wrong" one.
    """
    names = _names(path)
    if not names:
        raise ValueError("there is no file to verify")
    return dict(json.loads(_core.verify(names, _request(1, constant, 10, device, threads, formula))))


def continued_fraction(
    n: SupportsIndex,
    constant: str = "pi",
    device: str = "auto",
    threads: int = 0,
    progress: Progress = None,
    *,
    formula: Path | None = None,
) -> list[int]:
    """The first n terms, each proven, of which the first is the floor. A rational's may end sooner."""
    request = _request(n, constant, 10, device, threads, formula)
    terms = _core.continued_fraction(request, _listener(progress, operator.index(n)))
    return [term if isinstance(term, int) else int(wrap(term)) for term in terms]


def mpf(constant: str, device: str = "auto") -> Any:
    """The constant as an mpmath.mpf, rounded to nearest at mpmath's working precision."""
    mpmath = importlib.import_module("mpmath")
    numerator, denominator, exponent = _core.stand_in_for_rounding(constant, mpmath.mp.prec, device)
    return mpmath.ldexp(mpmath.fdiv(int(wrap(numerator)), int(wrap(denominator))), exponent)


def scaled(constant: str, bits: SupportsIndex, device: str = "auto") -> Integer:
    """floor(constant * 2**bits), checked as digits are, on the device that computed it."""
    return wrap(_core.scaled(constant, checked_count(bits, "bits"), device))


def bbp(place: SupportsIndex, count: SupportsIndex = 16, device: str = "auto") -> str:
    """Hex digits of pi from a place on, without those before it. Place 1 is the 2 of 3.243f."""
    return _core.bbp(checked_count(place, "place"), checked_count(count, "count"), device)


def devices() -> list[dict[str, Any]]:
    """The usable devices, each with its "id", "name", "memory" in bytes and "max_digits"."""
    return list(json.loads(_core.devices())["devices"])
