"""The stepper's state, and everything that a user can do to it."""

import linecache
import math
from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from operator import attrgetter, itemgetter

from conformance.api.description import NULL, STAGE
from conformance.judge.baseline import Change, describe_change
from conformance.judge.notes import Note
from conformance.judge.subject import Target
from joey.errors import InputError
from joey.geometry import Rect
from tools.replay.panes import DIFFERENCE, SIDES, BaselinePane, Pane, open_pane
from tools.replay.views import PAGE_VIEWS, Lens, View
from tools.replay.writes import Writer
from tools.stepper.state.cursor import Cursor, Place
from tools.stepper.state.findings import ON_A_SURFACE, Finding
from tools.stepper.state.inspector import Spot
from tools.stepper.state.judging import Judging, nearest
from tools.stepper.state.loading import Loaded, Watcher
from tools.stepper.state.reloading import Reloader

_JUDGING_SECONDS = 0.012  # of each turn of the event loop
_JUDGING_SECONDS_IN_PLAY = 0.005
_RELOADED = "Reloaded"


class Stepper:
    def __init__(
        self, loaded: Loaded, targets: Sequence[Target], watcher: Watcher | None = None
    ) -> None:
        self.reloader = Reloader(watcher, targets) if watcher else None
        self.cursor = Cursor(Judging(loaded, targets), Place(0))
        self.port = self.judging.names[0]  # the chosen one, which sets the speed of play
        self.side = DIFFERENCE  # the chosen pane of the baseline view
        self.enlarged = False
        self.lens = Lens()
        self.shows_dirty = self.shows_copies = self.shows_help = False
        self.hovered: Spot | None = None
        self.pinned: tuple[int, int] | None = None  # the pixel whose history is listed
        self.scroll = 0  # of the history or the notes, in entries
        self.message = ""  # until the next key or click
        self._history: tuple[object, list[Writer]] = (None, [])
        while self.cursor.goal:
            self.judging.advance(0)
            if self.judging.error:
                self.judging.close()
                raise self.judging.error
            self.cursor.arrive()

    @property
    def judging(self) -> Judging:
        return self.cursor.judging

    @property
    def views(self) -> list[View]:
        return [view for view in View if self.judging.changes or view is not View.BASELINE]

    @property
    def shows_baseline(self) -> bool:
        return self.lens.view is View.BASELINE

    @property
    def pane_names(self) -> Sequence[str]:
        return SIDES if self.shows_baseline else self.judging.names

    @property
    def chosen(self) -> str:
        return self.side if self.shows_baseline else self.port

    @property
    def is_reloading(self) -> bool:
        return bool(self.reloader and self.reloader.is_busy)

    @property
    def error(self) -> InputError | None:
        return (self.reloader and self.reloader.error) or self.judging.error

    @property
    def is_working(self) -> bool:
        """Whether `tick` has judging to do."""
        return self.judging.is_running or bool(self.reloader and self.reloader.incoming)

    @property
    def part_name(self) -> str:
        """The source's name; in a batch, that of the drawable on show."""
        parts = self.judging.loaded.parts
        return parts[bisect_right(parts, self.cursor.frame, key=itemgetter(0)) - 1][1]

    def tick(self, seconds: float) -> None:
        """Let time pass: go on judging, reloading and playing."""
        reloader = self.reloader
        if reloader and (arrived := reloader.advance(self.cursor, _JUDGING_SECONDS)):
            self.judging.close()
            linecache.clearcache()
            self.cursor, self.message = arrived, _RELOADED
        elif self.error and self.message == _RELOADED:
            self.message = ""
        if not (reloader and reloader.incoming):
            has_time = self.cursor.goal or not self.cursor.playing
            self.judging.advance(_JUDGING_SECONDS if has_time else _JUDGING_SECONDS_IN_PLAY)
        self.cursor.arrive()
        if self.cursor.playing:
            self.cursor.play(seconds, self._port_pane(self.port).refresh_rate)
        lens = self.lens
        if (
            lens.view is View.OFFSCREEN
            and lens.surface not in self.cursor.moment.reference.surfaces
        ):
            self.next_surface(1)

    def close(self) -> None:
        self.judging.close()
        if self.reloader:
            self.reloader.close()

    def pane(self, name: str) -> Pane:
        cursor, changes = self.cursor, self.judging.changes
        if changes and self.shows_baseline:
            return BaselinePane(cursor.moment, cursor.landed, name, changes.old(cursor.frame))
        return self._port_pane(name)

    def _port_pane(self, name: str) -> Pane:
        return open_pane(name, self.cursor.moment, self.cursor.landed, self.judging.logs)

    def agrees(self, pane: Pane) -> bool:
        """Whether it is right now, and has been since this frame began."""
        if self.judging.changes and self.shows_baseline:  # only a finished frame can be judged
            return not self.judging.changes.differs(self.cursor.frame)
        if self.judging.finding(pane.name, self.cursor.index):
            return False
        with suppress(Exception):  # a port that cannot be looked at does not agree
            return pane.is_right()
        return False

    def findings(self) -> list[Finding]:
        """Of this frame so far, the chosen port's first."""
        found = [self.judging.finding(name, self.cursor.index) for name in self.judging.names]
        return sorted(filter(None, found), key=lambda finding: finding.port != self.port)

    def change(self) -> Change | None:
        """How this frame differs from the baseline's, once it is finished."""
        cursor, changes = self.cursor, self.judging.changes
        old = changes.old(cursor.frame) if changes and cursor.landed else None
        new = cursor.moment.reference.presented
        return describe_change(cursor.frame, old, new) if old else None

    def notes(self) -> list[Note]:
        """Until the end is known, colours that merge may still be part of a fade."""
        notes = self.judging.lockstep.notes()
        return [note for note in notes if self.judging.done or note.kind != "merged-colors"]

    def remarks(self) -> list[str]:
        skips = self.judging.skipped().items()
        return [
            f"{name} skipped {', '.join(calls)}" for name, calls in skips
        ] + self.judging.loaded.remarks

    def copy_rects(self) -> list[tuple[Rect, Rect]]:
        """The current call's, or if it is another call, those of the frame so far."""
        cursor, among = self.cursor, partial(self.judging.writes.copy_rects, self.lens.surface)
        so_far = range(self.judging.calls_of(cursor.frame).start, cursor.position)
        return among(so_far[-1:]) or among(so_far)

    def history(self) -> list[Writer]:
        """Every call that writes the pinned pixel, past and future."""
        if not self.pinned:
            return []
        (x, y), judging, palette = self.pinned, self.judging, None
        if self.shows_baseline and (stage := self.cursor.moment.reference.surfaces.get(STAGE)):
            palette = int(stage.scbs[y])  # a pixel can change with no write to it
        asked = (self.chosen, self.lens.surface, x, y, palette)
        key = (asked, judging, judging.lockstep.frames, judging.done)
        if key != self._history[0]:
            self._history = key, judging.writes.writers(*asked)
        return self._history[1]

    def choose(self, name: str) -> None:
        if self.shows_baseline:
            self.side = name
        else:
            self.port = name

    def choose_next(self, direction: int) -> None:
        names = self.pane_names
        self.choose(names[(names.index(self.chosen) + direction) % len(names)])

    def pin(self, spot: Spot) -> None:
        self.choose(spot.pane)
        self.scroll = 0
        self.pinned = None if self.lens.view is View.PALETTES else (spot.x, spot.y)

    def show(self, view: View) -> None:
        """Asked for again, a view moves on to its next surface or plane."""
        if view not in self.views:
            self.message = "There is no baseline: give one with --baseline TRACE"
            return
        lens, again = self.lens, view is self.lens.view
        lens.view = view
        if view is View.OFFSCREEN:
            lens.surface = lens.surface if again else STAGE
            self.next_surface(1)
        elif view is View.PLANES and again:
            lens.plane = (lens.plane + 1) % 4
        else:
            lens.surface = STAGE

    def next_surface(self, direction: int) -> None:
        lens, numbers = self.lens, sorted(self.cursor.moment.reference.surfaces)
        if lens.view in (*PAGE_VIEWS, View.STAGE, View.BASELINE):
            lens.view = View.OFFSCREEN
        if lens.view is View.OFFSCREEN:
            numbers = numbers[1:]
        beyond = [
            number for number in numbers[::direction] if (number - lens.surface) * direction > 0
        ]
        lens.surface = (beyond or numbers[::direction] or [NULL])[0]

    def go_to_stop(self, direction: int) -> None:
        """From a finished frame, its own disagreement comes first. The search wraps round."""
        cursor, judging = self.cursor, self.judging
        start: float = cursor.index
        if cursor.landed and self.shows_baseline:
            start = judging.end_of(cursor.frame)
        elif cursor.landed and direction > 0:
            start = judging.end_of(cursor.frame - 1) if cursor.frame else -1
        stop = judging.next_stop(start, direction)
        if stop is None and (judging.done or (judging.changes and judging.changes.stops)):
            stop = judging.next_stop(-direction * math.inf, direction)
        if isinstance(stop, Finding):
            self.show_finding(stop)
        elif stop is not None:
            self.show_change(stop)
        else:
            self.message = "Nothing differs" if judging.done else "No further disagreement so far"

    def show_change(self, frame: int) -> None:
        self.show(View.BASELINE)
        self.cursor.go(Place(frame))

    def show_finding(self, finding: Finding) -> None:
        if self.shows_baseline:
            self.show(View.DISPLAY)
        self.choose(finding.port)
        if finding.aspect in ON_A_SURFACE:
            self._look_at(finding.surface)
        self.cursor.go_to_call(finding.index)

    def go_to_writer(self, direction: int) -> None:
        if writer := nearest(self.history(), self.cursor.index, direction, attrgetter("call")):
            self.show_writer(writer)
        else:
            self.message = "No more writes that way" if self.pinned else "Click a pixel first"

    def show_writer(self, writer: Writer) -> None:
        self.scroll = 0
        self._look_at(self.lens.surface)
        self.cursor.go_to_call(writer.call)

    def _look_at(self, surface: int) -> None:
        """A call's effect is on a surface long before it is on the display."""
        self.lens.surface = surface
        if self.lens.view in (*PAGE_VIEWS, View.STAGE, View.OFFSCREEN):
            self.lens.view = View.OFFSCREEN if surface else View.STAGE
