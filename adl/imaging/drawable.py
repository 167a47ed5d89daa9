"""What every kind of art has in common, whether it began as ADL, a picture or a ScinthDef."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

from adl.imaging.color_words import Bytes
from adl.imaging.screen import SCREEN_SIZE, Rgba, Screen, Size
from adl.palette import Fitter, preview

__all__ = ["Drawable", "Rgba", "Size"]


class Drawable(ABC):
    """A still picture or an animation. Making one is cheap: the work waits until it is drawn."""

    name: str
    frame_count: int = 1
    frame_seconds: float = 1 / 60  # how long a frame stays up

    @property
    def warnings(self) -> Sequence[str]:
        """What is doubtful about the art itself, at any size."""
        return ()

    @property
    def notes(self) -> Sequence[str]:
        """Its warnings, and how it was put on the screen, such as its scale."""
        return self.warnings

    def seconds(self, frame: int) -> float:
        """How long this frame stays up. Only a picture file times its frames one by one."""
        return self.frame_seconds

    @abstractmethod
    def truecolor(self, frame: int = 0, size: Size | None = None) -> Rgba:
        """A whole picture before palette fitting: at its own size, or fitted into `size`."""

    def cutout(self, frame: int = 0, size: Size | None = None) -> Rgba:
        """As `truecolor`, but with any background that we supplied left transparent."""
        return self.truecolor(frame, size)

    def screens(self, dither: bool = False) -> Iterator[Screen]:
        """Each frame in turn, filling the screen with fitted palettes."""
        fitter = Fitter(dither, preview(self.on_screen, self.frame_count))
        return (fitter.fit(self.on_screen(frame)) for frame in range(self.frame_count))

    def on_screen(self, frame: int) -> Bytes:
        """The RGB or RGBA that palette fitting is given."""
        return self.truecolor(frame, SCREEN_SIZE)
