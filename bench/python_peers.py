"""Times the Python module beside gmpy2 and python-flint, and prints the table of docs/python.md.

Usage: python bench/python_peers.py [DEVICE]...    (by default cpu)

Each result is reduced modulo a prime inside the timing. That waits for a card, and compares the three.
"""

import functools
import math
import random
import sys
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import flint
import gmpy2
import pidigits

PRIME = 2**61 - 1
POWERS = range(10, 27, 2)  # of two: the bits of an operand, or of the result where there is none
EXPONENT = 2**32 - 12345
MAX_SECONDS = 0.6  # a library that takes longer is not tried on the next size


class Library(NamedTuple):
    integer: Callable[[int], Any]
    factorial: Callable[[int], Any]
    scaled_pi: Callable[[int], Any]  # floor(pi 2^bits)


def pi_by_mpfr(bits: int) -> Any:
    gmpy2.free_cache()
    with gmpy2.context(precision=bits + 64):
        return gmpy2.mpz(gmpy2.floor(gmpy2.mul_2exp(gmpy2.const_pi(), bits)))


def pi_by_arb(bits: int) -> Any:
    flint.ctx.cleanup()
    flint.ctx.prec = bits + 64
    return (flint.arb.pi() * flint.arb(2) ** bits).floor().unique_fmpz()


def ours(device: str) -> Library:
    return Library(
        functools.partial(pidigits.Integer, device=device),
        functools.partial(pidigits.factorial, device=device),
        functools.partial(pidigits.scaled, "pi", device=device),
    )


def operations(library: Library, bits: int) -> dict[str, Callable[[], Any]]:
    draw = random.Random(bits)
    x, y, wide = (library.integer(draw.getrandbits(size) | 1) for size in (bits, bits, 2 * bits))
    return {
        "product": lambda: x * y % PRIME,
        "division": lambda: wide // (y + 2) % PRIME,  # a new divisor each time, so that nothing is kept
        "modular power": lambda: pow(x, EXPONENT, y + 2) % PRIME,
        "factorial": lambda: library.factorial(int(bits / math.log2(bits / 64))) % PRIME,
        "decimal string": lambda: str(x)[-18:],
        "pi": lambda: library.scaled_pi(bits) % PRIME,
    }


def best_time(work: Callable[[], Any]) -> tuple[float, int]:
    times: list[float] = []
    while not times or (len(times) < 20 and sum(times) < 0.15):
        start = time.perf_counter()
        result = int(work())
        times.append(time.perf_counter() - start)
    return min(times), result


def as_text(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"


def main() -> None:
    devices = sys.argv[1:] or ["cpu"]
    peers = {
        "gmpy2": Library(gmpy2.mpz, gmpy2.fac, pi_by_mpfr),
        "python-flint": Library(flint.fmpz, flint.fmpz.fac_ui, pi_by_arb),
    }
    libraries = peers | {device: ours(device) for device in devices}
    seconds: dict[str, dict[str, dict[int, float]]] = {}
    for power in POWERS:
        results: dict[str, int] = {}
        for name, library in libraries.items():
            for operation, work in operations(library, 2**power).items():
                times = seconds.setdefault(operation, {}).setdefault(name, {})
                if max(times.values(), default=0) < MAX_SECONDS:
                    times[power], result = best_time(work)
                    if results.setdefault(operation, result) != result:
                        sys.exit(f"{name} differs in the {operation} at 2^{power} bits")

    print("| | bits |", " | ".join([*libraries, *(f"{device} wins from" for device in devices)]), "|")
    for operation, by_name in seconds.items():
        shown = min(max(times) for times in by_name.values())
        cells = [as_text(times[shown]) for times in by_name.values()]
        for device in devices:
            best = {power: min(by_name[peer][power] for peer in peers) for power in POWERS if power <= shown}
            lost = max((power for power in best if by_name[device][power] >= best[power]), default=0)
            cells.append("never" if lost == shown else f"2^{min(power for power in best if power > lost)}")
        print(f"| {operation} | 2^{shown} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
