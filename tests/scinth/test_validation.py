import re
from functools import reduce
from operator import getitem

import pytest

from adl.scinth import Layer, render
from joey.errors import InputError
from tests.scinth.graphs import V, as_yaml, document, load_text, vector

GONE = object()


def sound():
    """VGens 0 to 4 are VNormPos, VSampler, VTweenSampler1, VMul and VAdd."""
    image = V("VSampler", 4, V("VNormPos", 2), sampler={"image": 0, "imageArgType": "parameter"})
    level = V("VTweenSampler1", 1, "1", tween={"index": 0}, rate="shape")
    tween = {"dimension": 1, "levels": [0, 1], "durations": [1], "curves": 18, "sampleRate": 9}
    parameters = [{"name": name, "defaultValue": 0} for name in "ab"]
    color = V("VAdd", 4, V("VMul", 4, image, level), 0.5)
    return document(color, tweens=[tween], parameters=parameters)


def edited(route, value):
    data = sound()
    *steps, last = (int(step) if step.isdigit() else step for step in route.split("."))
    parent = reduce(getitem, steps, data)
    if value is GONE:
        del parent[last]
    else:
        parent[last] = value
    return data


def refusal(*documents):
    with pytest.raises(InputError) as raised:
        load_text(as_yaml(*documents))
    return raised.value


def test_the_definition_that_the_faults_are_planted_in_is_sound():
    assert render([Layer(load_text(as_yaml(sound()))["test"])]).shape == (200, 320, 4)


@pytest.mark.parametrize(
    "route",
    [
        *("name", "shape", "shape.name", "vgens", "parameters.0.name", "parameters.1.defaultValue"),
        *(f"tweens.0.{key}" for key in sound()["tweens"][0]),
        *("vgens.0.className", "vgens.0.rate", "vgens.0.outputs", "vgens.0.outputs.0.dimension"),
        *("vgens.1.sampler", "vgens.1.sampler.image", "vgens.1.sampler.imageArgType"),
        *("vgens.2.tween", "vgens.2.tween.index", "vgens.2.inputs.0.index"),
        *(f"vgens.4.inputs.0.{key}" for key in ("dimension", "vgenIndex", "outputIndex")),
        *("vgens.4.inputs.1.value", "vgens.4.inputs.1.dimension"),
    ],
)
def test_a_missing_key_is_named(route):
    assert refusal(edited(route, GONE)).cause.endswith(f"{route.split('.')[-1]} is missing")


