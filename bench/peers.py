#!/usr/bin/env python3
"""Times other programs for pi or another constant, and prints JSON like `pidigits bench pi --json`.

A peer's time is its whole process, writing to a pipe. Its digits are compared with this program's.
`scripts/setup bench` installs the peers; one that is missing is named and left out. Distributions build FLINT
without its fast multiplier, so give --flint the prefix of one that has it.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
LONG_SECONDS = 3  # longer work is timed once, as in `pidigits bench`


@dataclass
class Peer:
    name: str
    command: Callable[[int], list[str]]  # prints the integer part, a point and at least so many digits
    threads: int = 1
    growth: float = 1.25  # its time grows as this power of the digits
    version: str = ""


def say(text: str) -> None:
    print(text, file=sys.stderr)


def compiled(name: str, folder: Path, *library_choices: list[str]) -> str | None:
    program = str(folder / name)
    compile_it = [os.environ.get("CXX", "c++"), "-O2", str(HERE / "peers" / f"{name}.cpp"), "-o", program]
    for libraries in library_choices:
        result = subprocess.run(compile_it + libraries, capture_output=True, text=True, check=False)
        if result.returncode == 0:
            return program
    cause = next((line for line in result.stderr.splitlines() if "error" in line), "it does not compile")
    say(f"{name}: left out: {cause}")
    return None


def flint_choices(prefix: Path | None) -> list[list[str]]:
    if prefix is None:
        return [["-lflint-arb", "-lflint", "-lgmp"], ["-lflint", "-lgmp"]]
    # The library is named in full, so that the system's cannot stand in for it.
    root = prefix.resolve()
    folders = (root / "lib", root / "lib64")
    return [[f"-I{root}/include", f"{lib}/libflint.so", f"-Wl,-rpath,{lib}", "-lgmp"] for lib in folders]


def installed_peers(folder: Path, threads: int, flint: Path | None, constant: str) -> Iterator[Peer]:
    if arb := compiled("arb", folder, *flint_choices(flint)):
        version = output_of(arb).decode().strip()
        say(f"arb: {version}")
        yield Peer("arb", lambda digits: [arb, str(digits), str(threads), constant], threads, version=version)
    if constant != "pi":
        return
    if mpfr := compiled("mpfr", folder, ["-lmpfr", "-lgmp"]):
        yield Peer("mpfr", lambda digits: [mpfr, str(digits)])
    if boost := compiled("boost", folder, []):
        yield Peer("boost", lambda digits: [boost, str(digits)], growth=2)
    if cln := shutil.which("pi"):
        yield Peer("cln", lambda digits: [cln, str(digits + 1)])  # it counts the 3
    else:
        say("cln: left out: there is no program named pi")


def output_of(*command: str) -> bytes:
    return subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout


def measure(command: list[str], expected: bytes) -> tuple[list[float], bool]:
    """The seconds of each run that counts, and whether all gave the expected digits."""
    times, agrees = [], True
    for _ in range(4):
        start = time.perf_counter()
        output = output_of(*command)
        times.append(time.perf_counter() - start)
        agrees &= output.startswith(expected)
        if times[0] > LONG_SECONDS:
            return times, agrees
    return times[1:], agrees


def rows_of(peer: Peer, sizes: list[int], expected: bytes, patience: float) -> Iterator[dict[str, object]]:
    last_size, seconds = 1, 0.0
    for size in sizes:
        if seconds > 0.01 and seconds * (size / last_size) ** peer.growth > patience:
            say(f"{peer.name}: {size:,} digits would take over {patience:g} s")
            return
        times, agrees = measure(peer.command(size), expected[: 2 + size])
        last_size, seconds = size, statistics.median(times)
        say(f"{peer.name}: {size:,} digits in {seconds:.3g} s{'' if agrees else ', and they differ'}")
        row: dict[str, object] = {"size": size, "engine": peer.name, "threads": peer.threads}
        if peer.version:
            row["version"] = peer.version
        yield row | {"seconds": seconds, "runs": len(times), "agrees": agrees}


def counts(text: str) -> list[int]:
    sizes = sorted(float(word) for word in text.split(","))
    if not all(size >= 1 and size.is_integer() for size in sizes):
        raise ValueError(text)
    return [int(size) for size in sizes]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default=str(HERE.parent / "build" / "pidigits"))
    parser.add_argument("--sizes", type=counts, default="1e4,1e5,1e6,1e7", help="digits (%(default)s)")
    parser.add_argument("--constant", default="pi", help="another is for Arb alone: see peers/arb.cpp")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)), help="for Arb")
    parser.add_argument("--flint", type=Path, metavar="PREFIX", help="an installed FLINT 3, for Arb")
    parser.add_argument("--patience", type=float, default=60, help="seconds for one run (%(default)s)")
    options = parser.parse_args()

    try:
        expected = output_of(options.program, str(options.sizes[-1]), "--constant", options.constant, "-q")
        cpu = json.loads(output_of(options.program, "devices", "--device", "cpu", "--json"))["devices"][0]
        with tempfile.TemporaryDirectory() as folder:
            peers = list(installed_peers(Path(folder), options.threads, options.flint, options.constant))
            rows = [row for peer in peers for row in rows_of(peer, options.sizes, expected, options.patience)]
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"peers.py: {error}")
    print(json.dumps({"device": {"kind": "cpu", "name": cpu["name"]}, "rows": rows}, indent=2))
    return 0 if all(row["agrees"] for row in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
