"""What it costs to run a synth from its graph, against the same formula written out in numpy."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from adl.imaging.screen import SCREEN_SIZE, Rgba
from adl.scinth import Layer, ScinthDef, load, render
from tools.bench.figure import Figure, best_times

# Class, output dimension and inputs: an int is an earlier VGen, and a float is a constant.
RIPPLES: list[tuple[str, int, list[int | float]]] = [
    ("VNormPos", 2, []),
    ("VX", 1, [0]),
    ("VY", 1, [0]),
    ("VLength", 1, [0]),
    ("VATan2", 1, [2, 1]),
    ("VMul", 1, [3, 9.0]),
    ("VMul", 1, [4, 3.0]),
    ("VAdd", 1, [5, 6]),
    ("VSinOsc", 1, [0.5, 7, 0.5, 0.5]),
    ("VMul", 1, [1, 2]),
    ("VMul", 1, [9, 7.0]),
    ("VCos", 1, [10]),
    ("VAbs", 1, [11]),
    ("VSaw", 1, [0.25, 3]),
    ("VMix", 1, [8, 12, 13]),
    ("VSub", 1, [1.5, 3]),
    ("VMul", 1, [14, 15]),
    ("VSqrt", 1, [12]),
    ("VMin", 1, [17, 8]),
    ("VRGBOut", 4, [16, 18, 8]),
]


def ripples_in_numpy(time: float) -> Rgba:
    """As a practised hand would write it: float32, with x a single row and y a single column."""
    width, height = SCREEN_SIZE
    x = (np.arange(width, dtype=np.float32)[None, :] + 0.5 - width / 2) / (height / 2)
    y = (np.arange(height, dtype=np.float32)[:, None] + 0.5 - height / 2) / (height / 2)
    radius = np.sqrt(x * x + y * y)
    spiral = 0.5 + 0.5 * np.sin(np.pi * time + (radius * 9 + np.arctan2(y, x) * 3))
    grid = np.abs(np.cos(x * y * 7))
    saw = (time + radius) * 0.25
    saw -= np.floor(saw)
    red = (spiral * (1 - saw) + grid * saw) * (1.5 - radius)
    picture = np.full((height, width, 4), 255, np.uint8)
    for channel, level in enumerate((red, np.minimum(np.sqrt(grid), spiral), spiral)):
        picture[..., channel] = np.rint(np.clip(level, 0, 1) * 255)
    return picture


def ripples_definition() -> ScinthDef:
    def as_input(given: int | float) -> dict[str, Any]:
        if isinstance(given, float):
            return {"type": "constant", "dimension": 1, "value": given}
        dimension = RIPPLES[given][1]
        return {"type": "vgen", "dimension": dimension, "vgenIndex": given, "outputIndex": 0}

    vgens = [
        {
            "className": name,
            "rate": "pixel",
            "inputs": list(map(as_input, inputs)),
            "outputs": [{"dimension": dimension}],
        }
        for name, dimension, inputs in RIPPLES
    ]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "ripples.yaml")
        text = yaml.safe_dump({"name": "ripples", "shape": {"name": "Quad"}, "vgens": vgens})
        path.write_text(text, encoding="utf-8")
        return load(path)["ripples"]


def figures() -> Iterator[Figure]:
    layers = [Layer(ripples_definition(), time=0.7)]
    graph, formula = best_times(lambda: render(layers), lambda: ripples_in_numpy(0.7), repeat=10)
    work = f"A frame of a {len(RIPPLES)}-VGen ScinthDef at 320x200"
    yield Figure(work, graph, "the same formula in numpy", formula, at_most=1.5)
