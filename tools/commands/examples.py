from pathlib import Path

import click

from tools.options import PATH
from tools.terminal import say


def installed_examples() -> Path:
    from importlib.metadata import distribution

    return Path(str(distribution("joey").locate_file("joey-examples")))


@click.command()
@click.argument("folder", type=PATH, default="examples")
def examples(folder: Path) -> None:
    """Copy the examples into a new folder (./examples)."""
    import tempfile

    from joey.errors import InputError

    if folder.exists():
        raise InputError("this exists already; name a new folder", folder)
    installed = installed_examples()
    contents = {
        file.relative_to(installed): file.read_bytes()
        for file in installed.rglob("*")
        if file.is_file() and file.suffix != ".pyc"
    }
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".") as partial:
            copy = Path(partial, "examples")
            for name, content in contents.items():
                (copy / name).parent.mkdir(parents=True, exist_ok=True)
                (copy / name).write_bytes(content)
            copy.rename(folder)
    except OSError as error:
        raise InputError(error.strerror or str(error), folder) from None
    say(f"wrote {folder}; start with {folder / 'README.md'}")
