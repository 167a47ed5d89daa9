"""The state of a trace that is being written, and the housekeeping that its moves share."""

from collections.abc import Sequence, Set
from random import Random

from conformance.api.calls import (
    CALLS,
    CREATE,
    DESTROY,
    INIT,
    PALETTE_SET,
    PRESENT,
    READ_DISPLAY,
    SCB_SET_RANGE,
    STAGE_GET,
    WAIT,
)
from conformance.api.description import STAGE, Scope
from conformance.strategies import ANY_SEED, ANY_SHAPE, Item
from conformance.subjects.outside.watch import LOOK_AWAY
from conformance.trace.buffers import WHOLE_TRANSFER, paste_step
from conformance.trace.step import Step

USUAL_SURFACES = 3  # besides the stage; among few, calls meet each other's effects
_FLAT_PIXELS = 12_000  # once this many are plain or copied, a surface gets new noise
_SHOWINGS = (
    [[PRESENT, WAIT]] * 10
    + [[PRESENT], [WAIT], [WAIT, PRESENT], [PRESENT, PRESENT], [PRESENT, PRESENT, WAIT]]
    + [[PRESENT, WAIT, WAIT], [PRESENT, WAIT, PRESENT, WAIT], [PRESENT, WAIT, READ_DISPLAY]]
)


class Dice:
    """Picks from tables. The same seed picks the same again, but for pick number `altered`."""

    def __init__(self, seed: int, altered: int = 0) -> None:
        self._random = Random(seed)
        self._until_altered = altered

    def __call__(self, table: Sequence[Item], /) -> Item:
        roll = self._random.random()
        self._until_altered -= 1
        return table[int((roll if self._until_altered else roll * 997 % 1) * len(table))]


class TraceWriter:
    """Writes one trace, and knows just enough of its state to keep it legal."""

    def __init__(self, pick: Dice, calls: Set[str], room: int) -> None:
        self.pick = pick
        self.calls = calls
        self.room = room
        self.theme, self.on_stage = "anything", False
        self.shapes = ANY_SHAPE
        self.watched = True
        self.focus: int | None = None  # a surface that calls should favour
        self.steps: list[Step] = []
        self.created = 0
        self.saved: list[int] = []
        self.start()

    def start(self) -> None:
        self.limit = USUAL_SURFACES if INIT in self.calls and self.one_in(4) else 0
        self.flat: dict[int, int] = {}  # by live surface: how many pixels have lost their noise
        self.colored: set[int] = set()  # those whose SCBs and palettes are unlike any other's
        self.add(INIT, self.limit)
        if STAGE_GET in self.calls:
            self.flat[STAGE] = WHOLE_TRANSFER.size
        self.create()

    def take_theme(self, theme: str) -> None:
        self.theme, self.on_stage = theme, theme == "display" and PRESENT in self.calls
        self.settle()

    @property
    def offscreen(self) -> list[int]:
        return [number for number in self.flat if number != STAGE]

    def add(self, call: str, *args: object) -> None:
        if call in self.calls or CALLS[call].scope is not Scope.API:
            self.append(Step(call, args))

    def append(self, step: Step) -> None:
        self.steps += [step] if self.watched else [LOOK_AWAY, step]
        number, area, row = step.written(), step.area(), step.row
        if (
            number in self.flat
            and area
            and not (row.source and len(set(step[row.source][:64])) > 1)
        ):
            self.flat[number] += area.width * area.height
            if row.palettes:
                self.colored.discard(number)

    def watch_again(self) -> None:
        """From the last call on."""
        self.watched = True
        if self.steps[-2] == LOOK_AWAY:
            del self.steps[-2]

    def one_in(self, count: int) -> bool:
        return self.pick(range(count)) == count - 1

    def surface(self) -> int:
        favorite = STAGE if self.on_stage else self.focus
        chosen, at_random = self.pick(list(self.flat)), self.one_in(7)
        return chosen if at_random or favorite is None or favorite not in self.flat else favorite

    def pair(self) -> tuple[int, int]:
        """A destination and a source."""
        if len(self.flat) == 1:
            self.create()
        first = self.surface()
        second = self.pick([number for number in self.flat if number != first])
        if self.one_in(13):
            return first, first
        return (second, first) if self.one_in(8 if self.on_stage else 2) else (first, second)

    def make_noisy(self, number: int) -> None:
        """On a plain surface, a missed write and an extra one can both go unseen."""
        self.flat[number] = 0
        random = Random(self.pick(ANY_SEED) + len(self.steps))
        self.append(paste_step(number, WHOLE_TRANSFER, random.randbytes(WHOLE_TRANSFER.size)))
        if number not in self.colored and (self.theme != "blits" or self.one_in(3)):
            self.colored.add(number)
            watched, self.watched = self.watched, False
            for palette, first in ((0, 0), (random.randrange(1, 15), 40), (15, 170)):
                self.add(PALETTE_SET, number, palette, tuple(random.sample(range(0x1000), 16)))
                if first:
                    self.add(SCB_SET_RANGE, number, first + random.randrange(30), 199, palette)
            if watched:
                self.watch_again()

    def refresh(self) -> None:
        for number, flat in self.flat.items():
            if flat > _FLAT_PIXELS and not self.one_in(4):
                self.make_noisy(number)
                if number == STAGE:
                    self.settle()

    def create(self, most: int = USUAL_SURFACES) -> None:
        if len(self.offscreen) >= min(most, self.room):
            self.discard(self.pick(self.offscreen))
        self.created += 1
        self.add(CREATE, self.created)
        self.flat[self.created] = WHOLE_TRANSFER.size
        if self.watched and not self.one_in(5):
            self.make_noisy(self.created)

    def discard(self, number: int) -> None:
        self.add(DESTROY, number)
        del self.flat[number]

    def show(self) -> None:
        for call in self.pick(_SHOWINGS):
            self.add(call)

    def show_on_stage(self) -> None:
        if self.on_stage and not self.one_in(4):
            self.show()
            if self.one_in(2):
                self.settle()

    def settle(self) -> None:
        """Bring both pages up to date, or old dirty marks would cover for a missing one."""
        if self.on_stage:
            watched, self.watched = self.watched, False
            self.add(PRESENT)
            self.add(PRESENT)
            self.watched = watched
            self.add(WAIT)
