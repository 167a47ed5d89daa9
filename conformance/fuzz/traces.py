"""A Hypothesis strategy for whole traces.

A trace is a run of moves. A move is one call, or a few that matter together, such as save,
damage and load. Each trace leans towards one theme, so that rare sequences come up.
"""

from collections.abc import Callable, Set
from functools import cache
from random import Random

from hypothesis import strategies as st

from conformance.calls import (
    API_CALLS,
    CALLS,
    COPY_RECT,
    NULL,
    PASTE,
    PRESENT,
    READ_DISPLAY,
    SNAP,
    STAGE,
    WAIT,
    Scope,
)
from conformance.strategies import (
    SEEDS,
    colors,
    evenly,
    lines,
    palettes,
    paste_data,
    points,
    rectangles,
    snaps,
    transfers,
)
from conformance.trace.buffers import WHOLE_TRANSFER, paste_step
from conformance.trace.step import Step
from joey.geometry import WHOLE_SURFACE, Rect, clip
from joey.surface_file import FILE_SIZE

MOVES_IN_A_TRACE = 60
_MOST_SURFACES = 3  # besides the stage; a real machine may have room for few
_FLAT_PIXELS = 12_000  # once this many are plain or copied, a surface gets new noise
_SAVE, _LOAD = "jlSurfaceSaveFile", "jlSurfaceLoadFile"

_CHOICE = evenly(range(720_720))  # every number up to 16 divides it
_RECTANGLES, _POINTS, _PASTES, _SNAPS = rectangles(), points(), transfers(True), snaps()
_SHOWINGS = evenly(
    [[PRESENT, WAIT]] * 8
    + [[PRESENT], [WAIT], [WAIT, PRESENT], [PRESENT, PRESENT], [PRESENT, PRESENT, WAIT]]
    + [[PRESENT, WAIT, WAIT], [PRESENT, WAIT, PRESENT, WAIT], [PRESENT, WAIT, READ_DISPLAY]]
)
_LENGTHS = evenly([FILE_SIZE - 1, FILE_SIZE + 1, FILE_SIZE + 1, 0, 1, 32000, 32200, 32768, 65424])
_BAD_SCBS = evenly([16, 16, 16, 17, 31, 0x40, 0x80, 0x8F, 255, 15])


