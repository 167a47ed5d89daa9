"""No output replaces what cannot be made again, unless --force says so."""

import shutil
from pathlib import Path

import pytest

from conformance.trace.file import write_trace
from conformance.trace.step import Step
from tests.commands.helper import GAME, write

PLAYED = GAME.replace(", 15)", ", len(keys()))")
LOADS_ART = "from adl import art\nart.load('in.png')" + GAME


def play(*held):
    return [step for keys in held for step in (Step("keys", (keys,)), Step("jlStagePresent"))]


@pytest.fixture(autouse=True)
def a_project(tmp_path, monkeypatch, examples):
    monkeypatch.chdir(tmp_path)
    write(Path("game.py"), PLAYED)
    write(Path("loads.py"), LOADS_ART)
    write(Path("by_pygame.py"), "from pygame.image import load\nload('in.png')" + GAME)
    write_trace(play((), ("a",), ()), Path("play.jltrace"))
    write_trace(play((), ("a",), (), ("b",)), Path("long.jltrace"))
    write_trace(play(()), Path("plain.jltrace"))
    Path("newer.jltrace").write_bytes(b"JLTRACE\x1a\x63\x00")
    shutil.copy(examples / "game" / "sky.png", "in.png")
    shutil.copy(examples / "synths" / "copper.yaml", "synth.yaml")
    Path("site").mkdir()
    write(Path("site/index.html"), "<title>joey and my game</title>")
    write(Path("main.c"), "/* Input replay for a JoeyLib game. */")


@pytest.mark.parametrize(
    ("command", "victim", "cause"),
    [
        ("record game.py -o play.jltrace", "play.jltrace", "this holds a play"),
        ("record game.py --keys 2:a -o play.jltrace", "play.jltrace", "this holds a play"),
        ("record game.py -o newer.jltrace", "newer.jltrace", "may hold a play"),
        ("record game.py --baseline long.jltrace -o long.jltrace", "long.jltrace", "ends after 3"),
        ("record plain.jltrace -o ./plain.jltrace", "plain.jltrace", "would replace the source"),
        ("render synth.yaml --frames 1 --image 0=in.png -o in.png", "in.png", "that it reads"),
        ("render loads.py -o in.png", "in.png", "that it reads"),
        ("render by_pygame.py -o in.png", "in.png", "that it reads"),
        ("render game.py -o main.c", "main.c", "not a replay that joey wrote"),
        ("verify game.py --port st --report site", "site/index.html", "joey did not write"),
    ],
)
def test_it_is_refused_until_forced(joey, command, victim, cause):
    before = Path(victim).read_bytes()
    result = joey(*command.split())
    assert (result.returncode, Path(victim).read_bytes()) == (2, before)
    assert cause in result.stderr
    assert "--force" in result.stderr
    assert joey(*command.split(), "--force").returncode == 0


@pytest.mark.parametrize(
    "command",
    [
        "record game.py -o plain.jltrace",
        "record game.py --baseline play.jltrace -o play.jltrace",
        "render game.py -o replay.c",
    ],
)
def test_what_can_be_made_again_is_replaced(joey, command):
    assert [joey(*command.split()).returncode for _ in range(2)] == [0, 0]
