"""The page, from top to bottom."""

from importlib.resources import files
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

from conformance.judge.verification import Verification
from joey.files import whole_file
from tools.report.differences import add_baseline, add_disagreement
from tools.report.frames import choose_frames, replay_frames
from tools.report.markup import Album, add
from tools.status import Status
from tools.terminal import counted, progress
from tools.verify.verdict import SourceResult, Verdict

SPREAD_FRAMES = 6  # of one source
SPREAD_ROWS = 24  # shared out among all the sources, though each gets one
_STRIP_MARKS = 400
_LEFT_OUT = "Further pictures are left out, to keep this page small."
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_KINDS = {Status.AGREEMENT: "good", Status.DISAGREEMENT: "bad", Status.BAD_INPUT: "warning"}


def write_report(verdict: Verdict, folder: Path) -> None:
    """Write `index.html` into the folder, which is made if need be."""
    folder.mkdir(parents=True, exist_ok=True)
    page = Element("html", lang="en")
    head = add(page, "head")
    add(head, "meta", charset="utf-8")
    add(head, "meta", content=_POLICY, **{"http-equiv": "Content-Security-Policy"})
    add(head, "meta", name="viewport", content="width=device-width, initial-scale=1")
    add(head, "title", f"joey verify: {verdict.line()}")
    add(head, "style", files("tools.report").joinpath("style.css").read_text("utf-8"))
    with progress("writing the report", None):
        _add_body(add(page, "body"), verdict)
    text = f"<!DOCTYPE html>\n{tostring(page, 'unicode', method='html')}\n"
    with whole_file(folder / "index.html") as file:
        file.write(text.encode(errors="backslashreplace"))


def _add_body(body: Element, verdict: Verdict) -> None:
    album = Album()
    header = add(body, "header", kind=_KINDS[verdict.status])
    add(header, "p", "joey verify", "faint")
    add(header, "h1", verdict.line(), id="verdict")
    for gap in verdict.unchecked:
        add(header, "p", f"Not checked: {gap}")
    # What went wrong comes first, on the page and in its claim to pictures.
    sources = sorted(verdict.sources, key=_went_wrong, reverse=True)
    sections = [_add_findings(body, album, source) for source in sources]
    if verdict.baseline:
        section = Element("section", id="baseline")
        body.insert(1 + sum(map(_went_wrong, sources)), section)
        recordings = [source.verification.recording for source in verdict.sources]
        add_baseline(section, album, verdict.baseline, recordings)
    spread = min(max(SPREAD_ROWS // len(sources), 1), SPREAD_FRAMES)
    for section, source in zip(sections, sources, strict=True):
        _add_frames(section, album, source.verification, spread)
    add(body, "footer", "The ports are simulations, and the hashes are joey's, not JoeyLib's.")


def _went_wrong(source: SourceResult) -> bool:
    emulated_wrongly = any(shot.wrong_pixels for shot in source.emulators)
    return emulated_wrongly or bool(source.verification.disagreements)


def _add_findings(body: Element, album: Album, source: SourceResult) -> Element:
    check, recording = source.verification, source.verification.recording
    section = add(body, "section", kind="source")
    add(section, "h2", source.name)
    size = f"{counted(recording.frames, 'frame')}, {counted(recording.calls, 'call')}"
    for remark in (size, *source.remarks):
        add(section, "p", remark, "faint")
    if check.disagreements:
        add(section, "h3", "The first bad call")
        for found in check.disagreements:
            add_disagreement(section, album, found)
        _add_strips(section, check)
    if source.emulators:
        add(section, "h3", f"Frame {source.emulated_frame} on emulators")
        listing = add(section, "ul")
        for shot in source.emulators:
            text = f"{shot.port} on {shot.emulator} {shot.version}: "
            text += "; ".join(
                filter(None, [counted(shot.wrong_pixels, "wrong pixel"), shot.first_wrong])
            )
            add(listing, "li", text, "bad" if shot.wrong_pixels else "")
    if check.notes:
        add(section, "h3", "Portability notes")
        listing = add(section, "ul", kind="notes")
        for note in check.notes:
            add(listing, "li", str(note))
    return section


def _add_strips(section: Element, check: Verification) -> None:
    """For each port that went wrong, a timeline with those frames marked."""
    if not (frames := check.recording.frames):
        return
    add(section, "h3", "Frames with a disagreement")
    strips, marks = add(section, "div", kind="strips"), min(frames, _STRIP_MARKS)
    for name, port in check.ports.items():
        if bad := {min(frame, frames - 1) for frame in port.bad_frames}:
            add(strips, "b", name)
            strip = add(strips, "svg", viewBox=f"0 0 {marks} 1", preserveAspectRatio="none")
            marked = sorted({frame * marks // frames for frame in bad})
            add(strip, "path", d="".join(f"M{mark} 0h1v1h-1z" for mark in marked))
            add(strips, "span", f"{len(bad):,} of {frames:,}")


def _add_frames(section: Element, album: Album, check: Verification, spread: int) -> None:
    if not (frames := choose_frames(check, spread)):
        return
    add(section, "h3", f"Frames by port: {len(frames)} of {check.recording.frames:,}")
    if album.is_full:
        add(section, "p", _LEFT_OUT, "faint")
        return
    table = add(add(section, "div", kind="scrolls"), "table", kind="frames")
    heading = add(add(table, "thead"), "tr")
    for title in ("Frame", *check.ports):
        add(heading, "th", title, scope="col")
    rows = add(table, "tbody")
    for frame, stills in replay_frames(check, frames).items():
        row, has_room = add(rows, "tr"), not album.is_full
        add(row, "th", f"{frame:,}", scope="row")
        for name, port in check.ports.items():
            shot, looks_wrong = stills[name]
            is_bad = looks_wrong or frame in port.bad_frames
            cell = add(row, "td", shot.absence, "bad" if is_bad else "")
            if shot.picture is not None and has_room:
                album.add(
                    add(cell, "div", kind="zooms", tabindex="0"),
                    shot.picture,
                    f"frame {frame} on {name}",
                )
            add(cell, "code", f"{port.hash_text(frame) or '-'}{' differs' if is_bad else ''}")
            if shot.caption:
                add(cell, "small", shot.caption)
    legend = "Each port's display, and its hash of the stage. Click a picture to enlarge it."
    add(section, "p", f"{legend} {_LEFT_OUT}" if not has_room else legend, "faint")