class Plot:
    """Writes one trace, and knows just enough of its state to keep it legal."""

    def __init__(self, draw: st.DrawFn, calls: Set[str], theme: str) -> None:
        self.draw = draw
        self.calls = calls
        self.theme = theme
        self.on_stage = theme == "display" and PRESENT in calls
        self.steps: list[Step] = []
        self.created = 0
        self.saved: list[int] = []
        self.start()

    def start(self) -> None:
        self.limit = _MOST_SURFACES if "jlInit" in self.calls and self.one_in(4) else 0
        self.add("jlInit", self.limit)
        self.flat: dict[int, int] = {}  # by live surface: how many pixels have lost their noise
        self.colored: set[int] = set()  # those whose SCBs and palettes are unlike any other's
        if "jlStageGet" in self.calls:
            self.make_noisy(STAGE)
        self.create()

    def add(self, call: str, *args: object) -> None:
        if call in self.calls or CALLS[call].scope is not Scope.API:
            self.steps.append(Step(call, args))

    def one_in(self, count: int) -> bool:
        return self.draw(_CHOICE) % count == count - 1

    def surface(self) -> int:
        choice, live = self.draw(_CHOICE), list(self.flat)
        return STAGE if self.on_stage and choice % 7 else live[choice % len(live)]

    def pair(self) -> tuple[int, int]:
        dst = self.surface()
        if len(self.flat) == 1:
            self.create()
        others = [number for number in self.flat if number != dst]
        choice = self.draw(_CHOICE)
        return dst, dst if choice % 13 == 12 else others[choice % len(others)]

    def make_noisy(self, number: int) -> None:
        """On a plain surface, a missed write and an extra one can both go unseen."""
        self.flat[number] = 0
        random = Random(self.draw(SEEDS) + len(self.steps))
        self.steps.append(paste_step(number, WHOLE_TRANSFER, random.randbytes(WHOLE_TRANSFER.size)))
        if number not in self.colored and not (self.theme == "blits" and self.draw(_CHOICE) % 3):
            self.colored.add(number)
            for palette, first in ((0, 0), (random.randrange(1, 15), 40), (15, 170)):
                self.add("jlPaletteSet", number, palette, tuple(random.sample(range(0x1000), 16)))
                if first:
                    self.add("jlScbSetRange", number, first + random.randrange(30), 199, palette)

    def flatten(self, number: int, rect: Rect | None) -> None:
        self.flat[number] += rect.width * rect.height if rect else 0

    def refresh(self) -> None:
        for number, flat in self.flat.items():
            if flat > _FLAT_PIXELS and not self.one_in(4):
                self.make_noisy(number)
                self.show_on_stage()  # or its dirty marks would cover for the next move's

    def create(self) -> None:
        offscreen = [number for number in self.flat if number != STAGE]
        if len(offscreen) == _MOST_SURFACES:
            self.discard(offscreen[self.draw(_CHOICE) % len(offscreen)])
        self.created += 1
        self.add("jlSurfaceCreate", self.created)
        self.flat[self.created] = WHOLE_TRANSFER.size
        if not self.one_in(5):
            self.make_noisy(self.created)

    def discard(self, number: int) -> None:
        self.add("jlSurfaceDestroy", number)
        del self.flat[number]

    def destroy(self) -> None:
        number = [NULL, *self.flat][self.draw(_CHOICE) % (len(self.flat) + 1)]
        if number > STAGE:
            self.discard(number)
            self.create()  # it may be given the memory that was just freed
        else:
            self.add("jlSurfaceDestroy", number)

    def churn(self) -> None:
        """More surfaces in all than may live at once, and perhaps one too many."""
        for _ in range(70 if self.one_in(8) else 1):
            self.created += 1
            self.add("jlSurfaceCreate", self.created)
            if 0 < self.limit == len(self.flat.keys() - {STAGE}):
                self.add("jlLastError")
                return
            self.add("jlSurfaceDestroy", self.created)

    def restart(self) -> None:
        if "jlInit" in self.calls and self.one_in(8):
            self.add("jlShutdown")
            self.start()

    def paste(self) -> None:
        number, shape = self.surface(), self.draw(_PASTES)
        data = paste_data(seed := self.draw(SEEDS), shape.kept_size())
        self.steps.append(paste_step(number, shape, data))
        if seed % 11 == 10:  # the same pixels from other bytes must give the same hash
            self.steps.append(paste_step(number, shape, bytes(byte ^ 0x90 for byte in data)))
        if data.count(data[:1]) == len(data):
            self.flatten(number, shape.visible())

    def snap(self) -> None:
        self.add(SNAP, self.surface(), *self.draw(_SNAPS))

    def copy_rect(self) -> None:
        (dst, src), rectangle = self.pair(), self.draw(_RECTANGLES)
        self.add(COPY_RECT, dst, src, *rectangle)
        self.flatten(dst, clip(*rectangle))

    def fill(self) -> None:
        number, rectangle = self.surface(), self.draw(_RECTANGLES)
        self.add("jlFillRect", number, *rectangle, self.draw(colors()))
        self.flatten(number, clip(*rectangle))

    def pixel(self) -> None:
        for _ in range(1 if self.on_stage else 2):
            self.add("jlDrawPixel", self.surface(), *self.draw(_POINTS), self.draw(colors()))

    def sample(self) -> None:
        for _ in range(2):
            self.add("jlSamplePixel", self.surface(), *self.draw(_POINTS))

    def clear(self) -> None:
        self.add("jlSurfaceClear", number := self.surface(), self.draw(colors()))
        self.flatten(number, WHOLE_SURFACE)

    def copy(self) -> None:
        dst, src = self.pair()
        self.add("jlSurfaceCopy", dst, src)
        self.flatten(dst, WHOLE_SURFACE)
        self.colored.discard(dst)

    def set_palette(self) -> None:
        number, palette, words = self.surface(), self.draw(colors()), list(self.draw(palettes()))
        self.add("jlPaletteSet", number, palette, tuple(words))
        if self.one_in(2):  # then change one bit of one colour, or none
            self.show_on_stage()
            words[self.draw(colors())] ^= 1 << self.draw(_CHOICE) % 13
            self.add("jlPaletteSet", number, palette, tuple(words))

    def set_scb(self) -> None:
        self.add("jlScbSet", self.surface(), self.draw(lines()), self.draw(colors()))

    def set_scb_range(self) -> None:
        first, last = sorted((self.draw(lines()), self.draw(lines())))
        self.add("jlScbSetRange", self.surface(), first, last, self.draw(colors()))

    def ask(self) -> None:
        number = self.surface()
        self.add("jlPaletteGet", number, self.draw(colors()))
        self.add("jlScbGet", number, self.draw(lines()))
        self.add("jlSurfaceHash", number)
        self.add("jlStageGet")
        self.add("jlLastError")

    def show(self) -> None:
        for call in self.draw(_SHOWINGS):
            self.add(call)

    def show_on_stage(self) -> None:
        if self.on_stage and not self.one_in(4):
            self.show()

    def use_files(self) -> None:
        if not self.saved or not self.one_in(4):
            slot = NULL if self.one_in(10) else self.draw(_CHOICE) % 2
            self.add(_SAVE, self.surface(), slot)
            self.saved += [slot] * (slot != NULL)
        if _LOAD in self.calls:
            slot = self.saved[-1] if self.saved and not self.one_in(10) else NULL
            self.damage(slot)
            self.add(_LOAD, number := self.surface(), slot)
            self.flatten(number, WHOLE_SURFACE)
            self.colored.discard(number)

    def damage(self, slot: int) -> None:
        match self.draw(_CHOICE) % 5 if slot != NULL else 0:
            case 2:
                self.add("damageLength", slot, self.draw(_LENGTHS))
            case 3:
                self.add("damageScb", slot, self.draw(lines()), self.draw(_BAD_SCBS))
            case 4:
                self.add("damageColorZero", slot, self.draw(colors()))


