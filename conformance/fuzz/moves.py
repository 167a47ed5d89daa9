"""The moves of a trace. Each is one call, or a few that matter together."""

from collections.abc import Callable, Sequence

from conformance.api.areas import WHOLE_AREA, visible_part
from conformance.api.calls import COPY_RECT, SNAP
from conformance.api.description import NULL, STAGE
from conformance.fuzz.plot import USUAL_SURFACES, Plot
from conformance.strategies import (
    ANY_SEED,
    ANY_SHAPE,
    LINES,
    NIBBLES,
    STRIPS,
    palette,
    paste_data,
    point,
    rectangle,
    transfer,
)
from conformance.trace.buffers import Transfer, paste_step
from conformance.trace.step import Step
from joey.surface_file import FILE_SIZE

Move = Callable[[Plot], None]

_LENGTHS = [*[FILE_SIZE - 1, FILE_SIZE + 1] * 3, 0, 1, 32000, 32200, 32768, 65424]
_LENGTHS += [FILE_SIZE + 0x10000]  # right, in 16 bits
_BAD_SCBS = [16, 16, 16, 17, 31, 0x40, 0x80, 0x8F, 255, 15]
_OTHER_JUNK = bytes(byte ^ 0x90 for byte in range(256))


def paste(plot: Plot) -> None:
    number, shape = plot.surface(), transfer(plot.pick, plot.shapes, rows_may_overlap=True)
    data = paste_data(plot.pick(ANY_SEED), shape.kept_size())
    plot.append(paste_step(number, shape, data))
    if plot.watched and plot.one_in(8):  # the same pixels from other bytes must hash the same
        plot.append(paste_step(number, shape, data.translate(_OTHER_JUNK)))
    if data.count(data[:1]) == len(data):
        plot.flatten(number, shape.visible())


def snap(plot: Plot) -> None:
    plot.add(SNAP, plot.surface(), *transfer(plot.pick, plot.shapes))


def copy_rect(plot: Plot) -> None:
    (dst, src), area = plot.pair(), rectangle(plot.pick, plot.shapes)
    plot.add(COPY_RECT, dst, src, *area)
    plot.flatten(dst, visible_part(*area))


def fill(plot: Plot) -> None:
    number, area = plot.surface(), rectangle(plot.pick, plot.shapes)
    plot.add("jlFillRect", number, *area, plot.pick(NIBBLES))
    plot.flatten(number, visible_part(*area))


def pixel(plot: Plot) -> None:
    number, (x, y), color = plot.surface(), point(plot.pick), plot.pick(NIBBLES)
    if "jlDrawPixel" in plot.calls and not plot.one_in(5):
        plot.add("jlDrawPixel", number, x, y, color)
    else:
        plot.append(_dot(number, x, y, color))


def _dot(number: int, x: int, y: int, color: int) -> Step:
    shape = Transfer(x, y, 1, 1, 1, False)
    return paste_step(number, shape, bytes([color]) * shape.kept_size())


def sample(plot: Plot) -> None:
    plot.add("jlSamplePixel", plot.surface(), *point(plot.pick))


def clear(plot: Plot) -> None:
    plot.add("jlSurfaceClear", number := plot.surface(), plot.pick(NIBBLES))
    plot.flatten(number, WHOLE_AREA)


def copy(plot: Plot) -> None:
    dst, src = plot.pair()
    plot.add("jlSurfaceCopy", dst, src)
    plot.flatten(dst, WHOLE_AREA)
    plot.colored.discard(dst)


def set_palette(plot: Plot) -> None:
    number, which, words = plot.surface(), plot.pick(NIBBLES), list(palette(plot.pick))
    plot.add("jlPaletteSet", number, which, tuple(words))
    for _ in range(plot.pick([0, 1, 2])):  # then change one bit of one colour, or none
        plot.show_on_stage()
        words[plot.pick(NIBBLES)] ^= 1 << plot.pick(range(13))
        plot.add("jlPaletteSet", number, which, tuple(words))


def set_scb(plot: Plot) -> None:
    plot.add("jlScbSet", plot.surface(), plot.pick(LINES), plot.pick(NIBBLES))


def set_scb_range(plot: Plot) -> None:
    first = plot.pick(LINES)
    last = min(first + plot.pick([0, 0, 1, 2, 3]), 199) if plot.one_in(4) else plot.pick(LINES)
    lines = (0, 199) if plot.one_in(4) else sorted((first, last))
    plot.add("jlScbSetRange", plot.surface(), *lines, plot.pick(NIBBLES))


