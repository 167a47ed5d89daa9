"""Runs shards until they are used up or one fails."""

import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice

from conformance.fuzz.plan import Plan
from conformance.fuzz.schedule import default_shards, endless_shards
from conformance.fuzz.shard import RandomShard, Shard, Tally
from conformance.workers import Workers

_PATIENCE = 500  # traces


class Search:
    def __init__(self) -> None:
        self.tally = Tally()
        self.interrupted = False
        self.seconds = 0.0

    def run(
        self,
        shards: Iterable[Shard],
        workers: Workers,
        on_shard: Callable[[], object] = lambda: None,
    ) -> None:
        """Of several failures it keeps the earliest shard's, so a seed gives the same one again."""
        start, waiting = time.monotonic(), iter(shards)
        running: list[Future[Tally]] = []
        try:
            while True:
                for shard in islice(waiting, workers.jobs - len(running)):
                    running.append(workers.executor.submit(shard.run))
                done = wait(running, return_when=FIRST_COMPLETED).done
                if not done or any(future.result().failure for future in done):
                    break
                for future in done:
                    running.remove(future)
                    self.tally.add(future.result())
                    on_shard()
            while running and not self.tally.failure:
                self.tally.add(running[0].result())
                del running[0]
        except KeyboardInterrupt:
            self.interrupted = True
            for future in running:
                if future.done() and not future.exception():
                    self.tally.add(future.result())
        self.seconds = time.monotonic() - start

    def shards(self, plan: Plan, seed: int, seconds: float | None) -> Iterator[Shard]:
        """The default ones, or those for `seconds`. Then more, until each judged call is made."""
        deadline = time.monotonic() + (seconds or 0)
        fewest = 0 if seconds else len(default_shards(plan, seed))
        for index, shard in enumerate(endless_shards(plan, seed)):
            left = deadline - time.monotonic()
            if index < fewest or left > 0:
                yield shard.within(left) if seconds else shard
            elif not (unmade := plan.judged - self.tally.calls.keys()):
                return
            elif self.tally.traces > _PATIENCE:
                raise NotImplementedError(f"the fuzzer has no move for {', '.join(sorted(unmade))}")
            else:
                yield RandomShard(plan.targets, plan.used, seed, -index, seconds=0)
