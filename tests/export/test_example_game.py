import json
import shutil

import pytest
from click.testing import CliRunner

from adl import art
from joey import Machine
from tools.cli import joey as commands

PORTS = ["iigs", "amiga", "st", "x68000", "dos", "dvx", "hosted"]


def test_the_committed_headers_are_what_export_writes(examples, tmp_path, monkeypatch):
    committed = examples / "c-game" / "art"
    shutil.copytree(committed, tmp_path / "art", ignore=shutil.ignore_patterns("*.h"))
    monkeypatch.chdir(tmp_path / "art")
    for line in (committed / "export.sh").read_text().splitlines():
        if line.startswith("joey "):
            assert CliRunner().invoke(commands, line.split()[1:]).exit_code == 0
    written, kept = (
        {path.name: path.read_text() for path in folder.glob("*.h")}
        for folder in (tmp_path / "art", committed)
    )
    assert sorted(written) == ["ball.h", "bricks.h", "paddle.h", "title.h"]
    assert [name for name in kept if written[name] != kept[name]] == []


@pytest.mark.system
def test_the_title_has_the_hash_of_the_art_drawn_from_python(examples, joey):
    pytest.importorskip("ziglang")
    folder = examples / "c-game"
    title = art.load(folder / "art/wall.png", color_bits=3)
    title = title.with_layer(art.load(folder / "art/title.adl"))
    wanted = {}
    for port in PORTS:
        machine = Machine(port)
        title.draw(machine.jlStageGet())
        wanted[port] = f"{machine.jlSurfaceHash(machine.jlStageGet()):08x}"
    result = joey("verify", *sorted(folder.glob("*.c")), "--frames", 1, "--json")
    assert json.loads(result.stdout)["sources"][0]["frames"][0]["hashes"] == wanted
