"""What kind of source a file is."""

from enum import StrEnum
from pathlib import Path


class Kind(StrEnum):
    PROGRAM = "a program"
    TRACE = "a trace"
    ADL = "ADL"
    SYNTH = "a ScinthDef"
    PICTURE = "a picture"


SUFFIXES = {".py": Kind.PROGRAM, ".jltrace": Kind.TRACE, ".adl": Kind.ADL}
SUFFIXES |= {".yaml": Kind.SYNTH, ".yml": Kind.SYNTH}


def kind_of(path: Path) -> Kind:
    return Kind.ADL if path.is_dir() else SUFFIXES.get(path.suffix.lower(), Kind.PICTURE)
