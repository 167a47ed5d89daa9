"""Traces that are written on purpose, for the faults that random calls are unlikely ever to meet.

A scenario is a list of cases, and a case writes a few calls or a few thousand. A seed chooses the
order of the cases and their details, such as colours and places, but one pass tries every case.
"""

from collections.abc import Callable, Iterable, Set
from typing import NamedTuple

from conformance.fuzz.scenarios import (
    busy,
    counters,
    domains,
    limits,
    near,
    one_place,
    plain,
    redundant,
    resources,
    tiles,
)
from conformance.fuzz.scenarios.changes import Case


class Scenario(NamedTuple):
    name: str
    cases: Callable[[Set[str]], Iterable[Case]]  # those that can be made with these calls
    cases_in_a_trace: int  # a few tenths of a second's worth
    has_long_loops: bool = False
    suits_a_small_machine: bool = True
    # A simulated port has no heap, and its hash is compared with the reference's at every step.
    suits_a_simulation: bool = True
    is_never_sampled: bool = False  # it is so short that even a slow target gets every case


SCENARIOS = (
    Scenario("the ends of each range", limits.cases, 3, is_never_sampled=True),
    Scenario("busy frames", busy.cases, 12),
    Scenario("repeated work", redundant.cases, 50),
    Scenario("calls in one place", one_place.cases, 4),
    Scenario("plain surfaces", plain.cases, 21),
    Scenario("tiles at the edges", tiles.cases, 8),
    Scenario("nearly equal data", near.cases, 16),
    Scenario("small domains", domains.cases, 24),
    Scenario(
        "a bit in every byte",
        domains.hash_cases,
        18,
        suits_a_small_machine=False,
        suits_a_simulation=False,
    ),
    Scenario("leaks", resources.leak_cases, 16, suits_a_simulation=False),
    Scenario(
        "leaks in saves and loads",
        resources.file_cases,
        16,
        suits_a_simulation=False,
        is_never_sampled=True,
    ),
    Scenario(
        "running out",
        resources.running_out_cases,
        1,
        suits_a_small_machine=False,
        is_never_sampled=True,
    ),
    Scenario("all the surfaces", resources.crowd_cases, 1, suits_a_small_machine=False),
    Scenario("counts past 2^8", counters.short_cases, 1),
    Scenario(
        "counts past 2^16", counters.long_cases, 1, has_long_loops=True, suits_a_small_machine=False
    ),
)
