"""Brings a saved source in, without taking the last good reading off the screen."""

from collections.abc import Sequence

from conformance.judge.subject import Target
from joey.errors import InputError
from tools.stepper.state.cursor import Cursor
from tools.stepper.state.judging import Judging
from tools.stepper.state.loading import Watcher


class Reloader:
    def __init__(self, watcher: Watcher, targets: Sequence[Target]) -> None:
        self.watcher = watcher
        self.incoming: Cursor | None = None  # a new reading, on its way to the place on show
        self.error: InputError | None = None  # in what was last saved
        self._targets = targets

    @property
    def is_busy(self) -> bool:
        return bool(self.incoming or self.watcher.loading)

    def advance(self, current: Cursor, seconds: float) -> Cursor | None:
        """The cursor of a new reading, once it has reached the current one's place."""
        self.watcher.watch(current.judging.files)
        try:
            if loaded := self.watcher.poll():
                self._drop_incoming()
                self.incoming = Cursor(Judging(loaded, self._targets), current.place)
            return self.incoming and self._catch_up(self.incoming, current, seconds)
        except InputError as error:
            self.error = error
            self._drop_incoming()  # the arrival of an older save would take the error away
            return None

    def close(self) -> None:
        self._drop_incoming()
        self.watcher.close()

    def _catch_up(self, incoming: Cursor, current: Cursor, seconds: float) -> Cursor | None:
        incoming.judging.advance(seconds)
        if incoming.judging.error:
            raise incoming.judging.error
        incoming.go(current.place)
        if incoming.goal:
            return None
        incoming.playing = current.playing
        self.incoming = self.error = None
        return incoming

    def _drop_incoming(self) -> None:
        if self.incoming:
            self.incoming.judging.close()
        self.incoming = None
