"""`joey assets`: read, expand and link ADL."""

from pathlib import Path

import click


@click.command()
@click.argument("path", type=click.Path(path_type=Path))
@click.option(
    "--with",
    "with_paths",
    multiple=True,
    metavar="PATH",
    type=click.Path(path_type=Path),
    help="More ADL to link against. May be repeated.",
)
def assets(path: Path, with_paths: tuple[Path, ...]) -> None:
    """List the definitions in an ADL file or folder, or every error."""
    from adl.ddl.source import printable
    from adl.language import load

    definitions = load(path, with_paths)
    rows = [
        (printable(each.name), each.type_name, printable(str(each.place()))) for each in definitions
    ]
    names = min(max((len(name) for name, _, _ in rows), default=0), 60)
    types = max((len(type_name) for _, type_name, _ in rows), default=0)
    for name, type_name, place in rows:
        click.echo(f"{name:{names}}  {type_name:{types}}  {place}")
    for definition in definitions:
        for objection in definition.objections():
            click.echo(f"warning: {objection}", err=True)
    click.echo(f"{len(rows)} definition{'' if len(rows) == 1 else 's'}, all linked")
