"""The stepper's state, and everything that a user can do to it."""

import linecache
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from operator import attrgetter, itemgetter

from conformance.calls import NULL, STAGE
from conformance.notes import Note
from conformance.targets import Target
from joey.errors import InputError
from joey.geometry import Rect
from tools.viewer.cursor import Cursor, Place
from tools.viewer.findings import ON_A_SURFACE, Finding
from tools.viewer.inspector import Spot
from tools.viewer.loading import Loaded, Watcher
from tools.viewer.panes import Pane, SimulatedPane, open_pane
from tools.viewer.survey import Survey
from tools.viewer.views import Lens, View, wrong_on_display
from tools.viewer.writes import Writer

_SURVEY_SECONDS = 0.012  # of each turn of the event loop
_SURVEY_SECONDS_IN_PLAY = 0.005
_PAGE_VIEWS = (View.DISPLAY, View.HIDDEN)
_CALL = attrgetter("call")


class Stepper:
    def __init__(
        self, loaded: Loaded, targets: Sequence[Target], watcher: Watcher | None = None
    ) -> None:
        self.targets = targets
        self.watcher = watcher
        self.loaded = loaded
        self.cursor = Cursor(Survey(loaded.recording, targets), Place(0))
        self.chosen = self.survey.names[0]
        self.enlarged = False
        self.lens = Lens()
        self.shows_dirty = self.shows_copies = self.shows_help = False
        self.hovered: Spot | None = None
        self.pinned: Spot | None = None
        self.scroll = 0  # of the history or the notes, in entries
        self.message = ""  # until the next key or click
        self.error: str | None = None  # in the source as last saved
        self._incoming: tuple[Loaded, Cursor] | None = None  # a reload, on its way to our place
        self._history: tuple[object, list[Writer]] = (None, [])
        while self.cursor.goal:
            self.survey.advance(0)
            self.cursor.arrive()

    @property
    def survey(self) -> Survey:
        return self.cursor.survey

    @property
    def is_reloading(self) -> bool:
        return bool(self._incoming or (self.watcher and self.watcher.loading))

    @property
    def is_working(self) -> bool:
        """Whether `tick` has judging to do."""
        return bool(not self.survey.done or self._incoming)

    @property
    def part_name(self) -> str:
        """The source's name; in a batch, that of the drawable on show."""
        parts = self.loaded.parts
        return parts[bisect_right(parts, self.cursor.frame, key=itemgetter(0)) - 1][1]

    def tick(self, seconds: float) -> None:
        """Let time pass: go on judging, reloading and playing."""
        self._look_for_a_save()
        if self._incoming:
            self._bring_in(*self._incoming)
        else:
            has_time = self.cursor.goal or not self.cursor.playing
            self.survey.advance(_SURVEY_SECONDS if has_time else _SURVEY_SECONDS_IN_PLAY)
        self.cursor.arrive()
        if self.cursor.playing:
            self.cursor.play(seconds, self.pane(self.chosen).refresh_rate)
        lens = self.lens
        if (
            lens.view is View.OFFSCREEN
            and lens.surface not in self.cursor.moment.reference.surfaces
        ):
            self.next_surface(1)

    def close(self) -> None:
        self.survey.close()
        if self._incoming:
            self._incoming[1].survey.close()
        if self.watcher:
            self.watcher.close()

    def pane(self, name: str) -> Pane:
        return open_pane(name, self.cursor.moment, self.cursor.landed, self.survey.logs)

    def agrees(self, pane: Pane) -> bool:
        """Whether it is right now, and has been since this frame began."""
        if self.survey.finding(pane.name, self.cursor.index):
            return False
        with suppress(Exception):  # a port that cannot be looked at does not agree
            surfaces = pane.moment.reference.surfaces
            if surfaces and isinstance(pane, SimulatedPane):  # a library's hash is its own
                if pane.stage_hash() != surfaces[STAGE].hash():
                    return False
            elif surfaces and pane.content(STAGE).hash() != surfaces[STAGE].hash():
                return False
            return not wrong_on_display(pane).any()
        return False

    def findings(self) -> list[Finding]:
        """Of this frame so far, the chosen port's first."""
        found = [self.survey.finding(name, self.cursor.index) for name in self.survey.names]
        return sorted(filter(None, found), key=lambda finding: finding.port != self.chosen)

    def notes(self) -> list[Note]:
        """Until the end is known, colours that merge may still be part of a fade."""
        notes = self.survey.lockstep.notes()
        return [note for note in notes if self.survey.done or note.kind != "merged-colors"]

    def remarks(self) -> list[str]:
        logs = self.survey.logs.values()
        skips = [(log.subject.name, sorted(log.subject.skipped)) for log in logs]
        skipped = [f"{name} skipped {', '.join(calls)}" for name, calls in skips if calls]
        return skipped + self.loaded.remarks

    def copy_rects(self) -> list[tuple[Rect, Rect]]:
        """The current call's, or if it is another call, those of the frame so far."""
        cursor, among = self.cursor, partial(self.survey.writes.copy_rects, self.lens.surface)
        so_far = range(self.survey.calls_of(cursor.frame).start, cursor.position)
        return among(so_far[-1:]) or among(so_far)

    def history(self) -> list[Writer]:
        """Every call that writes the pinned pixel, past and future."""
        if not self.pinned:
            return []
        (port, x, y), surface = self.pinned, self.lens.surface
        key = (self.pinned, surface, self.survey, self.survey.lockstep.frames, self.survey.done)
        if key != self._history[0]:
            self._history = key, self.survey.writes.writers(port, surface, x, y)
        return self._history[1]

    def choose(self, name: str) -> None:
        self.chosen = name
        self.pinned = self.pinned and self.pinned._replace(port=name)

    def choose_next(self, direction: int) -> None:
        names = self.survey.names
        self.choose(names[(names.index(self.chosen) + direction) % len(names)])

    def pin(self, spot: Spot) -> None:
        self.chosen, self.scroll = spot.port, 0
        self.pinned = None if self.lens.view is View.PALETTES else spot

    def show(self, view: View) -> None:
        """Asked for again, a view moves on to its next surface or plane."""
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
        if lens.view in (*_PAGE_VIEWS, View.STAGE):
            lens.view = View.OFFSCREEN
        if lens.view is View.OFFSCREEN:
            numbers = numbers[1:]
        beyond = [
            number for number in numbers[::direction] if (number - lens.surface) * direction > 0
        ]
        lens.surface = (beyond or numbers[::direction] or [NULL])[0]

    def go_to_finding(self, direction: int) -> None:
        """From a finished frame, its own disagreement comes first. The search wraps round."""
        cursor, survey = self.cursor, self.survey
        start = cursor.index
        if cursor.landed and direction > 0:
            start = survey.calls_of(cursor.frame).start - 1
        finding = survey.findings.next_new(start, direction)
        if not finding and survey.done:
            finding = survey.findings.next_new(-1 if direction > 0 else survey.length, direction)
        if finding:
            self.show_finding(finding)
        else:
            self.message = "No disagreement" if survey.done else "No further disagreement so far"

    def show_finding(self, finding: Finding) -> None:
        self.choose(finding.port)
        if finding.aspect in ON_A_SURFACE:
            self._look_at(finding.surface)
        self.cursor.go_to_call(finding.index)

    def go_to_writer(self, direction: int) -> None:
        history, index = self.history(), self.cursor.index
        before, after = (
            search(history, index, key=_CALL) for search in (bisect_left, bisect_right)
        )
        at = after if direction > 0 else before - 1
        if 0 <= at < len(history):
            self.show_writer(history[at])
        else:
            self.message = "No more writes that way" if self.pinned else "Click a pixel first"

    def show_writer(self, writer: Writer) -> None:
        self.scroll = 0
        self._look_at(self.lens.surface)
        self.cursor.go_to_call(writer.call)

    def _look_at(self, surface: int) -> None:
        """A call's effect is on a surface long before it is on the display."""
        self.lens.surface = surface
        if self.lens.view in (*_PAGE_VIEWS, View.STAGE, View.OFFSCREEN):
            self.lens.view = View.OFFSCREEN if surface else View.STAGE

    def _look_for_a_save(self) -> None:
        if not self.watcher:
            return
        self.watcher.watch(self.survey.files)
        try:
            loaded = self.watcher.poll()
        except InputError as error:
            self.error, self.message = str(error), ""
            self.watcher.watch({error.file} if error.file else set())
            return
        if loaded:
            if self._incoming:
                self._incoming[1].survey.close()
            self._incoming = (
                loaded,
                Cursor(Survey(loaded.recording, self.targets), self.cursor.place),
            )

    def _bring_in(self, loaded: Loaded, cursor: Cursor) -> None:
        """The old reading stays on show until the new one has reached the same place."""
        try:
            cursor.survey.advance(_SURVEY_SECONDS)
        except InputError as error:  # a library that was rebuilt, and no longer loads
            cursor.survey.close()
            self.error, self._incoming = str(error), None
            return
        cursor.go(self.cursor.place)
        if not cursor.goal:
            self.survey.close()
            linecache.clearcache()
            cursor.playing = self.cursor.playing
            self.loaded, self.cursor, self._incoming = loaded, cursor, None
            self.error, self.message = None, "Reloaded"
