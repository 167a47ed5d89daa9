from pathlib import Path

import click

from tools.options import (
    PATH,
    ProgramCommand,
    SourceOptions,
    TargetOptions,
    baseline_option,
    source_options,
    target_options,
)


@click.command(cls=ProgramCommand)
@click.argument("source", type=PATH, required=False)
@baseline_option("Mark frames that differ from this.")
@target_options
@source_options
def view(
    source: Path | None, baseline: Path | None, chosen: TargetOptions, options: SourceOptions
) -> None:
    """Step through a source in a window, on every port at once.

    In the window, ? lists the keys.
    """
    from tools.stepper.ui.window import show

    show(source, options, chosen.targets(options.timeout), baseline)
