"""Frames that may take as long as they like, such as one that loads a level."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import PurePath

from conformance.trace.step import Origin
from joey.errors import InputError

Line = tuple[str, int]


@dataclass
class Excuses:
    frames: list[range] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    used_lines: set[Line] = field(default_factory=set)

    @classmethod
    def parse(cls, texts: Iterable[str]) -> "Excuses":
        excuses = cls()
        for text in (part.strip() for each in texts for part in each.split(",")):
            if span := re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", text):
                excuses.frames.append(range(int(span[1]), int(span[2] or span[1]) + 1))
            elif line := re.fullmatch(r"(.+):(\d{1,9})", text):
                excuses.lines.append((line[1], int(line[2])))
            else:
                forms = "a frame, a range such as 0-3, or a line such as game.c:40"
                raise InputError(f"--excuse takes {forms}, and not {text!r}")
        return excuses

    def covers_frame(self, frame: int) -> bool:
        return any(frame in frames for frames in self.frames)

    def covers_call(self, origin: Origin | None) -> bool:
        """Whether the call was made at one of the lines, or by a function that it called."""
        places = origin.lines if origin and self.lines else []
        met = {line for line in self.lines for place in places if _is_the_same(line, place)}
        self.used_lines |= met
        return bool(met)

    def refuse_unused(self) -> None:
        for file, number in self.lines:
            if (file, number) not in self.used_lines:
                raise InputError(
                    "--excuse names this line, but no jl call came from it", file, number
                )


def _is_the_same(given: Line, place: Line) -> bool:
    """One path may leave out the folders that the other starts with."""
    parts = zip(PurePath(given[0]).parts[::-1], PurePath(place[0]).parts[::-1], strict=False)
    return given[1] == place[1] and all(one == other for one, other in parts)
