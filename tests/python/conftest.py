import math
import os

import hypothesis
import pidigits
import pytest

examples = math.ceil(60 * float(os.environ.get("PIDIGITS_TEST_MULTIPLIER", 1)))
hypothesis.settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=examples
)
hypothesis.settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--device", default="cpu")


def pytest_sessionstart(session):
    try:
        pidigits.Integer(0, session.config.getoption("--device"))
    except pidigits.DeviceError as error:
        pytest.exit(f"skipped: {error}", returncode=77)


@pytest.fixture(scope="session")
def device(request):
    return request.config.getoption("--device")
