"""Checked digits of constants."""

import json
import operator
import os
from collections.abc import Callable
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


def _listener(progress: Progress, places: int) -> Callable[[float], object] | None:
    bar = getattr(progress, "__self__", None) if getattr(progress, "__name__", "") == "update" else progress
    if not isinstance(bar, Bar):
        if progress is None or callable(progress):
            return progress
        raise TypeError("progress must be a function or a tqdm bar")
    total = bar.total = bar.total or places
    return lambda done: bar.update((total if done == 1 else int(done * total) if total > 1 else done) - bar.n)


def _request(n: SupportsIndex, constant: str, base: int, device: str, threads: int) -> _core.Request:
    if operator.index(base) not in (10, 16):
        raise ValueError(f"base {base} is neither 10 nor 16")
    return _core.Request(
        checked_count(n, "n"), constant, base, device, min(checked_count(threads, "threads"), 2**30)
    )


def digits(
    n: SupportsIndex,
    constant: str = "pi",
    base: int = 10,
    device: str = "auto",
    threads: int = 0,
    progress: Progress = None,
) -> str:
    """The constant with n checked, truncated places, as in "3.14".

    `constant` is an expression such as "e", "zeta(3)" or "sqrt(2)/2", and `base` is 10 or 16. The device
    "auto" is whichever finishes sooner, and 0 threads are all of the CPU's. `progress` is a tqdm bar, or a
    function that is called with the share of the work that is done, from 0 to 1. An exception from it
    cancels the work. A last digit that cannot be proven raises ValueError.
    """
    request = _request(n, constant, base, device, threads)
    return _core.digits(request, _listener(progress, operator.index(n)))


def write(
    path: str | bytes | os.PathLike[str] | os.PathLike[bytes],
    n: SupportsIndex,
    constant: str = "pi",
    base: int = 10,
    device: str = "auto",
    threads: int = 0,
    progress: Progress = None,
) -> dict[str, Any]:
    """Streams what `digits` gives, and a newline, to a file, which appears whole or not at all.

    A name that ends in .ycd gets y-cruncher's packed format. Returns the report, as the command's
    --report writes it.
    """
    name = os.fsencode(path)
    if not name or b"\0" in name:
        raise ValueError(f"{path!r} cannot be a file's name")
    request = _request(n, constant, base, device, threads)
    listener = _listener(progress, operator.index(n))
    report: dict[str, Any] = json.loads(_core.write(b"./-" if name == b"-" else name, request, listener))
    return report


def scaled(constant: str, bits: SupportsIndex, device: str = "auto") -> Integer:
    """floor(constant * 2**bits), checked as digits are, on the device that computed it."""
    return wrap(_core.scaled(constant, checked_count(bits, "bits"), device))


def bbp(place: SupportsIndex, count: SupportsIndex = 16, device: str = "auto") -> str:
    """Hex digits of pi from a place on, without those before it. Place 1 is the 2 of 3.243f."""
    return _core.bbp(checked_count(place, "place"), checked_count(count, "count"), device)


def devices() -> list[dict[str, Any]]:
    """The usable devices, each with its "id", "name", "memory" in bytes and "max_digits"."""
    return list(json.loads(_core.devices())["devices"])
