import doctest
import io
import re
import subprocess
import sys
from pathlib import Path

import mpmath
import pidigits
import pytest
import tqdm


def test_digits(device):
    assert pidigits.digits(100_000, device=device).endswith("5493624646")
    assert pidigits.digits(12, "-e", 16, device) == "-2.b7e151628aed"
    assert pidigits.bbp(1, 8, device) == "243f6a88"
    assert pidigits.scaled("sqrt(2)", 1000, device) == pidigits.isqrt(2 << 2000)
    assert pidigits.devices()[0]["id"] == "cpu"
    assert pidigits.digits(3, "sqrt(2)^2") == "2.000"
    assert pidigits.scaled("1 - exp(-30000)", 10) == 1023
    for function in (lambda x: pidigits.digits(3, x), lambda x: pidigits.scaled(x, 3)):
        with pytest.raises(ValueError, match="cannot be proven"):
            function("atan(1/2) + atan(1/3) - pi/4")


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"n": 0}, ValueError),
        ({"n": -1}, ValueError),
        ({"n": 1e3}, TypeError),
        ({"n": 10**14}, MemoryError),
        ({"n": 10**30}, MemoryError),
        ({"constant": "pie"}, ValueError),
        ({"base": 8}, ValueError),
        ({"progress": 1}, TypeError),
        ({"device": "cuda:99"}, pidigits.DeviceError),
    ],
)
def test_bad_input_leaves_a_file_as_it_was(tmp_path, arguments, error):
    (path := tmp_path / "pi.txt").write_text("old")
    with pytest.raises(error):
        pidigits.digits(**{"n": 10} | arguments)
    with pytest.raises(error):
        pidigits.write(path, **{"n": 10} | arguments)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_write_takes_the_format_from_the_name_and_removes_leftovers(tmp_path):
    (tmp_path / ".pidigits-0123abcd-pi.ycd.tmp").write_text("3.1")
    pidigits.write(tmp_path / "pi.ycd", 200)
    assert [file.read_bytes()[:11] for file in tmp_path.iterdir()] == [b"#Compressed"]


def test_write(tmp_path, device):
    report = pidigits.write(tmp_path / "e.txt", 5000, "e", device=device)
    assert (tmp_path / "e.txt").read_text() == (text := pidigits.digits(5000, "e")) + "\n"
    assert (report["digits"], report["last_digits"]) == (5000, text[-50:])
    with pytest.raises(OSError):
        pidigits.write(tmp_path / "missing" / "e.txt", 10)


def test_formulas_checkpoints_and_swap(tmp_path):
    (formula := tmp_path / "f.cfg").write_text("{Formula : {Sqrt : 2}}")
    folders = {"checkpoint": tmp_path / "saved", "swap": [tmp_path / "a", tmp_path / "b"]}
    assert pidigits.digits(5, formula=formula, **folders) == "1.41421"
    assert pidigits.write(tmp_path / "out", 5, formula=formula, **folders)["last_digits"] == "41421"
    assert (tmp_path / "b").is_dir() and not list(tmp_path.glob("saved/*.ckpt"))
    for bad in ({"constant": "e"}, {"path": formula}):
        with pytest.raises(ValueError):
            pidigits.write(**{"path": tmp_path / "out", "n": 5, "formula": formula} | bad)


def test_a_damaged_checkpoint_is_a_warning(tmp_path):
    (tmp_path / "pidigits-value-d84d1479.ckpt").write_text("damaged")
    with pytest.warns(RuntimeWarning, match="d84d1479"):
        assert pidigits.digits(5, checkpoint=tmp_path) == "3.14159"


def test_verify(tmp_path, device):
    (path := tmp_path / "e.txt").write_text("2.71828 18285")
    assert pidigits.verify(path, "e", device)["verdict"] == "rounded"
    assert pidigits.verify([path], "e + 1e-5", device)["first_wrong"] == 5
    assert pidigits.verify(path)["verdict"] == "wrong"
    with pytest.raises(OSError):
        pidigits.verify(tmp_path / "missing")


def test_continued_fraction(device):
    assert pidigits.continued_fraction(5, device=device) == [3, 7, 15, 1, 292]
    terms = pidigits.continued_fraction(3, "-sqrt(10^40 + 1)", device)
    assert terms == [-(10**20) - 1, 1, 2 * 10**20 - 1] and {type(term) for term in terms} == {int}


@pytest.mark.parametrize("bits", [1, 2, 53, 54, 55, 56, 3000])
def test_mpf_rounds_to_nearest(bits):
    with mpmath.workprec(bits + 3000):
        values = {
            "pi": +mpmath.pi,
            "-exp(-1e6)": -mpmath.exp(-(10**6)),
            "exp(1e10)": mpmath.exp(10**10),
            "1 - exp(-100)": 1 - mpmath.exp(-100),
            "-2/3": mpmath.mpf(-2) / 3,
            "1 + 2^-53": 1 + mpmath.ldexp(1, -53),
            "pi - pi": mpmath.mpf(0),
            "2^(2^40)": mpmath.ldexp(1, 2**40),
        }
    with mpmath.workprec(bits):
        assert {name: pidigits.mpf(name) for name in values} == {name: +x for name, x in values.items()}


def test_mpf_of_a_hidden_rational_is_refused_only_at_a_tie():
    hidden = "atan(1/2) + atan(1/3) - pi/4 - 3/4"
    assert pidigits.mpf(hidden) == -0.75
    with mpmath.workprec(1), pytest.raises(ValueError):
        pidigits.mpf(hidden)


def test_progress():
    shares = []
    pidigits.digits(2_000_000, device="cpu", threads=1, progress=shares.append)
    assert len(shares) > 1 and shares == sorted(shares) and shares[-1] == 1
    for total, as_method, expected in [(None, False, 1000), (1, False, 1), (100, True, 100)]:
        with tqdm.tqdm(total=total, file=io.StringIO()) as bar:
            pidigits.digits(1000, progress=bar.update if as_method else bar)
            assert bar.n == bar.total == expected
    with pytest.raises(ZeroDivisionError):
        pidigits.digits(10**7, device="cpu", progress=lambda done: 1 / 0)


def test_the_command():
    done = subprocess.run([sys.executable, "-m", "pidigits", "5", "-q"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "3.14159\n")
    assert subprocess.run([sys.executable, "-m", "pidigits", "five"], capture_output=True).returncode == 2


ROOT = Path(__file__).parents[2]
PAGES = {page.name: page.read_text() for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


@pytest.mark.parametrize("page", [page for page, text in PAGES.items() if "```pycon" in text])
def test_the_manuals_examples(page, tmp_path, monkeypatch):
    text = PAGES[page]
    monkeypatch.chdir(tmp_path)
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", text, re.DOTALL))
    results = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(examples, {}, page, page, 0))
    assert results.attempted > 0 and results.failed == 0
