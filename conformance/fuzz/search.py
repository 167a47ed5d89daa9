"""Runs shards until they are used up or one fails."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import count, islice

from conformance.fuzz.shard import RandomShard, Shard, Tally
from conformance.fuzz.workers import Workers
from conformance.judge.subject import Target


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
                if not running:
                    break
                done = wait(running, return_when=FIRST_COMPLETED).done
                if any(future.result().failure for future in done):
                    break
                for future in done:
                    running.remove(future)
                    self.tally.add(future.result())
                    on_shard()
        except KeyboardInterrupt:
            self.interrupted = True
        for future in running:
            self.tally.add(future.result())
        self.seconds = time.monotonic() - start

    def random_shards(
        self,
        targets: Sequence[Target],
        calls: frozenset[str],
        judged: Set[str],
        seed: int,
        seconds: float,
    ) -> Iterator[Shard]:
        """Shards for `seconds`, and then for as long as a judged call has not yet been made."""
        deadline = time.monotonic() + seconds
        for index in count():
            left = deadline - time.monotonic()
            if left <= 0 and judged <= self.tally.calls.keys():
                return
            yield RandomShard(targets, calls, seed, index, left)
