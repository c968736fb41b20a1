"""pidigits.exe from the outside, on Windows or under Wine.

PIDIGITS_EXE names it. PIDIGITS_LINUX may name the Linux program, with which it then exchanges files.
"""

import contextlib
import hashlib
import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

UNDER_WINE = os.name == "posix"
EXE = os.path.abspath(os.environ["PIDIGITS_EXE"])
WINDOWS = ["wine", EXE] if UNDER_WINE else [EXE]
LINUX = [os.path.abspath(os.environ["PIDIGITS_LINUX"])] if os.environ.get("PIDIGITS_LINUX") else None
PATIENCE = 120  # seconds
MILLION_SHA256 = "7806ee47461b49ef1f578e14461b2c83c09c6d7a9a914275da1d71e9cbbf7069"


def attempt(*arguments, program=WINDOWS, given=b""):
    return subprocess.run(
        [*program, *map(str, arguments)], input=given, capture_output=True, timeout=PATIENCE
    )


def run(*arguments, **options):
    done = attempt(*arguments, **options)
    assert done.returncode == 0, (arguments, done.returncode, done.stderr)
    return done.stdout


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@contextlib.contextmanager
def started(*arguments, program=WINDOWS):
    """Nobody reads its output, so a long one keeps it from ending."""
    group = 0 if UNDER_WINE else subprocess.CREATE_NEW_PROCESS_GROUP
    pipes = dict(stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    with subprocess.Popen([*program, *map(str, arguments)], creationflags=group, **pipes) as child:
        try:
            yield child
        finally:
            child.kill()


def interrupt(child):
    child.send_signal(signal.SIGINT if UNDER_WINE else signal.CTRL_BREAK_EVENT)


def on_terminal(*arguments, until, keys):
    """What a console of its own shows up to a pattern, and the exit code after the keys are pressed."""
    screen, terminal = os.openpty()
    command = ["setsid", "--ctty", "sh", "-c", 'stty cols 100 rows 40; exec "$@"', "sh", *WINDOWS, *arguments]
    os.set_blocking(screen, False)
    shown = bytearray()

    def look():
        with contextlib.suppress(BlockingIOError):
            shown.extend(os.read(screen, 1 << 16))
        return shown

    with subprocess.Popen(command, stdin=terminal, stdout=terminal, stderr=terminal) as child:
        try:
            wait_for(lambda: re.search(until, look()))
            time.sleep(1)  # Wine sets the terminal up for reading only when the program reads
            assert child.poll() is None
            os.write(screen, keys)
            wait_for(lambda: look() and child.poll() is not None)
        finally:
            child.kill()
            os.close(screen)
            os.close(terminal)
    return shown, child.returncode


class Program(unittest.TestCase):
    def setUp(self):
        folder = tempfile.mkdtemp()
        self.addCleanup(shutil.rmtree, folder if UNDER_WINE else "\\\\?\\" + folder)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder)

    def assert_million(self, text):
        self.assertEqual((text[:2], text[-1:]), (b"3.", b"\n"))
        self.assertEqual(hashlib.sha256(text[2:-1]).hexdigest(), MILLION_SHA256)

    def test_it_needs_only_the_systems_libraries_and_aligns_no_spill(self):
        objdump = "x86_64-w64-mingw32-objdump"
        if not shutil.which(objdump):
            self.skipTest("no objdump")
        names = re.findall(r"DLL Name: (\S+)", subprocess.check_output([objdump, "-p", EXE], text=True))
        self.assertEqual({name.lower() for name in names}, {"advapi32.dll", "kernel32.dll", "msvcrt.dll"})
        code = subprocess.check_output([objdump, "-d", "--no-show-raw-insn", EXE], text=True)
        moves = re.findall(r"\t(vmov\w+) +(?=.*%[yz]mm).*\(%r[sb]p", code)
        self.assertTrue(moves)
        self.assertEqual([move for move in moves if re.match("vmov(ap|dqa)", move)], [])

    def test_every_way_to_compute_gives_the_same_bytes(self):
        for options in ([], ["--multiply", "gmp"], ["--algorithm", "brent-salamin", "--threads", 5]):
            self.assert_million(run("1e6", "--device", "cpu", *options))
        self.assertEqual(run("bbp", "--from", "1e6", "--count", 14, "--device", "cpu"), b"26c65e52cb4593\n")

    def test_constants_with_coefficients_beyond_32_bits(self):
        for expression, expected in {
            "zeta(3)": "1.20205690315959428539",
            "gamma(1/3)": "2.67893853470774763365",
            "sqrt(2)/1024": "0.00138106793200497563",
            "2^(1/5000000000)": "1.00000000013862943612",
            "(-1)^(2^32)": "1.00000000000000000000",
        }.items():
            self.assertEqual(run(20, "--constant", expression).decode(), expected + "\n")

    def test_paths_are_unicode_and_may_be_long(self):
        folder = Path("Jürgen's 円周率 😀", *["x" * 100] * 3)
        run(1000, "--checkpoint", folder / "saved", "--swap", folder / "swap", "-o", folder / "π.txt")
        run(2000, "-o", folder / "π.txt", "--report", folder / "отчёт.json")
        self.assertIn(b"correct: 2,000", run("verify", folder / "π.txt"))
        seen = folder if UNDER_WINE else Path("\\\\?\\" + os.path.abspath(folder))
        self.assertEqual({path.name for path in seen.rglob("*")}, {"saved", "swap", "π.txt", "отчёт.json"})
        self.assertIn("π.txt", json.dumps(json.loads((seen / "отчёт.json").read_bytes()), ensure_ascii=False))
        self.assertIn("нет.txt".encode(), attempt("verify", "нет.txt").stderr)

    def test_wildcards_are_for_input_names_alone(self):
        Path("run 1").mkdir()
        run(3000, "--block-size", 250, "-o", "run 1\\pi.ycd")
        for name in ("2xpi", "run 1/pi - 0.ycd2", "run 1/.hidden.ycd"):
            Path(name).write_text("no digits")
        for pattern in ("run 1\\*.ycd", "RUN*/Pi - ?*.YCD"):
            self.assertIn(b"correct: 3,000", run("verify", pattern))
        Path("strings.txt").write_text("999999")
        self.assertIn(b"762", run("search", "--strings", "str*.txt", "run 1\\*.ycd"))
        self.assertEqual(run(5, "--constant", "2*pi"), b"6.28318\n")
        self.assertEqual(attempt("verify", "*.none").returncode, 4)
        self.assertEqual(attempt(5, "-o", "*.txt").returncode, 4)

    def test_names_that_windows_takes_for_one(self):
        run(10, "-o", "pi.txt")
        for arguments in (
            ["read", "pi.txt", "-o", "PI.TXT"],
            ["read", "pi.txt", "-o", "pi.txt."],
            [10, "-o", "Ärger.txt", "--report", ".\\ärger.TXT"],
            [10, "--checkpoint", ".", "-o", "PIDIGITS.LOCK"],
        ):
            self.assertEqual(attempt(*arguments).returncode, 2, arguments)
        self.assertEqual(attempt(10, "-o", "12:30.txt").returncode, 4)
        run(10, "-o", "NUL", "--report", "nul")
        self.assertEqual(os.listdir(), ["pi.txt"])
        self.assertEqual(Path("pi.txt").read_bytes(), b"3.1415926535\n")

    def test_pipes(self):
        text = run("1e6")
        self.assertEqual(run("read", "-", given=text.decode().replace("\n", "\r\n").encode("utf-16")), text)
        with started("1e6", "-q") as child:
            child.stdout.read(10)
            child.stdout.close()
            self.assertEqual((child.wait(PATIENCE), child.stderr.read()), (141, b""))

    def test_swap_files_go_however_the_run_ends(self):
        job = ["1e7", "--device", "cpu", "--host-memory", "24MiB", "--swap", "swap"]
        text = run(*job, "--report", "report.json")
        self.assert_million(text[: 2 + 10**6] + b"\n")
        self.assertGreater(json.loads(Path("report.json").read_bytes())["swap"]["written"], 0)
        with started(*job):
            wait_for(lambda: os.listdir("swap"))
        wait_for(lambda: not os.listdir("swap"))

    def stop_and_resume(self, first, second):
        job = ["1e6", "--device", "cpu", "--checkpoint", "saved", "--checkpoint-every", "0s"]
        with started(*job, "--hex-output", "pi.hex", program=first) as child:
            wait_for(lambda: list(Path().glob("saved/*.ckpt")))
            if first == second:
                self.assertIn(b"another run", attempt(*job).stderr)
            interrupt(child)
            self.assertEqual(child.wait(PATIENCE), 130 if first == WINDOWS else -signal.SIGINT)
        self.assertEqual(os.listdir(), ["saved"])
        self.assert_million(run(*job, "--report", "report.json", program=second))
        self.assertTrue(json.loads(Path("report.json").read_bytes())["resumed"])
        self.assertEqual(os.listdir("saved"), [])
        os.remove("report.json")

    def test_ctrl_c_keeps_the_checkpoints(self):
        self.stop_and_resume(WINDOWS, WINDOWS)

    def test_ctrl_c_lets_a_stress_test_report(self):
        with started("stress", "--digits", "1e5", "--device", "cpu", "--json", "--log", "log.csv") as child:
            wait_for(lambda: os.path.exists("log.csv") and Path("log.csv").read_text().count("\n") > 1)
            interrupt(child)
            self.assertGreater(json.loads(child.communicate(timeout=PATIENCE)[0])["rounds"], 0)

    @unittest.skipUnless(LINUX, "no Linux program")
    def test_checkpoints_move_between_the_systems(self):
        self.stop_and_resume(WINDOWS, LINUX)
        self.stop_and_resume(LINUX, WINDOWS)

    @unittest.skipUnless(LINUX, "no Linux program")
    def test_files_have_the_bytes_of_linux(self):
        for form in ("ycd", "grouped"):
            for name, program in (("windows", WINDOWS), ("linux", LINUX)):
                run("1e5", "--format", form, "-o", name, program=program)
            self.assertEqual(Path("windows").read_bytes(), Path("linux").read_bytes())
            self.assertEqual(run("stats", "linux", "--json"), run("stats", "linux", "--json", program=LINUX))

    def test_opencl(self):
        if attempt("bbp", "--from", 1, "--device", "opencl").returncode == 3 and not UNDER_WINE:
            self.skipTest("no OpenCL device")
        self.assertEqual(
            run("bbp", "--from", "1e6", "--count", 14, "--device", "opencl"), b"26c65e52cb4593\n"
        )

    @unittest.skipUnless(UNDER_WINE, "it needs a pseudo-terminal")
    def test_a_double_click_shows_the_usage_and_waits(self):
        shown, code = on_terminal(until=rb"close.*window", keys=b"\r")
        self.assertEqual((b"1000" in shown, code), (True, 0))
        self.assertEqual(attempt().returncode, 2)

    @unittest.skipUnless(UNDER_WINE, "it needs a pseudo-terminal")
    def test_a_console_shows_progress_and_takes_ctrl_c(self):
        _, code = on_terminal("1e8", "--device", "cpu", "-o", "pi.txt", until=rb"\[[#.]+\]", keys=b"\x03")
        self.assertEqual((code, os.listdir()), (130, []))


if __name__ == "__main__":
    unittest.main()
