"""The work of `joey fuzz`."""

import time
from dataclasses import dataclass

from conformance.api.calls import INIT
from conformance.fuzz.exhaustive import RECTANGLE_CALLS, Sweep, exhaustive_shards, sweeps
from conformance.fuzz.plan import Plan
from conformance.fuzz.search import Search
from conformance.fuzz.shrink import Reproducer, shrink
from conformance.fuzz.workers import Workers
from joey.errors import InputError
from tools.status import Status
from tools.terminal import progress


@dataclass
class Outcome:
    plan: Plan
    search: Search
    jobs: int
    seed: int | None  # None if exhaustive
    sweeps: list[Sweep]
    reproducer: Reproducer | None = None

    @property
    def status(self) -> Status:
        if self.search.tally.failure:
            return Status.DISAGREEMENT
        if self.search.interrupted:
            return Status.INTERRUPTED
        return Status.BAD_INPUT if self.plan.skipped else Status.AGREEMENT

    def shrink(self) -> None:
        if failure := self.search.tally.failure:
            with progress("shrinking", None):
                target = self.plan.target_named(failure.disagreement.port)
                self.reproducer = shrink(failure, target, self.plan.used)


def search_at_random(plan: Plan, workers: Workers, seed: int, seconds: float) -> Outcome:
    search, last = Search(), time.monotonic()
    with progress(f"fuzzing with seed {seed}", seconds) as advance:

        def keep_time() -> None:
            nonlocal last
            advance(time.monotonic() - last)
            last = time.monotonic()

        shards = search.random_shards(plan.targets, plan.used, plan.judged, seed, seconds)
        search.run(shards, workers, keep_time)
    return Outcome(plan, search, workers.jobs, seed, [])


def search_exhaustively(plan: Plan, workers: Workers) -> Outcome:
    chosen = sweeps([call for call in RECTANGLE_CALLS if call in plan.judged])
    if not chosen:
        raise InputError(f"--exhaustive is for these calls: {', '.join(RECTANGLE_CALLS)}")
    search, shards = Search(), exhaustive_shards(plan.targets, chosen, INIT in plan.used)
    with progress("trying every clip", len(shards)) as advance:
        search.run(shards, workers, advance)
    return Outcome(plan, search, workers.jobs, None, chosen)
