"""The fuzzer, at its default settings, finds and shrinks each planted fault.

JOEY_SEEDS=5 tries every fault on five seeds, which takes many minutes.
"""

import json
import os
import re

import pytest

from tests.m68k.planted import PLANTED, SHORT, Planted

pytestmark = pytest.mark.system

SEEDS = range(1, 1 + int(os.environ.get("JOEY_SEEDS", "1")))
# These take a loop, a full disk or a full heap.
FAULTS = PLANTED | {
    "open file": Planted(
        "    fclose(file);\n    if (!right_size) return false;",
        "    if (!right_size) return false;\n    fclose(file);",
        [],
        "more files open|returned False",
    ),
    "leak": Planted(
        "    if (!right_size) return false;",
        "    void *volatile held = malloc(40000);\n if (!right_size) return false;\n free(held);",
        [],
        "more bytes of heap",
    ),
    "failed close": Planted("fclose(file) == 0 && written", "fclose(file), written", [], "True"),
    "no memory": Planted("if (s) reset(s);\n    else last", "reset(s); if (!s) last", [], "NULL"),
    "blind hash": Planted(
        "y < HEIGHT; y++) hash = mix", "y < HEIGHT - 1; y++) hash = mix", [], "hash is still"
    ),
}
TRIED = FAULTS if "JOEY_SEEDS" in os.environ else ("odd source", "register", "16-bit overflow")


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", TRIED)
def test_a_planted_fault_is_caught_and_shrunk(joey, build_port, name, seed):
    fault = FAULTS[name]
    port = build_port((fault.old, fault.new), flags=fault.flags)
    result = json.loads(joey("fuzz", "--lib", port, "--seed", seed, "--jobs", 1, "--json").stdout)
    failure = result["failure"]
    print(
        name,
        seed,
        result["seconds"],
        failure and (failure["length"], failure["found"], failure["python"]),
    )
    assert failure["length"] <= 5
    assert re.search(fault.said, failure["found"])


@pytest.mark.skipif("JOEY_SEEDS" not in os.environ, reason="a whole search takes a minute")
def test_the_16_bit_build_conforms_until_a_fault_is_planted(joey, build_port):
    assert joey("fuzz", "--lib", build_port(flags=SHORT), "--seed", 1).returncode == 0
