"""A port's first bad call, and frames that differ from the baseline."""

import linecache
from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest
from xml.etree.ElementTree import Element

import numpy as np

from conformance.judge.baseline import Baseline, describe_change, frames_of
from conformance.judge.lockstep import Disagreement
from conformance.judge.mismatch import Pictures
from conformance.reference.display import picture
from conformance.reference.surface import HEIGHT, WIDTH, Surface
from conformance.trace.printing import call_text
from conformance.trace.recording import Recording
from tools.replay.comparison import difference
from tools.report.markup import Album, add, add_facts

CHANGED_FRAMES = 4
_CLOSE_UP = (40, 25)  # pixels across and down


def add_disagreement(parent: Element, album: Album, found: Disagreement) -> None:
    card = add(parent, "article", kind="disagreement")
    add(card, "h4", found.lines()[0])
    facts = {}
    if found.step:
        facts["Call"] = call_text(found.step)
        if origin := found.step.origin:
            facts["From"] = f"{origin.file}:{origin.line}\n{linecache.getline(*origin).strip()}"
    add_facts(card, facts | {"Found": found.mismatch.detail, "Rule": found.rule})
    if found.mismatch.pictures:
        _add_comparison(card, album, found.mismatch.pictures, "Reference", found.port)


def add_baseline(
    section: Element, album: Album, baseline: Baseline, recordings: Iterable[Recording]
) -> None:
    add(section, "h2", "Baseline")
    if baseline.matches:
        add(section, "p", f"Every frame matches {baseline.title}.", "good")
        return
    add(section, "pre", "\n".join(baseline.lines()))
    for frame, old, new in _differing_frames(baseline, recordings):
        card = add(section, "article", kind="change")
        if old and new and (change := describe_change(frame, old, new)) and change.pictures:
            add(card, "h4", f"Frame {frame:,}")
            add(card, "p", change.detail)
            _add_comparison(card, album, change.pictures, "Old", "New")
        elif only := old or new:
            add(card, "h4", f"Frame {frame:,} is only in {'the baseline' if old else 'this run'}")
            album.add(add(add(card, "div", kind="row"), "figure"), picture(only), f"frame {frame}")


def _differing_frames(
    baseline: Baseline, recordings: Iterable[Recording]
) -> Iterator[tuple[int, Surface | None, Surface | None]]:
    """A few from the first change to the last, and the first frame that only one side has."""
    changed, last = baseline.changed_frames, len(baseline.changed_frames) - 1
    shown = {changed[last * n // (CHANGED_FRAMES - 1)] for n in range(CHANGED_FRAMES) if changed}
    if baseline.frames_seen != baseline.recording.frames:
        shown.add(min(baseline.frames_seen, baseline.recording.frames))
    new_frames = chain.from_iterable(map(frames_of, recordings))
    pairs = zip_longest(frames_of(baseline.recording), new_frames)
    for frame, (old, new) in zip(range(max(shown) + 1), pairs, strict=False):
        if frame in shown:
            yield frame, old, new


def _add_comparison(
    parent: Element, album: Album, pictures: Pictures, wanted_title: str, got_title: str
) -> None:
    if album.is_full:
        return
    wanted, got, wrong = pictures
    sides = [(wanted_title, wanted), (got_title, got), ("Difference", difference(wanted, wrong))]
    row = add(parent, "div", kind="row")
    for title, image in sides:
        figure = add(row, "figure")
        album.add(figure, image, title)
        add(figure, "figcaption", title)
    if not wrong.any():
        add(parent, "p", "No pixel shows the difference.", "faint")
        return
    (y, x), (across, down) = map(int, np.argwhere(wrong)[0]), _CLOSE_UP
    left = min(max(x - across // 2, 0), WIDTH - across)
    top = min(max(y - down // 2, 0), HEIGHT - down)
    row = add(parent, "div", kind="row close-up")
    for title, image in sides:
        figure = add(row, "figure")
        album.add(figure, image[top : top + down, left : left + across], f"{title}, close up")
        add(figure, "figcaption", f"{title}, around ({x}, {y})")
