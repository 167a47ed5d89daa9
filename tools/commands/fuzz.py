import json
from pathlib import Path

import click

from tools.art_options import color_bits_option
from tools.options import (
    FOLDER,
    PATH,
    SECONDS,
    ProgramCommand,
    SourceOptions,
    TargetOptions,
    jobs_option,
    json_option,
    play_options,
    seed_option,
    target_options,
    timeout_option,
)
from tools.status import Status


@click.command(cls=ProgramCommand)
@click.argument("program", type=PATH, required=False)
@click.option("--press", metavar="A,B", help="The keys to play a program with.")
@play_options
@target_options
@color_bits_option
@click.option("--calls", metavar="A,B", help="Judge only these calls, such as paste,snap.")
@seed_option
@click.option(
    "--seconds",
    type=SECONDS,
    metavar="S",
    help="Search for this long, in place of the fixed amount of work.",
)
@timeout_option
@click.option("--exhaustive", is_flag=True, help="Try every clip instead of sampling.")
@jobs_option
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@click.option(
    "--out", type=FOLDER, metavar="DIR", help="Keep a failure here as a trace, C and PNG."
)
@click.option(
    "--suite",
    type=FOLDER,
    metavar="DIR",
    help="If all passes, write a C test for the real machine.",
)
@json_option
def fuzz(
    program: Path | None,
    press: str | None,
    options: SourceOptions,
    chosen: TargetOptions,
    calls: str | None,
    seed: int,
    seconds: float | None,
    exhaustive: bool,
    jobs: int | None,
    scheduler: str | None,
    out: Path | None,
    suite: Path | None,
    as_json: bool,
) -> Status:
    """Search for a disagreement, and shrink it.

    With a PROGRAM, play it at random. With none, make random calls on the ports or a library.
    """
    if program:
        if calls or exhaustive or suite:
            raise click.UsageError("--calls, --exhaustive and --suite are not for a program")
        from tools.fuzz.playing import RandomPlay

        playing = RandomPlay(program, options, chosen)
        playing.search(press, seed, seconds, jobs, scheduler)
        return playing.report(out, as_json)
    if press or options.frames or options.arguments or options.c_flags():
        raise click.UsageError("--press, --frames and a game's own options go with a PROGRAM")
    from conformance.fuzz.exhaustive import RECTANGLE_CALLS
    from conformance.fuzz.plan import make_plan
    from conformance.subjects.outside.coverage import call_named
    from conformance.workers import start_workers
    from tools.fuzz.searching import search_at_random, search_exhaustively
    from tools.fuzz.text import outcome_json, print_outcome, write_failure, write_suite

    if chosen.color_bits == 3 and not chosen.lib:
        raise click.UsageError("--color-bits goes with --lib")
    named = [] if calls is None else [call_named(call) for call in calls.split(",")]
    judged = named or (RECTANGLE_CALLS if exhaustive else ())
    plan = make_plan(chosen.targets(options.timeout), judged, display=not chosen.no_display)
    with start_workers(jobs, scheduler) as workers:
        if exhaustive:
            outcome = search_exhaustively(plan, workers)
        else:
            outcome = search_at_random(plan, workers, seed, seconds)
    passed = outcome.passed_suite(seed) if suite else None
    outcome.shrink()
    files: list[Path] = []
    try:
        if out and outcome.reproducer:
            files = write_failure(outcome, outcome.reproducer, out)
        elif suite and passed:
            files = write_suite(passed, suite)
    finally:  # a finding is shown even if it could not be stored
        if as_json:
            click.echo(json.dumps(outcome_json(outcome, files)))
        else:
            print_outcome(outcome, files, hint_out=out is None)
    return outcome.status
