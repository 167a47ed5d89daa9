"""An outside port's hash is its own. Two things are asked of it, here and in an exported replay.

Equal content hashes equal, and a single call that changes a surface changes its hash.
"""

import hashlib
from collections import Counter
from typing import NamedTuple

from conformance.api.calls import CREATE
from conformance.reference.surface import Surface
from conformance.trace.step import Step


class HashDemand(NamedTuple):
    """Whoever checks keeps a table of hashes, with a place for each content."""

    place: int
    is_new: bool  # the hash goes in that place; otherwise it must equal the one there
    unlike: int | None  # it must differ from the hash in this place


class HashRules:
    def __init__(self, places: int) -> None:
        self._size = places
        self._by_content: dict[bytes, int] = {}
        self._by_surface: dict[int, int] = {}
        self._writes = Counter[int | None]()  # by surface, since it was last hashed

    def notice(self, step: Step) -> None:
        self._writes[step.written()] += 1
        if step.call == CREATE:
            self._by_surface.pop(step["number"], None)

    def demand(self, number: int, content: Surface) -> HashDemand:
        if len(self._by_content) == self._size:
            self._by_content, self._by_surface = {}, {}
        # A 32-bit CRC as the key would collide within one long trace.
        data = content.pixels.tobytes() + content.scbs.tobytes() + content.palettes.tobytes()
        known = len(self._by_content)
        place = self._by_content.setdefault(hashlib.sha256(data).digest(), known)
        before, self._by_surface[number] = self._by_surface.get(number, place), place
        must_differ = self._writes.pop(number, 0) == 1 and before != place
        return HashDemand(place, place == known, before if must_differ else None)
