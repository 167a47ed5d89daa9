"""Turns the ordinary search on one port that is known to be broken."""

from dataclasses import dataclass

from conformance.fuzz.plan import make_plan
from conformance.fuzz.search import Search
from conformance.fuzz.shrink import Reproducer, shrink
from conformance.judge.subject import Target
from conformance.workers import start_workers


@dataclass(frozen=True)
class Hunt:
    seconds: float  # to detection, on one core
    reproducer: Reproducer | None  # None if it escaped


def hunt(broken: Target, seed: int, seconds: float | None = None) -> Hunt:
    plan, search = make_plan([broken]), Search()
    with start_workers(1) as workers:
        search.run(search.shards(plan, seed, seconds), workers)
    if search.interrupted:
        raise KeyboardInterrupt
    failure = search.tally.failure
    return Hunt(search.seconds, shrink(failure, plan.targets[0], plan.used) if failure else None)
