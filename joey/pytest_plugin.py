"""The pytest plugin. Every pytest run imports this file, so it imports nothing until it is used."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from joey import Machine


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "joey_port" in metafunc.fixturenames:
        from joey.registry import port_names

        metafunc.parametrize("joey_port", port_names())


@pytest.fixture
def joey_machine(joey_port: str) -> "Iterator[Machine]":
    """Runs the test once for each port, on a fresh machine that the module-level calls use too."""
    from joey import Machine, session

    with session.using(Machine(joey_port)) as machine:
        yield machine
