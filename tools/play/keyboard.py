"""The keys that a program sees, given those that a window reports."""

import threading


class Keyboard:
    """The answer holds still from one `renew` to the next, so a program may ask for each key
    in turn. A key that went down in between counts as held, even if it is up again.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._down: set[str] = set()
        self._unseen: set[str] = set()
        self._answer: set[str] | None = None

    def press(self, key: str) -> None:
        with self._lock:
            self._down.add(key)
            self._unseen.add(key)

    def release(self, key: str) -> None:
        with self._lock:
            self._down.discard(key)

    def renew(self) -> None:
        self._answer = None

    def held(self) -> set[str]:
        if self._answer is None:
            with self._lock:
                self._answer, self._unseen = self._down | self._unseen, set()
        return self._answer
