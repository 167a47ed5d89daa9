"""Each call with each argument at both ends of its range.

It is one short case, so that even the small share of a search that 68000 code gets has all of it.
"""

from collections.abc import Iterator, Sequence, Set
from functools import partial
from itertools import product

from conformance.api.calls import CALLS
from conformance.api.description import BOOL, LINE, NIBBLE, Call, Kind, Role
from conformance.fuzz.scenarios.changes import Case, other, places, set_scene, show
from conformance.fuzz.writer import TraceWriter
from conformance.reference.surface import HEIGHT, WIDTH
from conformance.strategies import ANY_SEED, noise, palette
from conformance.trace.step import Step

_ON_THE_SURFACE = {"x": (0, WIDTH - 1), "y": (0, HEIGHT - 1)}


def cases(calls: Set[str]) -> Iterator[Case]:
    yield partial(
        _every_limit, [row for row in CALLS.values() if row.is_plain and row.name in calls]
    )


def _every_limit(rows: Sequence[Call], writer: TraceWriter) -> None:
    for on_stage in places(writer.calls):
        number = set_scene(writer, on_stage)
        for row in sorted(rows, key=lambda row: "x" not in row.stored):  # while there is noise
            surfaces = dict(zip(row.surfaces, ([number], [other(writer, number)]), strict=False))
            choices = [
                surfaces.get(name) or _ends(writer, name, kind) for name, kind in row.stored.items()
            ]
            for step in (Step(row.name, args) for args in product(*choices)):
                if not any(applies(step) for _, applies in row.misuses):
                    writer.append(step)
        show(writer)
        writer.colored.discard(number)


def _ends(writer: TraceWriter, name: str, kind: Kind) -> Sequence[object]:
    if kind.role is Role.COLORS:
        return [palette(writer.pick)]
    if kind.role is Role.SOURCE:
        return [noise(writer.pick(ANY_SEED), 1)]
    if kind is BOOL:
        return False, True
    if kind is NIBBLE or kind is LINE:
        return kind.low, kind.high
    return _ON_THE_SURFACE.get(name, [1])  # a size or a stride is 1