Move = Callable[[Plot], None]
# Each move, the call that it is about, and its weight under each theme.
_THEMES = ("anything", "blits", "display", "storage")
_MOVES: tuple[tuple[Move, str, tuple[int, int, int, int]], ...] = (
    (Plot.paste, PASTE, (20, 40, 16, 4)),
    (Plot.snap, SNAP, (14, 30, 0, 1)),
    (Plot.copy_rect, COPY_RECT, (12, 18, 10, 2)),
    (Plot.fill, "jlFillRect", (8, 12, 8, 2)),
    (Plot.pixel, "jlDrawPixel", (5, 4, 8, 6)),
    (Plot.sample, "jlSamplePixel", (5, 5, 0, 0)),
    (Plot.clear, "jlSurfaceClear", (1, 0, 2, 2)),
    (Plot.copy, "jlSurfaceCopy", (2, 0, 3, 4)),
    (Plot.set_palette, "jlPaletteSet", (4, 0, 8, 10)),
    (Plot.set_scb, "jlScbSet", (3, 0, 5, 6)),
    (Plot.set_scb_range, "jlScbSetRange", (3, 0, 4, 4)),
    (Plot.ask, SNAP, (1, 0, 0, 1)),
    (Plot.show, SNAP, (6, 0, 3, 1)),
    (Plot.use_files, _SAVE, (4, 0, 4, 20)),
    (Plot.create, "jlSurfaceCreate", (2, 1, 0, 2)),
    (Plot.destroy, "jlSurfaceDestroy", (2, 1, 1, 3)),
    (Plot.churn, "jlSurfaceCreate", (1, 0, 0, 1)),
    (Plot.restart, "jlShutdown", (1, 0, 1, 1)),
)
_THEME = evenly([0, 0, 1, 1, 1, 2, 2, 3])


@cache
def _moves(calls: frozenset[str], theme: int) -> st.SearchStrategy[Move]:
    usable = [(move, weights) for move, call, weights in _MOVES if call in calls]
    return evenly([move for move, weights in usable for _ in range(weights[theme])])


@st.composite
def traces(
    draw: st.DrawFn, calls: frozenset[str] = frozenset(API_CALLS), moves: int = MOVES_IN_A_TRACE
) -> list[Step]:
    """Legal traces that make only these calls, among which must be create, destroy, paste, snap."""
    theme = draw(_THEME)
    plot = Plot(draw, calls, _THEMES[theme])
    for _ in range(moves):
        draw(_moves(calls, theme))(plot)
        plot.show_on_stage()
        plot.refresh()
    plot.add("jlShutdown")
    return plot.steps
