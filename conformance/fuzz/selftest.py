"""Turns the ordinary search on one planted fault."""

from dataclasses import dataclass

from conformance.faults import Fault
from conformance.fuzz.plan import make_plan
from conformance.fuzz.search import Search
from conformance.fuzz.shrink import Reproducer, shrink
from conformance.fuzz.workers import start_workers


@dataclass(frozen=True)
class Hunt:
    fault: Fault
    seconds: float  # to detection, on one core
    reproducer: Reproducer | None  # None if it escaped


def hunt(fault: Fault, seed: int, seconds: float) -> Hunt:
    plan, search = make_plan([fault]), Search()
    with start_workers(1) as workers:
        search.run(
            search.random_shards(plan.targets, plan.used, plan.judged, seed, seconds), workers
        )
    if search.interrupted:
        raise KeyboardInterrupt
    failure = search.tally.failure
    return Hunt(fault, search.seconds, shrink(failure, fault, plan.used) if failure else None)
