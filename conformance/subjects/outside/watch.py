"""When a library's surfaces are read back, both in a replay here and in an exported one.

Reading a surface makes a port finish whatever it has put off, such as a lazy clear or a shared
copy. So a trace can ask for a call to go unwatched, and the next call then meets that state.
"""

from collections.abc import Iterable

from conformance.api.description import Scope
from conformance.trace.step import Step

LOOK_AWAY = Step("lookAway")


class Watch:
    def __init__(self) -> None:
        self._unseen: set[int] = set()  # surfaces that an unwatched call has named since a look
        self._looking_away = False

    def due_after(self, step: Step, named: Iterable[int]) -> list[int]:
        """The surfaces to read back now. Some may since have been destroyed."""
        if step.row.scope is not Scope.API:
            self._looking_away |= step == LOOK_AWAY
            return []
        self._unseen.update(named)
        if self._looking_away:
            self._looking_away = False
            return []
        due, self._unseen = sorted(self._unseen), set()
        return due
