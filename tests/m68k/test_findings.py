"""What only real code can get wrong is found, and is given its place."""

import re

import pytest

from conformance.judge.lockstep import first_disagreement
from conformance.subjects.targets import outside_port
from conformance.trace.step import Step
from tests.m68k.planted import PLANTED

START = [Step("jlInit", (0,)), Step("jlSurfaceCreate", (1,))]


def judge(path, steps):
    port = outside_port(path, 0.1, 4, None).opened()
    return first_disagreement([*START, *steps], [port.start()])


@pytest.mark.parametrize("name", PLANTED)
def test_a_fault_is_named_and_placed(build_port, name):
    fault = PLANTED[name]
    found = judge(build_port((fault.old, fault.new), flags=fault.flags), fault.steps)
    assert re.search(fault.said, str(found.mismatch)), found.mismatch.detail


def test_the_example_passes_the_same_calls(st_port):
    assert judge(st_port, [step for fault in PLANTED.values() for step in fault.steps]) is None
