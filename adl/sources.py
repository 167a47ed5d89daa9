"""From a path to the things in it that can be drawn, whatever kind of art it holds."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from adl.imaging.drawable import Drawable
from adl.messages.naming import pick
from adl.messages.quoting import quote
from adl.source_kind import Kind, kind_of
from joey.errors import InputError


@dataclass(frozen=True)
class Options:
    only: str | None = None
    with_paths: tuple[Path, ...] = ()  # more ADL to link against
    frames: int | None = None
    time: float = 0.0  # this and the rest are for ScinthDefs
    parameters: Mapping[str, float] = field(default_factory=dict)
    images: Mapping[int, Path] = field(default_factory=dict)


def open_drawables(path: Path, options: Options) -> list[Drawable]:
    """Every drawable in a file or folder, or the one that `options.only` names. Never empty."""
    # Each reader is imported when it is needed: a game that loads a PNG builds no parser.
    if kind_of(path) is Kind.ADL:
        return _adl_drawables(path, options)
    drawables: list[Drawable]
    if kind_of(path) is Kind.SYNTH:
        from adl import scinth

        drawables = list(
            scinth.drawables(
                path,
                frames=options.frames,
                time=options.time,
                parameters=options.parameters,
                images=options.images,
            )
        )
        if not drawables:
            raise InputError("nothing to draw: it holds no ScinthDef", path)
    else:
        from adl.pictures import open_picture

        drawables = [open_picture(path, options.frames)]
    return drawables if options.only is None else [pick(drawables, options.only, "drawable")]


def _adl_drawables(path: Path, options: Options) -> list[Drawable]:
    from adl import language, models, widgets
    from adl.pixel_buffer import PixelBufferDrawable

    definitions = language.load(path, options.with_paths)
    visuals = [
        definition
        for definition in definitions
        if isinstance(definition, language.PixelBuffer | language.Model | language.Widget)
    ]
    if not visuals:
        counts = Counter(definition.type_name for definition in definitions)
        found = ", ".join(f"{count} {kind}" for kind, count in counts.items()) or "no definitions"
        raise InputError(f"nothing to draw: no PixelBuffer, Model or widget; found {found}", path)
    if options.only is not None:
        for definition in definitions:
            if definition.name == options.only and definition not in visuals:
                cause = f"{quote(options.only)} is a {definition.type_name}, which cannot be drawn"
                raise InputError(cause, path)
        visuals = [pick(visuals, options.only, "drawable")]
    # A child that `only` names is alone in `visuals`, and so counts as a root.
    roots = {root.name: root for root in widgets.drawables(visuals)}
    # A panel gives its background a shape. One that has none of its own is seen only there.
    panels = (visual for visual in visuals if isinstance(visual, language.StackPanel))
    backgrounds = {panel.background_model.target for panel in panels if panel.background_model}
    drawables: list[Drawable] = []
    for visual in visuals:
        if isinstance(visual, language.PixelBuffer):
            drawables.append(PixelBufferDrawable(visual))
        elif isinstance(visual, language.Model):
            if not (visual in backgrounds and models.is_blank(visual)):
                drawables.append(models.drawable(visual, options.frames))
        elif visual.name in roots:
            drawables.append(roots[visual.name])
    return drawables
