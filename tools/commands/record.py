from pathlib import Path

import click

from tools.options import PATH, SourceOptions, baseline_option, source_options, trace_path
from tools.status import Status
from tools.terminal import complain, counted, say


@click.command()
@click.argument("source", type=PATH, required=False)
@click.option("-o", "--output", type=PATH, metavar="TRACE", required=True, callback=trace_path)
@baseline_option("Play the keys of this trace, to renew it after an intended change.")
@source_options
def record(
    source: Path | None, output: Path, baseline: Path | None, options: SourceOptions
) -> Status:
    """Store a source as a trace, for use as a baseline."""
    from conformance.judge.baseline import Baseline, frames_of
    from conformance.trace.file import write_trace
    from tools.sources import Program, open_sources, read_baseline, record_whole, say_remarks

    sources = open_sources(source, options, read_baseline(baseline) if baseline else None)
    recording = record_whole(source, sources)
    if isinstance(sources[0], Program):
        first_run = Baseline(recording, "the first run")
        for frame in frames_of(sources[0].record()):
            first_run.compare(frame)
        if not first_run.matches:
            complain(f"{recording.name}: two runs of the program differ, so nothing was written")
            complain("\n".join(first_run.lines()))
            complain("Seed its random numbers, and take time from jlFrameCount, not the clock.")
            return Status.BAD_INPUT
    write_trace(recording, output)
    say_remarks(sources, recording)
    say(f"wrote {output}: {counted(recording.frames, 'frame')}, {counted(recording.calls, 'call')}")
    return Status.AGREEMENT
