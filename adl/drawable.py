"""What every kind of art has in common, whether it began as ADL, a picture or a ScinthDef."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

from adl.palette import fit_frames
from adl.screen import Rgba, Screen, Size

__all__ = ["Drawable", "Rgba", "Size"]


class Drawable(ABC):
    """A still picture or an animation. Making one is cheap: the work waits until it is drawn."""

    name: str
    frame_count: int = 1
    frame_seconds: float = 1 / 60  # how long a frame stays up

    @property
    def notes(self) -> Sequence[str]:
        """What the user should know about how it was put on the screen, such as its scale."""
        return ()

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
        return fit_frames(self, dither)
