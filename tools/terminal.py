"""Printing. Colour and progress bars appear only on a terminal, and users' text stays text."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

import click

_CONTROLS = {
    code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160)) if chr(code) not in "\n\t"
}


def printable(text: str) -> str:
    """With each control character spelt out."""
    return text.translate(_CONTROLS)


def say(text: str = "", color: str | None = None) -> None:
    click.secho(printable(text), fg=color)


def complain(text: str) -> None:
    with suppress(OSError):  # the exit status must still say what happened
        click.echo(printable(text), err=True)


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def table_lines(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


@contextmanager
def progress(title: str, total: float | None) -> Iterator[Callable[..., None]]:
    """Gives a function that moves the bar on, by 1 or by the amount given."""
    if not sys.stderr.isatty():
        yield lambda amount=1: None
        return
    from rich import progress as bars
    from rich.console import Console

    with bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        task = bar.add_task(printable(title), total=total)
        yield lambda amount=1: bar.advance(task, amount)
