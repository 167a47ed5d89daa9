import shutil
import sys

import numpy as np
import pygame
import pytest
from PIL import Image

from conformance.targets import choose_targets
from tests.viewer.driver import GREEN, WHITE, bars, post
from tools.options import SourceOptions
from tools.viewer import window as viewer


def test_a_question_mark_lists_the_keys(view):
    window = view()
    plain = window.pixels()
    window.keys("shift+/")
    assert "Step a frame; with Shift, a call" in window.words
    assert not np.array_equal(window.pixels(), plain)
    window.keys("escape")
    assert np.array_equal(window.pixels(), plain)


def test_a_screenshot_never_replaces_a_file(view, tmp_path):
    (tmp_path / "joey-001.png").write_text("mine")
    window = view()
    whole, pane = window.pixels(), window.pixels("iigs")
    window.keys("s", "shift+s")
    assert (tmp_path / "joey-001.png").read_text() == "mine"
    assert np.array_equal(Image.open("joey-002.png").convert("RGB"), whole)
    assert np.array_equal(Image.open("joey-003.png").convert("RGB"), pane)
    assert "Saved joey-003.png" in window.words


def test_a_save_reloads_in_place_and_an_error_leaves_the_window_open(view, tmp_path):
    program = tmp_path / "bars.py"
    program.write_text(bars())
    window = view(program, choose_targets(["iigs"]))
    window.keys("right", "right")
    program.write_text(bars(color="undefined"))
    window.until(lambda: "bars.py:7:" in window.words and "NameError" in window.words)
    assert window.color("iigs", 20, 45) == WHITE
    program.write_text(bars(color=2).replace("for frame", "jl.jlWaitVBL()\nfor frame"))
    window.until(lambda: "Reloaded" in window.words)
    assert (window.bars_on("iigs"), window.color("iigs", 20, 10)) == (3, GREEN)
    assert "NameError" not in window.words


def test_a_save_ends_the_endless_loop_of_the_save_before(view, tmp_path):
    program = tmp_path / "bars.py"
    program.write_text(bars())
    window = view(program, choose_targets(["iigs"]))
    window.keys("end")
    program.write_text("import time\nopen('started', 'w').close()\ntime.sleep(600)")
    window.until((tmp_path / "started").exists)
    stuck = window.stepper.watcher.loading
    program.write_text(bars(frames=2))
    window.until(lambda: "Reloaded" in window.words)
    assert "ended abruptly" in str(stuck.exception())  # rather than at the time limit
    assert window.bars_on("iigs") == 2


def test_a_folder_is_shown_one_drawable_after_another(view, examples, tmp_path):
    for name in ("patterns.adl", "colors.adl"):
        shutil.copy(examples / "assets" / name, tmp_path)
    window = view(tmp_path, choose_targets(["iigs"]))
    first, last = (window.stepper.loaded.parts[n][1] for n in (0, -1))
    assert first != last
    assert first in window.words
    window.keys("end")
    assert last in window.words


def test_closing_the_window_ends_the_command(monkeypatch):
    def open_and_close(title, *sizes):
        surface = pygame.display.set_mode(sizes[-1])
        titles.append(title)
        post(pygame.QUIT)
        return surface

    titles = []
    monkeypatch.setattr(viewer, "open_window", open_and_close)
    viewer.show(None, SourceOptions(frames=2), choose_targets())
    assert titles == ["demo - joey view"]
    assert not pygame.display.get_init()


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a display cannot be taken away")
def test_with_no_display_it_points_to_render(joey, monkeypatch):
    monkeypatch.delenv("SDL_VIDEODRIVER")
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    monkeypatch.delenv("XDG_RUNTIME_DIR", raising=False)
    result = joey("view")
    assert (result.returncode, result.stdout) == (2, "")
    assert "no display" in result.stderr
    assert "joey render" in result.stderr
