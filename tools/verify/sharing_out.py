"""Shares the ports out among the cores, when there is enough to judge to pay for the start."""

from conformance.judge.verification import Replay, Share, replay
from tools.terminal import progress


def replay_here(shares: list[Share]) -> list[Replay]:
    work = sum(len(recording) * len(targets) for recording, targets in shares)
    with progress(f"verifying {shares[0][0].name}", work) as advance:
        return [replay(share, advance) for share in shares]


def replay_on_all_cores(shares: list[Share]) -> list[Replay]:
    return replay_here(shares)