@pytest.mark.parametrize(
    ("route", "value", "cause"),
    [
        ("shape", "Quad", "shape must be a map"),
        ("shape.name", "Disc", "shape.name must be 'Quad', not 'Disc'"),
        ("shape.widthEdges", 0, "widthEdges must be greater than or equal to 1"),
        ("shape.heightEdges", 1.5, "heightEdges must be a whole number"),
        ("shape.heightEdges", 32768, "MAX_VERTICES"),
        ("parameters", {"a": 1}, "parameters must be a list"),
        ("parameters.0", "a", "parameters[0] must be a map"),
        ("parameters.1.name", "a", "parameters[1].name repeats 'a'"),
        ("parameters", [{"name": n, "defaultValue": 0} for n in range(32)], "MAX_PARAMETERS"),
        ("vgens", "none", "vgens must be a list"),
        ("vgens", [], "vgens must list at least 1"),
        ("tweens", [3], "tweens[0] must be a map"),
        ("tweens.0.dimension", 3, "dimension must be 1, 2 or 4"),
        ("tweens.0.levels", [0], "levels must list at least 2"),
        ("tweens.0.levels", [0, [1, 2]], "levels[1] has length 2"),
        ("tweens.0.durations", [1, 1], "durations must list 1"),
        ("tweens.0.durations", [-1], "durations[0] must be greater than or equal to 0"),
        ("tweens.0.durations", [1e39], "MAX_TWEEN_ENTRIES"),
        ("tweens.0.curves", [1, 2], "curves must list one curve"),
        ("tweens.0.curves", 31, "less than or equal to 30"),
        ("tweens.0.sampleRate", 1, "2 entries or more"),
        ("tweens.0.sampleRate", 1e12, "MAX_TWEEN_ENTRIES"),
        ("tweens.0.loop", "often", "loop must be true or false"),
        ("vgens.0", 5, "VGen 0: must be a map"),
        ("vgens.0.className", "vnormpos", 'className is unknown; did you mean "VNormPos"?'),
        ("vgens.0.className", "\x1b[2J", r"VGen 0 ('\x1b[2J'): className is unknown"),
        ("vgens.0.rate", "audio", "VGen 0 (VNormPos): rate must be frame, shape or pixel"),
        ("vgens.0.rate", "frame", "rate must be shape or pixel for this class"),
        ("vgens.0.outputs", [], "outputs must list 1, not 0"),
        ("vgens.0.outputs", [2], "outputs[0] must be a map"),
        ("vgens.0.outputs.0.dimension", 3, "is 3, but the VGen gives dimension 2"),
        ("vgens.0.sampler", {"image": 0, "imageArgType": "constant"}, "sampler is not for this"),
        ("vgens.0.tween", {"index": 0}, "tween is not for this class"),
        ("vgens.1.inputs", GONE, "VGen 1 (VSampler): inputs must list 1, not 0"),
        ("vgens.1.rate", "shape", "inputs[0] has pixel rate, which is faster"),
        ("vgens.1.sampler.image", 2, "no parameter 2"),
        ("vgens.1.sampler.image", -1, "no parameter -1"),
        ("vgens.1.sampler.imageArgType", "vgen", "must be 'constant' or 'parameter'"),
        ("vgens.1.sampler.minFilterMode", "cubic", "minFilterMode must be 'linear' or 'nearest'"),
        ("vgens.1.sampler.addressModeV", "wrap", "addressModeV must be 'repeat'"),
        ("vgens.1.sampler.clampBorderColor", "red", "clampBorderColor must be 'transparentBlack'"),
        ("vgens.2.tween.index", 1, "no tween 1"),
        ("vgens.2.inputs.0.index", 2, "no parameter 2"),
        ("vgens.2.inputs.0.dimension", 2, "is 2, but that input has dimension 1"),
        ("vgens.3.className", "VStep", "have dimensions (4, 1), but the class takes (n, n)"),
        ("vgens.4.inputs.0", "x", "inputs[0] must be a map"),
        ("vgens.4.inputs.0.type", GONE, "inputs[0] has no type"),
        ("vgens.4.inputs.0.type", "bus", "constant, parameter or vgen, not 'bus'"),
        ("vgens.4.inputs.0.dimension", 3, "is 3, but that input has dimension 4"),
        ("vgens.4.inputs.0.vgenIndex", 4, "refers to itself"),
        ("vgens.3.inputs.0.vgenIndex", 4, "refers to VGen 4"),
        ("vgens.4.inputs.0.vgenIndex", -1, "greater than or equal to 0"),
        ("vgens.4.inputs.0.outputIndex", 1, "outputIndex must be 0"),
        ("vgens.4.inputs.1.value", [1, 2], "VGen 4 (VAdd): inputs[1].value must be one number"),
        ("vgens.4.inputs.1.value", "half", "must be a number, not 'half'"),
    ],
)
def test_a_fault_is_named(route, value, cause):
    assert cause in refusal(edited(route, value)).cause


@pytest.mark.parametrize(
    ("color", "cause"),
    [
        (vector(1, 1, 1), "must have dimension 4, not 3"),
        (vector(1, 1, 1, 1, rate="shape"), "must run at pixel rate"),
        (V("VBWOut", 4, V("VX", 1, V("VFragCoord", 2, rate="shape"))), "rate must be pixel"),
        (V("VBWOut", 4, V("VZ", 1, vector(1, 1))), "takes (3) or (4)"),
        (V("VAdd", 4, vector(1, 1), vector(1, 1, 1, 1)), "have dimensions (2, 4)"),
        (V("VTweenSampler4", 4, 0, tween={"index": 0}), "has dimension 1, but the class needs 4"),
    ],
)
def test_a_faulty_graph(color, cause):
    assert cause in refusal(document(color, tweens=sound()["tweens"])).cause


def test_one_bad_document_fails_the_file_at_its_own_line():
    documents = sound(), edited("vgens.4.inputs.1.value", "half")
    error = refusal(*documents)
    line = as_yaml(*documents).splitlines()[error.line - 1]
    assert line[error.column - 1 :] == "half"
    assert re.search(r"synth\.yaml:\d+:\d+: VGen 4", str(error))


def test_vgens_that_nothing_reads_are_not_held_to_rates_or_images():
    data = document(V("VX", 1, V("VFragCoord", 2, rate="shape"), rate="frame"))
    missing = {"image": 9, "imageArgType": "constant"}
    V("VTextureSize", 2, sampler=missing).append_to(data["vgens"])
    vector(1, 0, 1, 1).append_to(data["vgens"])
    definition = load_text(as_yaml(data))["test"]
    assert render([Layer(definition)], (1, 1)).tolist() == [[[255, 0, 255, 255]]]


def test_a_constants_dimension_is_unused():
    assert list(load_text(as_yaml(edited("vgens.4.inputs.1.dimension", 3)))) == ["test"]
