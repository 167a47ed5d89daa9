import os
import sys

import pytest


@pytest.fixture
def file(tmp_path):
    def write(name, data):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return write


@pytest.fixture
def without_recoil(monkeypatch):
    monkeypatch.setitem(sys.modules, "recoil", None)


@pytest.fixture
def with_recoil():
    if not os.environ.get("JOEY_REQUIRE_PROGRAMS"):
        pytest.importorskip("recoil")
