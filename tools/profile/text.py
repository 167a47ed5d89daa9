"""A profile on the terminal."""

from tools.profile.profiling import Profile
from tools.profile.tables import explanation, tables
from tools.status import Status
from tools.terminal import say, say_verdict, table_lines

_ROWS = 6
_ADVICE = "A frame that loads a level can be excused: --excuse FRAME, or --excuse FILE:LINE."


def print_profile(profile: Profile) -> None:
    for title, rows, text_columns in tables(profile, _ROWS):
        say(f"{title}:")
        for line in table_lines(rows, numbers_from=text_columns):
            say(f"  {line}")
        say()
    say("\n".join(explanation(profile)))
    if profile.status is Status.DISAGREEMENT:
        say(_ADVICE)
    color = "green" if profile.status is Status.AGREEMENT else "red"
    say_verdict(profile.line(), color if profile.fps else None)
