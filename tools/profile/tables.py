"""A profile as tables of text, which the terminal and the page both show."""

from collections.abc import Iterator, Sequence
from statistics import median
from typing import NamedTuple

from tools.profile.costs import Costs, Place
from tools.profile.profiling import Profile, milliseconds

LEFT_OUT = "The figures leave out wait states, the blitter, interrupts, sound and the disk."
_MEANINGS = {
    "floor": "A floor is the least time that moving the pixels could take.",
    "measured": "Measured time is the port's cycles on a 68000.",
    "game": "The game's own cycles are those of gcc's code at -O2.",
}


class Table(NamedTuple):
    title: str
    rows: list[list[str]]  # the headings come first
    text_columns: int  # these lead, and the rest are numbers


def tables(profile: Profile, most_rows: int) -> Iterator[Table]:
    first = profile.machines[0]
    yield Table("Milliseconds a frame", _machine_rows(profile), 2)
    worst = [*first.judged[:most_rows], *(machine.judged[0] for machine in profile.machines)]
    yield frame_table(profile, "The worst frames", list(dict.fromkeys(worst)))
    on = f"on {first.name}, in the average frame"
    if any(place.line for place in first.totals.places):
        yield Table(f"The heaviest lines {on}", _place_rows(first, True)[: most_rows + 1], 2)
    yield Table(f"The heaviest calls {on}", _place_rows(first, False)[: most_rows + 1], 1)
    if machine := next((each for each in profile.machines if each.game), None):
        title = f"The game's own functions on {machine.name}, in the average frame"
        yield Table(title, _function_rows(machine)[: most_rows + 1], 1)


def frame_table(profile: Profile, title: str, frames: Sequence[int]) -> Table:
    first = profile.machines[0]
    rows = [["frame", "calls", "pixels drawn", "bytes presented"]]
    rows[0] += ["cycles"] if first.is_measured else []
    rows[0] += ["game's cycles"] if first.game else []
    rows[0] += [f"{machine.name} ms" for machine in profile.machines]
    for frame in (frame for frame in frames if frame < len(first.seconds)):
        work = first.totals.frames[frame]
        counts = [work.calls, work.pixels, work.bytes_presented]
        counts += [work.cycles] if first.is_measured else []
        counts += [first.game_cycles(frame)] if first.game else []
        times = ["".join(map(milliseconds, m.seconds[frame : frame + 1])) for m in profile.machines]
        rows.append([str(frame), *(f"{count:,}" for count in counts), *times])
    return Table(title, rows, 0)


def explanation(profile: Profile) -> list[str]:
    bases = " ".join(machine.basis for machine in profile.machines)
    return [*(text for word, text in _MEANINGS.items() if word in bases), LEFT_OUT]


def _machine_rows(profile: Profile) -> list[list[str]]:
    rows = [["machine", "basis", "budget", "median", "worst", "frames over"]]
    for machine in profile.machines:
        times = [machine.seconds[frame] for frame in machine.judged]
        figures = map(milliseconds, (machine.budget, median(times), times[0]))
        over = f"{len(machine.late):,} of {len(times):,}"
        rows.append([machine.name, machine.basis, *figures, over])
    return rows


def _place_rows(machine: Costs, by_line: bool) -> list[list[str]]:
    frames = len(machine.judged)
    rows = [["line", "call", "calls", *(["cycles"] if machine.is_measured else []), "ms", "share"]]
    for place, work in machine.heaviest(lambda each: each if by_line else Place("", each.call)):
        if seconds := machine.price(work):
            cycles = [f"{work.cycles / frames:,.0f}"] if machine.is_measured else []
            rows.append([*place, f"{work.calls / frames:,.2f}", *cycles, *_time(machine, seconds)])
    return rows if by_line else [row[1:] for row in rows]


def _function_rows(machine: Costs) -> list[list[str]]:
    rows = [["function", "cycles", "ms", "share"]]
    for name, cycles in machine.functions():
        average = f"{cycles / len(machine.judged):,.0f}"
        rows.append([name, average, *_time(machine, machine.pace.seconds(cycles))])
    return rows


def _time(machine: Costs, seconds: float) -> tuple[str, str]:
    return f"{1000 * seconds / len(machine.judged):,.2f}", f"{seconds / machine.total:.0%}"
