"""A verdict as a table for people, and as JSON."""

from typing import Any

from conformance.judge.lockstep import Disagreement
from conformance.judge.verification import Verification
from conformance.trace.printing import call_text
from tools.status import Status
from tools.terminal import counted, say, table_lines
from tools.verify.verdict import SourceResult, Verdict

STATUS_COLORS = {Status.AGREEMENT: "green", Status.DISAGREEMENT: "red", Status.BAD_INPUT: "yellow"}
_ROWS_AT_EACH_END = 2


def print_verdict(verdict: Verdict) -> None:
    change = verdict.baseline and verdict.baseline.first_change
    changed_frame = change.frame if change else -1  # counted from the start of each source in turn
    for source in verdict.sources:
        _print_source(source, changed_frame)
        changed_frame -= source.verification.recording.frames
        say()
    for line in verdict.baseline.lines() if verdict.baseline else []:
        say(line)
    for gap in verdict.unchecked:
        say(f"not checked: {gap}")
    say(verdict.line(), STATUS_COLORS[verdict.status])


def _print_source(source: SourceResult, changed_frame: int) -> None:
    check, recording = source.verification, source.verification.recording
    say(f"{source.name}: {counted(recording.frames, 'frame')}, {counted(recording.calls, 'call')}")
    for remark in source.remarks:
        say(f"  {remark}")
    if recording.frames:
        say("\n".join(table_lines(_hash_rows(check, changed_frame))))
    for disagreement in check.disagreements:
        say(f"\n{disagreement}")
    for shot in source.emulators:
        wrong = f"{counted(shot.wrong_pixels, 'wrong pixel')} in frame {source.emulated_frame}"
        say(f"{shot.port} on {shot.emulator} {shot.version}: {wrong}")
        if shot.wrong_pixels:
            say(f"  found: {shot.first_wrong}")
    for note in check.notes:
        say(f"note: {note}", "yellow")


def _hash_rows(check: Verification, changed_frame: int) -> list[list[str]]:
    """The first and last frames, and the first in which each port goes wrong, marked `!`."""
    frames = range(check.recording.frames)
    shown = {*frames[:_ROWS_AT_EACH_END], *frames[-_ROWS_AT_EACH_END:]}
    shown |= {
        n for n in (changed_frame, *(found.frame for found in check.disagreements)) if n in frames
    }
    rows, previous = [["frame", *check.ports]], -1
    for frame in sorted(shown):
        if frame > previous + 1:
            rows.append(["...", *[""] * len(check.ports)])
        cells = [
            (port.hash_text(frame) or "-") + ("!" if frame in port.bad_frames else "")
            for port in check.ports.values()
        ]
        rows.append([str(frame), *cells])
        previous = frame
    return rows


def verdict_json(verdict: Verdict) -> dict[str, Any]:
    result = {
        "ok": verdict.status is Status.AGREEMENT,
        "verdict": verdict.line(),
        "sources": [_source_json(source) for source in verdict.sources],
        "skipped": verdict.skipped,
        "unchecked": verdict.unchecked,
    }
    if baseline := verdict.baseline:
        result["baseline"] = {
            "matches": baseline.matches,
            "frames": baseline.recording.frames,
            "changed_frames": baseline.changed_frames,
            "found": baseline.first_change and baseline.first_change.detail,
        }
    return result


def disagreement_json(found: Disagreement) -> dict[str, Any]:
    return {
        "port": found.port,
        "index": found.index,
        "frame": found.frame,
        "call": found.step and call_text(found.step),
        "aspect": found.mismatch.aspect,
        "found": found.mismatch.detail,
        "rule": found.rule,
    }


def _source_json(source: SourceResult) -> dict[str, Any]:
    check = source.verification

    def hashes(frame: int) -> dict[str, str]:
        return {name: text for name, port in check.ports.items() if (text := port.hash_text(frame))}

    return {
        "name": source.name,
        "frames": [{"hashes": hashes(frame)} for frame in range(check.recording.frames)],
        "calls": check.recording.calls,
        "cut_off": check.recording.cut_off,
        "remarks": source.remarks,
        "disagreements": [disagreement_json(found) for found in check.disagreements],
        "notes": [
            {"kind": note.kind, "text": note.text, "count": note.count, "frame": note.frame}
            for note in check.notes
        ],
        "emulators": [vars(shot) | {"frame": source.emulated_frame} for shot in source.emulators],
    }
