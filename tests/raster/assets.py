"""Small ADL models, written out and loaded as a user's would be."""

import json
import tempfile
from pathlib import Path

import numpy as np

from adl.scene import load_models

QUAD = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0), (-1, -1, 0), (1, 1, 0)])


def definition(kind, name, **entries):
    pairs = {"type": kind, "name": name, **entries}.items()
    return "{" + ", ".join(f"{key}: {json.dumps(value)}" for key, value in pairs) + "}"


def mesh(positions, colors=(1, 1, 1, 1), uv=(0, 0)):
    count = len(positions)
    return {
        "kind": "Mesh",
        "vertexPositions": np.ravel(positions).tolist(),
        "vertexAmbientColors": np.broadcast_to(colors, (count, 4)).ravel().tolist(),
        "vertexAmbientColorTextureCoordinates": np.broadcast_to(uv, (count, 2)).ravel().tolist(),
    }


def box(width=1, height=1, depth=1):
    return {"kind": "BoxMeshGenerator", "width": width, "height": height, "depth": depth}


def plane(width=1, height=1):
    return {"kind": "PlaneMeshGenerator", "width": width, "height": height}


def sphere(segments, radius=1):
    return {"kind": "SphereMeshGenerator", "radius": radius, "segments": segments}


def model(shape, source="Mesh", color=(255, 0, 0), blend=(), **sampling):
    """Its texture is 2x2: yellow at the start of the first row, and blue beside and below that."""
    functions = zip(("blendSourceFunction", "blendDestinationFunction"), blend, strict=False)
    definitions = [
        definition("Color", "Own", red=color[0], green=color[1], blue=color[2]),
        definition("Color", "Yellow", red=255, green=255, blue=0),
        definition("Color", "Blue", red=0, green=0, blue=255),
        definition(
            "PixelBufferOperations.CheckerboardFillOperation",
            "Checks",
            firstCheckerColor="Yellow",
            secondCheckerColor="Blue",
            checkerWidth=1,
            checkerHeight=1,
        ),
        definition("PixelBuffer", "Pixels", width=2, height=2, operations=["Checks"]),
        definition("Texture", "Texture", pixelBuffer="Pixels", **sampling),
        definition(
            "Material",
            "Material",
            materialType="Blinn-Phong",
            ambientColorSource=source,
            ambientColorTexture="Texture",
            **dict(functions),
        ),
        definition(name="Shape", ambientColor="Own", **shape),
        definition("Model", "Model", mesh="Shape", material="Material"),
    ]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.adl")
        path.write_text(f"[{', '.join(definitions)}]", encoding="utf-8")
        return load_models(path)["Model"]
