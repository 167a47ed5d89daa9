"""A short piece of a search, which can be sent to any process or machine."""

import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from typing import Protocol

import hypothesis
from hypothesis.configuration import set_hypothesis_home_dir

from conformance.fuzz.edges import count_edges
from conformance.fuzz.plan import room_of
from conformance.fuzz.traces import traces
from conformance.judge.lockstep import Disagreement, first_disagreement
from conformance.judge.subject import Target
from conformance.subjects.outside.watch import LOOK_AWAY
from conformance.trace.step import Step

# A second or two, which is how long Ctrl-C has to wait. In a longer run Hypothesis would also
# spend most examples on near copies, and each of those replays a whole trace for one new call.
_EXAMPLES_IN_A_SHARD = 9


@dataclass(frozen=True)
class Failure:
    steps: list[Step]
    disagreement: Disagreement


@dataclass
class Tally:
    traces: int = 0
    calls: Counter[str] = field(default_factory=Counter)
    edges: Counter[str] = field(default_factory=Counter)
    failure: Failure | None = None

    def judge(self, steps: list[Step], targets: Sequence[Target]) -> None:
        if all(target.simulation for target in targets):
            steps = [step for step in steps if step != LOOK_AWAY]
        found = first_disagreement(steps, [target.start() for target in targets])
        if found:
            steps = steps[: found.index + 1]
            self.failure = Failure(steps, found)
        self.traces += 1
        self.calls.update(step.call for step in steps if step != LOOK_AWAY)
        self.edges.update(count_edges(steps))

    def add(self, other: "Tally") -> None:
        self.traces += other.traces
        self.calls.update(other.calls)
        self.edges.update(other.edges)
        self.failure = self.failure or other.failure


class Shard(Protocol):
    def run(self) -> Tally: ...


@dataclass(frozen=True)
class RandomShard:
    targets: Sequence[Target]
    calls: frozenset[str]
    seed: int
    index: int
    seconds: float  # it runs at least one trace, however few these are

    def run(self) -> Tally:
        tally, deadline, examples = Tally(), time.monotonic() + self.seconds, count()

        @hypothesis.seed(f"{self.seed}/{self.index}")
        @hypothesis.settings(
            max_examples=_EXAMPLES_IN_A_SHARD,
            phases=[hypothesis.Phase.generate],  # traces shrink faster as traces
            database=None,
            deadline=None,
            suppress_health_check=list(hypothesis.HealthCheck),
            verbosity=hypothesis.Verbosity.quiet,
        )
        @hypothesis.given(traces(self.calls, room=room_of(self.targets)))
        def explore(steps: list[Step]) -> None:
            in_time = not tally.traces or time.monotonic() < deadline
            # The first example is always the same, and as plain as a trace can be.
            if next(examples) and in_time and not tally.failure:
                tally.judge(steps, self.targets)

        with hypothesis_leaving_no_files():
            explore()
        return tally


@contextmanager
def hypothesis_leaving_no_files() -> Iterator[None]:
    """Its caches would otherwise land in the working folder."""
    with tempfile.TemporaryDirectory(prefix="joey-") as home:
        set_hypothesis_home_dir(home)
        try:
            yield
        finally:
            set_hypothesis_home_dir(None)
