import json
from pathlib import Path

import click

from tools.options import (
    FOLDER,
    PATH,
    SourceOptions,
    TargetOptions,
    baseline_option,
    json_option,
    source_options,
    target_options,
)
from tools.status import Status
from tools.terminal import complain, say


@click.command()
@click.argument("sources", metavar="[SOURCE]...", type=PATH, nargs=-1)
@baseline_option("Also compare each frame with this.")
@click.option("--strict", is_flag=True, help="Fail on a portability note too.")
@click.option("--emulators", is_flag=True, help="Also show a frame on independent emulators.")
@click.option("--frame", type=click.IntRange(min=0), metavar="N", help="That frame (the last).")
@click.option("--report", type=FOLDER, metavar="DIR", help="Write an HTML page into this folder.")
@json_option
@target_options
@source_options
def verify(
    sources: tuple[Path, ...],
    baseline: Path | None,
    strict: bool,
    emulators: bool,
    frame: int | None,
    report: Path | None,
    as_json: bool,
    chosen: TargetOptions,
    options: SourceOptions,
) -> Status:
    """Check that all ports agree, call by call."""
    from tools.verify.checking import check_on_emulators, emulated_targets, verify_paths
    from tools.verify.text import print_verdict, verdict_json

    if frame is not None and not emulators:
        raise click.UsageError("--frame goes with --emulators; --frames N limits a run")
    targets = chosen.targets(options.timeout)
    emulated = emulated_targets(targets) if emulators else []
    verdict = verify_paths(sources or [None], options, targets, baseline, strict)
    for source in verdict.sources if emulated else []:
        check_on_emulators(source, emulated, frame)
    if as_json:
        click.echo(json.dumps(verdict_json(verdict)))
    else:
        print_verdict(verdict)
    if report:
        from tools.report import write_report

        write_report(verdict, report)
        (complain if as_json else say)(f"wrote {report / 'index.html'}")
    return verdict.status
