import pytest

from adl.frames import reset_plugins


@pytest.fixture(autouse=True)
def no_plugins_left_over():
    reset_plugins()
    yield
    reset_plugins()
