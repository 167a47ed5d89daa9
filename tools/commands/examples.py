from pathlib import Path

import click

from tools.options import PATH
from tools.terminal import say


@click.command()
@click.argument("folder", type=PATH, default="examples")
def examples(folder: Path) -> None:
    """Copy the examples into a new folder (./examples)."""
    import shutil
    import tempfile
    from importlib.metadata import distribution

    from joey.errors import InputError

    if folder.exists():
        raise InputError("this exists already; name a new folder", folder)
    installed = str(distribution("joey").locate_file("joey-examples"))
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".") as partial:
        copy = Path(partial, "examples")
        shutil.copytree(installed, copy, ignore=shutil.ignore_patterns("__pycache__"))
        copy.rename(folder)
    say(f"wrote {folder}; start with {folder / 'README.md'}")
