import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpus():
    """Other people's assets and reference renders, which are not part of this repository."""
    if "JOEY_CORPUS" not in os.environ:
        pytest.skip("JOEY_CORPUS is not set")
    return Path(os.environ["JOEY_CORPUS"]).resolve(strict=True)


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parent.parent / "examples"


@pytest.fixture(scope="session")
def need_program():
    """Find an outside program. A missing one skips the test, except in `.ci/run`."""

    def find(name):
        path = shutil.which(name)
        if path is None:
            give_up = pytest.fail if os.environ.get("JOEY_REQUIRE_PROGRAMS") else pytest.skip
            give_up(f"{name} is not installed")
        return path

    return find


@pytest.fixture
def joey(tmp_path):
    """Run the real command in an empty folder, as a user would."""

    def run(*arguments, env=None):
        result = subprocess.run(
            [sys.executable, "-P", "-m", "tools", *map(str, arguments)],
            cwd=tmp_path,
            env={**os.environ, "PYTHONIOENCODING": "utf-8", **(env or {})},
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        assert "Traceback" not in result.stderr, result.stderr
        return result

    return run
