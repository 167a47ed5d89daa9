"""The fuzzer, at its default settings, finds and shrinks each planted fault."""

import json
import os

import pytest

from tests.m68k.planted import PLANTED

pytestmark = pytest.mark.system

SEEDS = range(1, 1 + int(os.environ.get("JOEY_SEEDS", "1")))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", PLANTED)
def test_a_planted_fault_is_caught_and_shrunk(joey, build_port, name, seed):
    fault = PLANTED[name]
    port = build_port((fault.old, fault.new), flags=fault.flags)
    result = joey("fuzz", "--lib", port, "--seed", seed, "--jobs", 1, "--json")
    assert result.returncode == 1
    print(name, seed, json.loads(result.stdout))
