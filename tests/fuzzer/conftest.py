import pytest


@pytest.fixture(scope="session")
def gcc(need_program):
    return need_program("gcc")
