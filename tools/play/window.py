"""The window of a play, and the trace that it leaves."""

import os
import tempfile
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pygame

from conformance.trace.file import write_trace
from conformance.trace.recording import Recording
from joey import JL_SURFACE_HEIGHT, JL_SURFACE_WIDTH
from joey.errors import InputError
from joey.files import whole_file
from joey.port import Picture, Port
from tools.play.session import Session
from tools.stepper.ui.screen import draw_picture, open_window, video
from tools.terminal import counted, say

_SIZES = [(scale * JL_SURFACE_WIDTH, scale * JL_SURFACE_HEIGHT) for scale in (3, 2)]
_POLL_MS = 2


class _OnlyTrying(Exception):
    pass


def play(program: Path, port: type[Port], frame_limit: int | None, output: Path | None) -> None:
    program.open("rb").close()
    if program.suffix.lower() != ".py":
        raise InputError("only a Python program can be played; `joey view` shows this", program)
    if output:
        with suppress(_OnlyTrying), whole_file(output):  # find out now, not after the play
            raise _OnlyTrying
    session = Session(program, port, frame_limit)
    interrupted = False
    with video(), ThreadPoolExecutor(1) as worker:
        open_window(f"{program.name} on {port.title} - joey run", *_SIZES)
        playing = worker.submit(_play_through, session, output is not None)
        try:
            _show(session, playing)
        except KeyboardInterrupt:
            interrupted = True
        finally:
            session.stop.set()
    recording = playing.result()
    if output and recording and recording.frames:
        # A play that ended in an error must not cost a good one.
        _save(recording, _spare_path() if session.error and output.exists() else output)
    if session.error:
        raise session.error
    if interrupted:
        raise KeyboardInterrupt
    if not session.frames:
        nothing = ", so nothing was written" if output else ""
        raise InputError(f"there was no frame: jlStagePresent was never called{nothing}", program)


def _play_through(session: Session, record: bool) -> Recording | None:
    if record:
        return Recording(str(session.program), session.steps())
    deque(session.steps(), maxlen=0)
    return None


def _show(session: Session, playing: Future[Recording | None]) -> None:
    drawn = None
    while not playing.done():
        for event in [pygame.event.wait(_POLL_MS), *pygame.event.get()]:
            if event.type == pygame.QUIT:
                return
            if event.type == pygame.KEYDOWN and (name := pygame.key.name(event.key)):
                session.keyboard.press(name)
            elif event.type == pygame.KEYUP:
                session.keyboard.release(pygame.key.name(event.key))
            elif event.type in (pygame.WINDOWEXPOSED, pygame.WINDOWSIZECHANGED):
                drawn = None
        if drawn is not session.picture:
            _draw(drawn := session.picture)


def _draw(picture: Picture) -> None:
    """At the largest whole multiple that fits."""
    surface = pygame.display.get_surface()
    assert surface
    fit = min(surface.width / JL_SURFACE_WIDTH, surface.height / JL_SURFACE_HEIGHT)
    area = pygame.Rect(0, 0, JL_SURFACE_WIDTH, JL_SURFACE_HEIGHT).scale_by(int(fit) or fit)
    area.center = surface.get_rect().center
    surface.fill("black")
    draw_picture(surface, picture, area)
    pygame.display.flip()


def _spare_path() -> Path:
    handle, path = tempfile.mkstemp(".jltrace", "joey-play-")
    os.close(handle)
    return Path(path)


def _save(recording: Recording, output: Path) -> None:
    try:
        write_trace(recording, output)
    except OSError as error:  # a play cannot be made again
        write_trace(recording, spare := _spare_path())
        raise InputError(f"{error.strerror}; the play is in {spare} instead", output) from None
    say(f"wrote {output}: {counted(recording.frames, 'frame')}, {counted(recording.calls, 'call')}")
