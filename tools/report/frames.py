"""Chooses a few frames, and replays the recording to see them on every port."""

from copy import deepcopy
from typing import NamedTuple

from conformance.api.calls import PRESENT
from conformance.judge.lockstep import Lockstep
from conformance.judge.mismatch import Aspect
from conformance.judge.verification import Verification
from conformance.reference.machine import Reference
from tools.replay.library_log import LibraryLog
from tools.replay.moment import Moment
from tools.replay.panes import Pane, open_pane
from tools.replay.views import Lens, Shot, shoot


class Still(NamedTuple):
    shot: Shot
    looks_wrong: bool


def choose_frames(check: Verification, spread: int) -> list[int]:
    """Some spread evenly from first to last, and where each port and each note first shows."""
    last = check.recording.frames - 1
    even = {last - last * n // max(1, spread - 1) for n in range(spread)}
    firsts = {first.frame for first in check.disagreements} | {note.frame for note in check.notes}
    # A wrong display comes to light at the blank after its frame.
    firsts |= {
        each.frame - 1 for each in check.disagreements if each.mismatch.aspect is Aspect.DISPLAY
    }
    return sorted(frame for frame in even | firsts if 0 <= frame <= last)


def replay_frames(check: Verification, frames: list[int]) -> dict[int, dict[str, Still]]:
    """By frame and port: the display, once that frame's flip has landed."""
    subjects = [target.start() for target in check.targets]
    logs = {each.name: LibraryLog(each.outside) for each in subjects if each.outside}
    moment, panes, presents = Moment(Reference(), subjects), {}, 0
    with Lockstep([log.subject for log in logs.values()]) as libraries:
        for step in check.recording:
            moment.play(step)
            if logs:
                disagreed = {found.port for found in libraries.run(step)}
                for name, log in logs.items():
                    log.notice(step, libraries.reference, name in disagreed)
            if step.call == PRESENT:
                if presents in frames:
                    kept = deepcopy(moment)
                    panes[presents] = [open_pane(name, kept, True, logs) for name in check.ports]
                elif presents > frames[-1]:  # a library shows a frame only at the next blank
                    break
                presents += 1
    return {frame: {pane.name: _still(pane) for pane in row} for frame, row in panes.items()}


def _still(pane: Pane) -> Still:
    shot = shoot(pane, Lens())
    return Still(shot, shot.picture is None or bool(pane.wrong_on_display().any()))
