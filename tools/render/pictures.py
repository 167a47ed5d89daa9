"""PNG and GIF."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from conformance.judge.stills import frame_number, port_at_each_present
from conformance.subjects.targets import port_target
from joey.buffers import Bytes
from joey.files import whole_file
from joey.port import Picture, to_rgb
from tools.render.job import Job
from tools.sources import ArtSource, Source, open_sources
from tools.terminal import counted, progress

_SHORTEST_DELAY = 0.02  # browsers slow down a GIF that asks for less
_STILL_SECONDS = 1.0  # for each still of a batch


def save_png(pixels: Bytes, path: Path) -> None:
    with whole_file(path) as file:
        Image.fromarray(pixels).save(file, "PNG")


def write_png(job: Job) -> str:
    if job.truecolor:
        drawable = job.art(job.still_source()).drawable
        frame = frame_number(drawable.name, drawable.frame_count, job.frame)
        pixels = drawable.truecolor(frame, job.size)
        what = f"frame {frame} of {drawable.name}, {pixels.shape[1]}x{pixels.shape[0]}"
    else:
        port, what = job.still(job.port or "hosted")
        pixels = to_rgb(port.display())
    save_png(pixels, job.output)
    return f"wrote {job.output}: {what}"


def write_gif(job: Job) -> str:
    sources = (
        [job.still_source()] if job.frame is not None else open_sources(job.source, job.options)
    )
    timed_frames = _truecolor_frames if job.truecolor else _port_frames
    frames = [frame for source in sources for frame in timed_frames(job, source)]
    if job.frame is not None or not frames:
        frames = [frames[frame_number(sources[0].name, len(frames), job.frame)]]
    first, *rest = (image for image, _ in frames)
    delays = [10 * round(100 * max(seconds, _SHORTEST_DELAY)) for _, seconds in frames]
    with whole_file(job.output) as file:
        first.save(file, "GIF", save_all=True, append_images=rest, duration=delays, loop=0)
    return f"wrote {job.output}: {counted(len(frames), 'frame')}"


def _art_seconds(art: ArtSource, frame: int) -> float:
    return art.drawable.seconds(frame) if art.drawable.frame_count > 1 else _STILL_SECONDS


def _truecolor_frames(job: Job, source: Source) -> Iterator[tuple[Image.Image, float]]:
    art = job.art(source)
    with progress(f"rendering {art.name}", art.drawable.frame_count) as advance:
        for frame in range(art.drawable.frame_count):
            image = Image.fromarray(art.drawable.truecolor(frame, job.size)).convert("RGB")
            yield image.quantize(), _art_seconds(art, frame)
            advance()


def _port_frames(job: Job, source: Source) -> Iterator[tuple[Image.Image, float]]:
    port_class, recording = port_target(job.port or "hosted").port, job.record(source)
    images, blanks = [], []
    with progress(f"rendering {source.name}", recording.frames) as advance:
        for port in port_at_each_present(recording, port_class):
            images.append(_indexed(port.landed().display()))
            blanks.append(port.blanks)
            advance()
    for frame, held in enumerate(np.diff(blanks, append=blanks[-1:]).tolist()):
        played = held / port_class.refresh_rate
        yield (
            images[frame],
            _art_seconds(source, frame) if isinstance(source, ArtSource) else played,
        )


def _indexed(picture: Picture) -> Image.Image:
    """A frame has at most 241 colours, so a GIF holds it exactly."""
    colors = np.unique(picture)
    image = Image.fromarray(np.searchsorted(colors, picture).astype(np.uint8))
    image.putpalette(colors.tobytes(), "RGBX")
    return image
