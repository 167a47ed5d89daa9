"""Everything that `joey verify` found, and the exit status that follows from it."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from conformance.judge.baseline import Baseline
from conformance.judge.verification import Verification
from tools.status import Status
from tools.terminal import counted

if TYPE_CHECKING:
    from conformance.emulators import EmulatorResult


@dataclass
class SourceResult:
    verification: Verification
    remarks: list[str]  # about the source itself, such as how it was scaled
    emulated_frame: int | None = None
    emulators: "list[EmulatorResult]" = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.verification.recording.name


@dataclass
class Verdict:
    sources: list[SourceResult]
    baseline: Baseline | None  # its frames are those of all the sources in turn
    strict: bool
    unchecked: list[str]  # what a library gives no way to see

    @property
    def ports(self) -> list[str]:
        return list(self.sources[0].verification.ports)

    @property
    def skipped(self) -> list[str]:
        results = (port for source in self.sources for port in source.verification.ports.values())
        return sorted({call for port in results for call in port.skipped})

    def failures(self) -> list[str]:
        checks = [source.verification for source in self.sources]
        wrong = {found.port for check in checks for found in check.disagreements}
        shots = (shot for source in self.sources for shot in source.emulators)
        emulated = {shot.port for shot in shots if shot.wrong_pixels}
        notes = sum(len(check.notes) for check in checks)
        failures = []
        if wrong:
            names = ", ".join(port for port in self.ports if port in wrong)
            failures.append(f"{names} disagree{'s' if len(wrong) == 1 else ''} with the reference")
        if self.baseline and not self.baseline.matches:
            failures.append("the frames differ from the baseline")
        if emulated:
            failures.append(f"the emulator shows another picture for {', '.join(sorted(emulated))}")
        if self.strict and notes:
            failures.append(f"{counted(notes, 'portability note')} under --strict")
        return failures

    @property
    def status(self) -> Status:
        if self.failures():
            return Status.DISAGREEMENT
        return Status.BAD_INPUT if self.skipped else Status.AGREEMENT

    def line(self) -> str:
        if failures := self.failures():
            return f"FAIL: {'; '.join(failures)}"
        if self.skipped:
            return f"INCOMPLETE: no disagreement, but the library skipped {', '.join(self.skipped)}"
        recordings = [source.verification.recording for source in self.sources]
        frames = counted(sum(recording.frames for recording in recordings), "frame")
        calls = counted(sum(recording.calls for recording in recordings), "call")
        few = {1: f"{self.ports[0]} agrees", 2: "both ports agree"}
        who = few.get(len(self.ports), f"all {len(self.ports)} ports agree")
        baseline = ", and the frames match the baseline" if self.baseline else ""
        return f"OK: {who} with the reference on {frames} ({calls}){baseline}"
