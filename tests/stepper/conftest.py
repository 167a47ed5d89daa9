from contextlib import ExitStack, closing
from functools import partial

import pytest

from conformance.subjects.targets import choose_targets
from tests.stepper.broken import build_library
from tests.stepper.driver import Driver, bars
from tools.options import SourceOptions
from tools.stepper.state.loading import Loaded, Watcher, load
from tools.stepper.state.stepper import Stepper
from tools.stepper.ui.screen import open_window, video
from tools.stepper.ui.window import Window


@pytest.fixture(autouse=True)
def unseen(monkeypatch, tmp_path):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def eight_bars(tmp_path_factory):
    path = tmp_path_factory.mktemp("bars") / "bars.py"
    path.write_text(bars())
    return load(path, SourceOptions())


@pytest.fixture
def view(eight_bars):
    """Open a window on a path or on something loaded; by default, on the eight bars."""
    with ExitStack() as stack:

        def open_view(source=eight_bars, targets=None, size=(1280, 720), baseline=None):
            stack.enter_context(video())
            watcher, targets = None, targets or choose_targets()
            if not isinstance(source, Loaded):
                watcher = Watcher(source, SourceOptions(), baseline, targets)
                source = watcher.load()
            stepper = Stepper(source, targets, watcher)
            stack.enter_context(closing(stepper))
            return Driver(Window(stepper, open_window("", size)))

        yield open_view


@pytest.fixture
def library(need_program, examples, tmp_path):
    return partial(build_library, need_program("cc"), examples, tmp_path)
