"""Assertions for users' own tests."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from conformance.judge.verification import verify
from conformance.record.recorder import Recorder
from conformance.subjects.shared_library.process import Library
from conformance.subjects.targets import choose_targets
from conformance.trace.recording import Recording
from conformance.trace.step import Step
from joey import jlSurfaceT, session


def assert_ports_agree(
    draw: Callable[[jlSurfaceT], object],
    ports: Sequence[str] = (),
    lib: str | os.PathLike[str] | None = None,
) -> None:
    """Call `draw(stage)` once, then replay its calls in lockstep, as `joey verify` does.

    `draw` may use the module-level jl calls, or those of `stage.machine`.
    """
    __tracebackhide__ = True
    steps: list[Step] = []
    with session.using(Recorder(steps.append).machine()) as machine:
        draw(machine.stage)
    if len(steps) == 1:
        raise AssertionError("the drawing function made no jl call, so nothing was checked")
    targets = choose_targets(
        [ports] if isinstance(ports, str) else ports, Library(Path(lib).absolute()) if lib else None
    )
    result = verify(Recording("the drawing", steps), targets)
    problems = [str(disagreement) for disagreement in result.disagreements]
    problems += [
        f"{name} lacks {', '.join(sorted(lacking))}"
        for name, port in result.ports.items()
        if (lacking := port.skipped - {"jlInit"})
    ]
    if problems:
        raise AssertionError("\n".join(problems))
