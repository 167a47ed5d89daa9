"""Against pictures that the real server rendered."""

import json
from functools import cache

import numpy as np
import pytest
from PIL import Image

from adl.pictures import read_rgba
from adl.scinth import Layer, load, render
from joey.errors import InputError

image_buffer = cache(read_rgba)  # as --image loads one


def largest_difference(folder, case):
    layers = [
        Layer(*load(folder / layer["def"]).values(), layer["time"], layer["parameters"])
        for layer in case["layers"]
    ]
    images = {int(number): image_buffer(folder / file) for number, file in case["images"].items()}
    ours = render(layers, (case["width"], case["height"]), images)
    with Image.open(folder / case["png"]) as theirs:
        difference = np.abs(ours.astype(np.int16) - np.asarray(theirs.convert("RGBA")))
    difference[case.get("ignore", {}).get("rows", [])] = 0
    difference[:, case.get("ignore", {}).get("columns", [])] = 0
    return int(difference.max())


def test_every_case_is_within_its_tolerance(corpus):
    folder = corpus / "scinth"
    cases = json.loads((folder / "manifest.json").read_text())["cases"]
    differences = {case["id"]: largest_difference(folder, case) for case in cases}
    assert differences.pop("docs/VRGBAOut") <= 2
    assert len(differences) > 70
    assert {name: levels for name, levels in differences.items() if levels > 1} == {}


def test_the_format_pages_example_loads(corpus):
    foo = load(corpus / "scinth/upstream/doc-example-foo.yaml")["foo"]
    assert render([Layer(foo)], (1, 1)).tolist() == [[[51, 51, 51, 255]]]  # 0.2 + 0.9 sin 0


def test_the_servers_invalid_definitions_are_refused(corpus):
    unit = corpus / "scinth/upstream/unit"
    paths = [*unit.glob("InvalidYAMLStrings_*"), *unit.glob("BuildFailsWithInvalidRates_*")]
    assert len(paths) == 8
    for path in paths:
        with pytest.raises(InputError, match=r"\.yaml:\d+:\d+: "):
            load(path)
