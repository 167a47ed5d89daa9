"""An outside port's hash is its own. Only two things are asked of it."""

import hashlib

from conformance.api.description import STAGE
from conformance.judge.mismatch import Aspect, Mismatch, surface_name
from conformance.reference.surface import Surface
from conformance.trace.step import Step

_REMEMBERED = 20_000  # contents; memory stays flat over a long trace


def content_key(surface: Surface) -> bytes:
    """Equal only for equal content. A 32-bit CRC would collide within one long trace."""
    data = surface.pixels.tobytes() + surface.scbs.tobytes() + surface.palettes.tobytes()
    return hashlib.sha256(data).digest()


class HashRules:
    def __init__(self) -> None:
        self._by_content: dict[bytes, tuple[int, int]] = {}  # the hash, and whose it was
        self._by_surface: dict[int, tuple[bytes, int]] = {}

    def forget(self, number: int) -> None:
        self._by_surface.pop(number, None)

    def check(self, number: int, content: Surface, got: int) -> None:
        if len(self._by_content) > _REMEMBERED:
            self._by_content.clear()
        key, name = content_key(content), surface_name(number)
        old_key, old_hash = self._by_surface.get(number, (key, got))
        self._by_surface[number] = key, got
        witness = [Step("jlSurfaceHash", (number,))]
        if key != old_key and got == old_hash:
            detail = f"the call changed {name}, and its hash is still {got:08x}"
            raise Mismatch(Aspect.HASH, detail, witness=witness)
        earlier, owner = self._by_content.setdefault(key, (got, number))
        if earlier != got:
            witness += [Step("jlStageGet")] * (owner == STAGE)
            detail = f"{name} hashes to {got:08x}, and the same content hashed to {earlier:08x}"
            raise Mismatch(Aspect.HASH, detail, witness=witness)
