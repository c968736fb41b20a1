"""Signals, fork, exit and a lack of memory, each in an interpreter of its own."""

import signal
import subprocess
import sys
import textwrap
import time

import pytest


def command(program):
    return [sys.executable, "-c", "from pidigits import *\n" + textwrap.dedent(program)]


def output_of(program):
    return subprocess.run(command(program), stdout=subprocess.PIPE, text=True, timeout=100, check=True).stdout


@pytest.mark.parametrize(
    "call",
    [
        "digits(10**8, device='cpu')",
        "write('pi.txt', 10**8, device='cpu')",
        "bbp(10**11, device='cpu')",
        "pow(Integer(3), x, x >> 2**24)",
        "gcd(x, y)",
    ],
)
def test_ctrl_c_ends_a_call_within_a_second(call, tmp_path):
    program = f"""
        import random
        x, y = (Integer(random.Random(seed).getrandbits(2**25)) for seed in (1, 2))
        try:
            print("busy", flush=True)
            {call}
        except KeyboardInterrupt:
            print(digits(5), flush=True)
    """
    with subprocess.Popen(command(program), stdout=subprocess.PIPE, text=True, cwd=tmp_path) as child:
        try:
            assert child.stdout.readline() == "busy\n"
            time.sleep(0.3)
            child.send_signal(signal.SIGINT)
            start = time.monotonic()
            assert child.stdout.readline() == "3.14159\n"
            assert time.monotonic() - start < 1
        finally:
            child.kill()
    assert not list(tmp_path.iterdir())


def test_a_child_of_fork_works_or_says_why_not(device):
    program = f"""
        import multiprocessing, threading, warnings
        warnings.simplefilter("ignore", DeprecationWarning)
        x, on_device = Integer(3) ** 3_000_000, Integer(3, "{device}") ** 3_000_000
        digits(100_000, device="cpu")

        def keep_busy():
            while not done.is_set():
                x * x

        def work(_):
            assert x * x % 1000 == 1 and digits(100_000)[-4:] == "4646" and bbp(1000, 4) == "349f"
            try:
                return int(on_device * on_device % 1000)
            except DeviceError as error:
                return "spawn" in str(error) and "refused"

        done = threading.Event()
        threading.Thread(target=keep_busy).start()
        try:
            with multiprocessing.get_context("fork").Pool(3) as pool:
                print(*set(pool.map(work, range(3))))
        finally:
            done.set()
    """
    assert output_of(program) == ("1\n" if device == "cpu" else "refused\n")


@pytest.mark.parametrize(
    "call",
    [
        "small * small",
        "x * x",
        "gcd(x, y)",
        "digits(10**5, device='cpu')",
        "write('pi.txt', 10**8, device='cpu')",
        "digits(10**8, device='cpu', progress=lambda done: time.sleep(0.01) or sum(i for i in range(10**6)))",
    ],
)
def test_the_interpreter_ends_while_daemon_threads_work(call, tmp_path):
    program = f"""
        import random, sys, threading, time
        x, y = (Integer(random.Random(seed).getrandbits(2**25)) for seed in (1, 2))
        small = x >> 2**25 - 2**20

        class SlowEnd:  # so that the threads come back for the GIL while the interpreter is ending
            def __del__(self, sleep=time.sleep):
                sleep(0.2)

        def work():
            while True:
                {call}

        sys.modules["slow_end"] = SlowEnd()
        for _ in range(2):
            threading.Thread(target=work, daemon=True).start()
        time.sleep(0.2)
        sys.exit(7)
    """
    assert subprocess.run(command(program), cwd=tmp_path, timeout=20).returncode == 7
    assert not list(tmp_path.iterdir())


CAP = """
        import resource

        def leave(room):
            mapped = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
            resource.setrlimit(resource.RLIMIT_AS, (mapped + room, resource.RLIM_INFINITY))

        def lift():
            resource.setrlimit(resource.RLIMIT_AS, (resource.RLIM_INFINITY,) * 2)
"""


@pytest.mark.parametrize("bits", [60, 30_000, 2**21, 2**23])
def test_every_operation_outlives_a_lack_of_memory(bits):
    program = f"""{CAP}
        import os, random
        x, y = (Integer(random.Random(seed).getrandbits({bits}) | 1) for seed in (1, 2))
        whole, text, short = int(x), str(x), y % 2**9000
        for call in (
            "x + y", "-x & y", "x << 99", "-x >> 9", "x * y", "x * short", "x ** 3", "divmod(x, short)",
            "divmod(x * x, y)", "isqrt(x)", "gcd(x, short)", "pow(x, 65537, short)", "pow(x, -1, 2**521 - 1)",
            "str(x)", "Integer(text)", "Integer(whole)", "int(x)", "is_probable_prime(3 * x)",
            "factorial({bits} // 20)", "fibonacci({bits})", "digits({bits} // 100 + 1, 'sqrt(2)', 10, 'cpu')",
        ):
            if os.fork() == 0:  # so that each begins with the same heap
                code, kept = compile(call, call, "eval"), []
                # Results fill the room slowly, so a tight heap is tried too.
                for room in [0, 2**17, 2**19, 2**21, 2**23, 2**25]:
                    leave(room)
                    try:
                        for _ in range(3 if {bits} > 2**20 else 100):
                            kept.append(eval(code))
                    except MemoryError:
                        pass
                    lift()
                os._exit(0 if all(result == kept[0] for result in kept + [eval(code)]) else 1)
            if os.wait()[1] != 0:
                print(call)
    """
    assert output_of(program) == ""


@pytest.mark.parametrize(
    "value", ["Integer(7)", "Integer(1) << 2**12", "Integer(1) << 2**21", "Integer(1) << 2**27"]
)
def test_integers_may_fill_the_memory(value):
    program = f"""{CAP}
        leave(2**26)
        held = []
        try:
            while True:
                held.append({value})
        except MemoryError:
            held.clear()
        print(Integer(7) ** 1_000_000 % 1000)
    """
    assert output_of(program) == "1\n"


def test_the_limit_on_memory_follows_what_is_free():
    program = f"""{CAP}
        leave(2**25)
        try:
            Integer(1) << 2**29
        except MemoryError:
            lift()
            print((Integer(1) << 2**29).bit_length())
    """
    assert output_of(program) == f"{2**29 + 1}\n"
