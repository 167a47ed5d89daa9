"""One call of a trace."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from conformance.api.calls import CALLS, NULL, Kind, Role


class Origin(NamedTuple):
    file: str
    line: int


@dataclass(frozen=True, slots=True)
class Step:
    call: str
    args: tuple[Any, ...] = ()  # one for each of the call's stored parameters
    origin: Origin | None = field(default=None, compare=False)  # never written to a trace file

    def named(self) -> dict[str, Any]:
        return dict(zip(CALLS[self.call].stored, self.args, strict=True))

    def typed(self) -> list[tuple[Kind, Any]]:
        return list(zip(CALLS[self.call].stored.values(), self.args, strict=True))

    def replace(self, **changes: object) -> "Step":
        return Step(self.call, tuple((self.named() | changes).values()), self.origin)

    def surfaces(self) -> list[int]:
        """The numbers of the surfaces that it names or makes."""
        roles = (Role.SURFACE, Role.NEW_SURFACE)
        return [value for kind, value in self.typed() if kind.role in roles and value != NULL]
