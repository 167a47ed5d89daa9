"""The work of `joey verify`."""

from collections.abc import Sequence
from pathlib import Path

from conformance.judge.baseline import Baseline
from conformance.judge.stills import frame_number, landed_port, wanted_frame
from conformance.judge.subject import Target
from conformance.judge.verification import verify
from conformance.subjects.outside.coverage import unchecked
from joey.errors import InputError
from joey.port import Port
from tools.options import SourceOptions
from tools.sources import open_all, read_baseline
from tools.terminal import progress
from tools.verify.verdict import SourceResult, Verdict


def verify_paths(
    paths: Sequence[Path | None],
    options: SourceOptions,
    targets: Sequence[Target],
    baseline_path: Path | None = None,
    strict: bool = False,
) -> Verdict:
    if baseline_path and len(paths) > 1:
        raise InputError("a baseline belongs to one source, so give only one")
    stored = read_baseline(baseline_path) if baseline_path else None
    baseline = Baseline(stored, f"the baseline {stored.name}") if stored else None
    sources = open_all(paths, options, stored)
    results = []
    for source in sources:
        recording = source.record()
        with progress(f"verifying {source.name}", len(recording)) as advance:
            verification = verify(recording, targets, baseline, advance)
        results.append(SourceResult(verification, source.remarks(recording)))
    gaps = [gap for target in targets for gap in unchecked(target.calls)]
    return Verdict(results, baseline, strict, gaps)


def emulated_targets(targets: Sequence[Target]) -> list[type[Port]]:
    """Those that have an emulator, all of which must be installed."""
    from conformance import emulators

    ports = [t.simulation for t in targets if t.simulation and t.name in emulators.PORTS]
    if not ports:
        raise InputError(f"--emulators is for these ports: {', '.join(emulators.PORTS)}")
    emulators.require([port.name for port in ports])
    return ports


def check_on_emulators(source: SourceResult, ports: list[type[Port]], asked: int | None) -> None:
    from conformance import emulators

    recording = source.verification.recording
    frame = source.emulated_frame = frame_number(source.name, recording.frames, asked)
    wanted = wanted_frame(recording, frame).words()
    with progress(f"emulating {source.name}", len(ports)) as advance:
        for port in ports:
            source.emulators.append(emulators.check(landed_port(recording, port, frame), wanted))
            advance()
