from pathlib import Path

import click

from tools.options import (
    PATH,
    ProgramCommand,
    SourceOptions,
    baseline_option,
    force_option,
    single_option,
    source_options,
    trace_path,
)
from tools.status import Status
from tools.terminal import say


@click.command(cls=ProgramCommand)
@click.argument("source", type=PATH, required=False)
@click.option("-o", "--output", type=PATH, metavar="TRACE", required=True, callback=trace_path)
@baseline_option("Play the keys of this trace, to renew it after an intended change.")
@single_option("--port", metavar="P", help="The port whose run is stored (hosted).")
@force_option
@source_options
def record(
    source: Path | None,
    output: Path,
    baseline: Path | None,
    port: str | None,
    force: bool,
    options: SourceOptions,
) -> Status:
    """Store a source as a trace, for use as a baseline."""
    from tools.verify.recording import Request

    for line in Request(source, options, port, force).record(output, baseline):
        say(line)
    return Status.AGREEMENT
