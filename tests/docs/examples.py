"""Holds the examples of a page of the manual to what the program does: examples.py PROGRAM PAGE

A ```console block is run. Each `$ ` line is a command for bash, and the lines below it are its standard
output, where `...` stands for any text. A command that shows no output must succeed. A page's commands run
in order in one empty folder.

A ```sh block is for what needs a GPU, other hosts or minutes, and is not run. The options that it gives to
pidigits must exist.

A ```pycon block is run by tests/python/test_digits.py.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

# A command goes on after a backslash, and to the end of a here-document.
EXAMPLE = re.compile(
    r"^\$ (?P<command>.*<<'?(?P<end>\w+)'?\n(?:.*\n)*?(?P=end)\n|(?:.*\\\n)*.*\n)(?P<shown>(?:(?!\$ ).*\n)*)",
    re.MULTILINE,
)
INVOCATION = re.compile(r"(?:^|[ /])pidigits(?:-mpi)? ((?:[a-z][a-z-]* ){0,2})([^#|\n]*)", re.MULTILINE)


def blocks(page: str, language: str) -> str:
    return "".join(re.findall(rf"^```{language}\n(.*?)^```", page, re.MULTILINE | re.DOTALL))


def bash(command: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        ["bash", "-c", command], stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=60
    )


def console_faults(text: str) -> Iterator[str]:
    for example in EXAMPLE.finditer(text):
        done, shown = bash(example["command"]), example["shown"].rstrip()
        pattern = ".*".join(map(re.escape, re.split(r" *\.\.\.\n?", shown)))
        if not re.fullmatch(pattern, done.stdout.rstrip(), re.DOTALL) or (not shown and done.returncode):
            yield f"{example[0]}but it exits with {done.returncode} after:\n{done.stdout[:2000]}{done.stderr}"


def option_faults(text: str) -> Iterator[str]:
    for command, rest in INVOCATION.findall(text):
        known = re.findall(r"--?[\w-]+", bash(f"pidigits {command}--help").stdout)
        for option in re.findall(r"(?<!\S)--?[a-z][\w-]*", rest):
            if option not in known:
                yield f"'pidigits {command}' has no option {option}"


def main() -> None:
    program, page = Path(sys.argv[1]).resolve(), Path(sys.argv[2]).read_text(encoding="utf-8")
    os.environ["PATH"] = f"{program.parent}{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        Path("build").symlink_to(program.parent)
        faults = [*console_faults(blocks(page, "console")), *option_faults(blocks(page, "sh"))]
    sys.exit("\n\n".join(faults) or 0)


if __name__ == "__main__":
    main()