def flip_bits(plot: Plot) -> None:
    """The least that a call can change, where a loop over the content starts or ends."""
    number, color = plot.surface(), plot.pick(NIBBLES)
    x, y, which, entry = plot.pick([(0, 0, 0, 1), (319, 199, 15, 15), (319, 199, 15, 15)])
    words = list(palette(plot.pick))
    for bit in (0, 1, 2, 4, 8):
        color ^= bit
        words[entry] ^= bit << plot.pick([0, 4, 8])
        plot.append(_dot(number, x, y, color))
        plot.add("jlScbSet", number, y, color)
        plot.add("jlPaletteSet", number, which, tuple(words))


def swap(plot: Plot) -> None:
    """The same values in another order, which a hash that only adds them up cannot tell apart.

    One of each pair is all zeros, so that a weighted sum such as Adler-32 always can.
    """
    number, which, words = plot.surface(), plot.pick(NIBBLES), palette(plot.pick)[:4]
    shape = Transfer(16 * plot.pick(range(19)), plot.pick(range(200)), 32, 1, 32, False)
    group, black = paste_data(plot.pick(ANY_SEED), 16), (0, 0, 0, 0)
    for pixels in (group + bytes(16), bytes(16) + group):
        plot.append(paste_step(number, shape, pixels))
    for colors in (words + black, black + words):
        plot.add("jlPaletteSet", number, which, black * 2 + colors)


def ask(plot: Plot) -> None:
    number = plot.surface()
    plot.add("jlPaletteGet", number, plot.pick(NIBBLES))
    plot.add("jlScbGet", number, plot.pick(LINES))
    plot.add("jlSurfaceHash", number)
    plot.add("jlStageGet")
    plot.add("jlLastError")


def use_files(plot: Plot) -> None:
    if not plot.saved or not plot.one_in(4):
        slot = NULL if plot.one_in(10) else plot.pick([0, 1])
        plot.add("jlSurfaceSaveFile", plot.surface(), slot)
        plot.saved += [slot] * (slot != NULL)
    if "jlSurfaceLoadFile" not in plot.calls:
        return
    slot = plot.saved[-1] if plot.saved and not plot.one_in(10) else NULL
    match plot.pick(range(5)) if slot != NULL else 0:
        case 2:
            plot.add("damageLength", slot, plot.pick(_LENGTHS))
        case 3:
            line = plot.pick([0, 199, 199, plot.pick(LINES)])  # one bad SCB among 200 good ones
            plot.add("damageScb", slot, line, plot.pick(_BAD_SCBS))
        case 4:
            plot.add("damageColorZero", slot, plot.pick(NIBBLES))
    number = plot.surface()
    if plot.one_in(2):  # the file and the surface must differ, for a load to show
        plot.colored.discard(number)
        plot.make_noisy(number)
        plot.settle()
    plot.add("jlSurfaceLoadFile", number, slot)
    plot.flatten(number, WHOLE_AREA)
    plot.colored.discard(number)


def destroy(plot: Plot) -> None:
    number = NULL if plot.one_in(6) else plot.surface()
    if number > STAGE:
        plot.discard(number)
        plot.create()  # it may be given the memory that was just freed
        if plot.focus == number:
            plot.focus = plot.created
    else:
        plot.add("jlSurfaceDestroy", number)


def churn(plot: Plot) -> None:
    """More surfaces in all than may live at once, and perhaps one too many."""
    if 0 < plot.limit == len(plot.offscreen):
        plot.created += 1
        plot.add("jlSurfaceCreate", plot.created)
        plot.add("jlLastError")
        return
    plot.watched = False
    for _ in range(70):
        plot.create()
    plot.watch_again()


def crowd(plot: Plot) -> None:
    """Many surfaces at once, each of which must keep its own content."""
    most = plot.limit or plot.pick([5, 9, plot.room])
    for _ in range(most):
        plot.create(most)
    while len(plot.offscreen) > USUAL_SURFACES:
        number = plot.pick(plot.offscreen)
        plot.add(SNAP, number, 0, 0, 1, 1, 1, False)  # to name a surface is to have it checked
        plot.discard(number)


def restart(plot: Plot) -> None:
    if "jlInit" in plot.calls and plot.one_in(8):
        plot.add("jlShutdown")
        plot.start()


def unwatched(plot: Plot, moves: Sequence[Move]) -> None:
    """Moves on one surface, with nothing read back until the last call."""
    outermost = plot.watched
    if outermost:
        plot.focus, plot.watched = plot.surface(), False
    for move in moves:
        move(plot)
    if outermost:
        plot.focus = None
        plot.watch_again()


def volley(move: Move) -> Move:
    """Reading a surface back costs more than most calls, so several share one look."""

    def fire(plot: Plot) -> None:
        plot.shapes, count = plot.pick([(ANY_SHAPE, 4), (ANY_SHAPE, 4), (STRIPS, 24)])
        unwatched(plot, [move] * (count // plot.pick([2, 4, 4]) if plot.on_stage else count))
        plot.shapes = ANY_SHAPE

    return fire
