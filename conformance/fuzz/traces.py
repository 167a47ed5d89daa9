"""A Hypothesis strategy for whole traces.

A trace is a run of moves. Hypothesis draws each move and a seed, from which the move's arguments
are picked. Each stretch of moves leans towards one theme, so that rare sequences come up.
"""

from functools import cache

from hypothesis import strategies as st

from conformance.api.calls import API_CALLS, COPY_RECT, PASTE, PRESENT, SNAP
from conformance.fuzz import moves as move
from conformance.fuzz.moves import Move, volley
from conformance.fuzz.plot import Dice, Plot
from conformance.judge.subject import MOST_SURFACES
from conformance.strategies import SEEDS, evenly
from conformance.trace.step import Step

MOVES_IN_A_TRACE = 24
_MOVES_IN_A_THEME = 8
_EASILY_PUT_OFF = [move.clear, move.clear, move.copy, move.copy, move.destroy]


def _hurry(plot: Plot) -> None:
    """A few moves of any kind, back to back, so that each meets what the last has put off."""
    table = _table(frozenset(plot.calls), "unwatched")
    first = plot.pick(table if plot.one_in(3) else _EASILY_PUT_OFF)
    move.unwatched(plot, [first, *(plot.pick(table) for _ in range(plot.pick([1, 2, 3])))])


# Each move, the call that it is about, and its weight under each theme or within `_hurry`.
_COLUMNS = ("anything", "blits", "display", "storage", "unwatched")
_MOVES: tuple[tuple[Move, str, tuple[int, int, int, int, int]], ...] = (
    (move.paste, PASTE, (8, 6, 4, 2, 4)),
    (volley(move.paste), PASTE, (6, 32, 12, 0, 0)),
    (move.snap, SNAP, (0, 0, 0, 0, 2)),
    (volley(move.snap), SNAP, (6, 24, 0, 0, 0)),
    (move.copy_rect, COPY_RECT, (4, 3, 4, 1, 5)),
    (volley(move.copy_rect), COPY_RECT, (3, 14, 6, 0, 0)),
    (move.fill, "jlFillRect", (4, 3, 4, 1, 3)),
    (volley(move.fill), "jlFillRect", (3, 14, 6, 0, 0)),
    (move.pixel, PASTE, (10, 0, 6, 14, 3)),
    (volley(move.pixel), "jlDrawPixel", (2, 4, 6, 0, 0)),
    (volley(move.sample), "jlSamplePixel", (3, 4, 0, 0, 3)),
    (move.clear, "jlSurfaceClear", (2, 0, 8, 2, 3)),
    (move.copy, "jlSurfaceCopy", (2, 0, 4, 4, 4)),
    (move.set_palette, "jlPaletteSet", (4, 0, 8, 10, 2)),
    (move.set_scb, "jlScbSet", (3, 0, 5, 6, 1)),
    (move.set_scb_range, "jlScbSetRange", (3, 0, 4, 5, 1)),
    (move.flip_bits, "jlSurfaceHash", (2, 0, 0, 4, 0)),
    (move.swap, "jlSurfaceHash", (2, 0, 0, 4, 0)),
    (move.ask, SNAP, (1, 0, 0, 1, 2)),
    (Plot.show, PRESENT, (5, 0, 3, 1, 2)),
    (move.use_files, "jlSurfaceSaveFile", (6, 0, 6, 26, 4)),
    (Plot.create, "jlSurfaceCreate", (1, 1, 0, 2, 1)),
    (move.destroy, "jlSurfaceDestroy", (2, 1, 1, 3, 3)),
    (move.churn, "jlSurfaceCreate", (1, 0, 0, 2, 0)),
    (move.crowd, "jlSurfaceCreate", (1, 0, 0, 0, 0)),
    (move.restart, "jlShutdown", (1, 0, 1, 1, 0)),
    (_hurry, SNAP, (70, 0, 6, 16, 0)),
)
_THEME = evenly(["anything"] * 2 + ["blits"] * 3 + ["display"] * 2 + ["storage"])


@cache
def _table(calls: frozenset[str], column: str) -> list[Move]:
    index = _COLUMNS.index(column)
    return [each for each, call, weights in _MOVES if call in calls for _ in range(weights[index])]


@cache
def _any_move(calls: frozenset[str], theme: str) -> st.SearchStrategy[Move]:
    return evenly(_table(calls, theme))


@st.composite
def traces(
    draw: st.DrawFn,
    calls: frozenset[str] = frozenset(API_CALLS),
    moves: int = MOVES_IN_A_TRACE,
    room: int = MOST_SURFACES,
) -> list[Step]:
    """Legal traces that make only these calls, among which must be create, destroy, paste, snap."""
    plot = Plot(Dice(draw(SEEDS)), calls, room)
    made: list[tuple[Move, int]] = []
    for count in range(moves):
        if count % _MOVES_IN_A_THEME == 0:
            plot.take_theme(draw(_THEME))
        plot.refresh()
        chosen, seed, altered = draw(_any_move(calls, plot.theme)), draw(SEEDS), 0
        between_moves = Dice(seed + len(plot.steps))
        if made and between_moves(range(8)) == 0:
            # A recent move again, as it was or with one choice changed, to catch a stale cache.
            (chosen, seed), altered = between_moves(made[-3:]), between_moves(range(12))
        made.append((chosen, seed))
        plot.pick = Dice(seed, altered)
        chosen(plot)
        plot.pick = between_moves
        plot.show_on_stage()
    plot.add("jlShutdown")
    return plot.steps
