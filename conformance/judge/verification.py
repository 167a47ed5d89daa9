"""Replays one recording on some targets, and keeps what a person will want to know."""

from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from conformance.api.calls import PRESENT
from conformance.judge.baseline import Baseline
from conformance.judge.lockstep import Disagreement
from conformance.judge.notes import Note, NotingLockstep
from conformance.judge.subject import Target
from conformance.trace.recording import Recording

_NO_HASH = -1


@dataclass
class PortResult:
    first_disagreement: Disagreement | None = None
    bad_frames: set[int] = field(default_factory=set)  # those with a disagreement
    skipped: set[str] = field(default_factory=set)  # calls that a library could not be given
    hashes: "array[int]" = field(default_factory=lambda: array("q"))  # compact: traces are long

    def hash_text(self, frame: int) -> str | None:
        return None if self.hashes[frame] == _NO_HASH else f"{self.hashes[frame]:08x}"


@dataclass
class Verification:
    recording: Recording
    ports: dict[str, PortResult]
    notes: list[Note]
    targets: Sequence[Target]

    @property
    def disagreements(self) -> list[Disagreement]:
        """The first of each port, earliest first."""
        found = [port.first_disagreement for port in self.ports.values()]
        return sorted(filter(None, found), key=lambda disagreement: disagreement.index)


def verify(
    recording: Recording,
    targets: Sequence[Target],
    baseline: Baseline | None = None,
    on_step: Callable[[], object] = lambda: None,
) -> Verification:
    ports = {target.name: PortResult() for target in targets}

    def keep(found: list[Disagreement]) -> None:
        for disagreement in found:
            port = ports[disagreement.port]
            port.first_disagreement = port.first_disagreement or disagreement
            port.bad_frames.add(disagreement.frame)

    with NotingLockstep([target.start() for target in targets]) as lockstep:
        for step in recording:
            keep(lockstep.run(step))
            if step.call == PRESENT:
                for subject in lockstep.subjects:
                    stage_hash = subject.stage_hash()
                    ports[subject.name].hashes.append(
                        _NO_HASH if stage_hash is None else stage_hash
                    )
                if baseline:
                    baseline.compare(lockstep.reference.presented)
            on_step()
        keep(lockstep.finish())
        for subject in lockstep.subjects:
            ports[subject.name].skipped = set(subject.skipped)
        return Verification(recording, ports, lockstep.notes(), targets)
