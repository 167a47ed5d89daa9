"""Against what librw computed, loaded and wrote."""

import io
import json

import numpy as np
import pytest

import adl.frames as rw
from tests.frames.building import children, named

OPERATORS = {
    "replace": rw.rwCOMBINEREPLACE,
    "pre": rw.rwCOMBINEPRECONCAT,
    "post": rw.rwCOMBINEPOSTCONCAT,
}


def assert_rows(matrix, rows):
    np.testing.assert_allclose(matrix, affine(rows), rtol=0, atol=1e-5)


def affine(rows):
    return np.column_stack([np.reshape(rows, (4, 3)), (0, 0, 0, 1)])


def perform(operations):
    frames, dirty = {}, []
    for operation in operations:
        match operation.split():
            case ["create", name]:
                frames[name] = named(name)
            case ["add_child", parent, child]:
                rw.RwFrameAddChild(frames[parent], frames[child])
            case ["remove_child", name]:
                rw.RwFrameRemoveChild(frames[name])
            case ["get_ltm", name]:
                rw.RwFrameGetLTM(frames[name])
            case ["dirty", name]:
                dirty.append(rw.RwFrameDirty(frames[name]))
            case ["sync"]:
                rw.RwFrameSyncDirty()
            case ["clone", name]:
                for clone in rw.walk(rw.RwFrameCloneHierarchy(frames[name])):
                    clone.name += "2"
                    frames[clone.name] = clone
            case [verb, name, *words, operator]:
                numbers = [float(word) for word in words]
                if verb == "transform":
                    arguments = [affine(numbers)]
                else:
                    arguments = [numbers[:3], *numbers[3:]]
                getattr(rw, f"RwFrame{verb.title()}")(frames[name], *arguments, OPERATORS[operator])
    return frames, dirty


@pytest.fixture
def vectors(corpus):
    return json.loads((corpus / "rwframe" / "vectors.json").read_bytes())


def test_operation_sequences(vectors):
    assert len(vectors["vectors"]) == 20
    for case in vectors["vectors"]:
        if case["name"] == "zero_axis":  # librw shrinks the frame, where we refuse
            with pytest.raises(ValueError, match="axis"):
                perform(case["ops"])
            continue
        frames, dirty = perform(case["ops"])
        assert dirty == case["dirty_results"]
        assert frames.keys() == case["frames"].keys()
        for name, wanted in case["frames"].items():
            frame = frames[name]
            assert rw.RwFrameGetParent(frame) is frames.get(wanted["parent"])
            assert rw.RwFrameGetRoot(frame) is frames[wanted["root"]]
            assert rw.RwFrameCount(frame) == wanted["count"]
            assert [child.name for child in children(frame)] == wanted["children"]
            assert_rows(rw.RwFrameGetMatrix(frame), wanted["modelling"])
            assert_rows(rw.RwFrameGetLTM(frame), wanted["ltm"])


def test_orthonormalizing(vectors):
    for case in vectors["orthonormalize_computed_not_run"]:
        frame = rw.RwFrameTransform(named("a"), affine(case["input"]), rw.rwCOMBINEREPLACE)
        assert_rows(rw.RwFrameGetLTM(rw.RwFrameOrthoNormalize(frame)), case["output"])


@pytest.mark.parametrize("name", ["teapot.json", "named-framelist.json"])
def test_files_load_as_recorded(corpus, name):
    recorded = json.loads((corpus / "rwframe" / name).read_bytes())
    frames = rw.read_frames(corpus / "rwframe" / recorded["file"])
    for frame, wanted in zip(frames, recorded["frames"], strict=True):
        assert frame.name == wanted["name"]
        assert rw.RwFrameGetParent(frame) is [*frames, None][wanted["parent"]]
        assert children(frame) == [frames[i] for i in wanted["children_in_iteration_order"]]
        assert_rows(rw.RwFrameGetMatrix(frame), wanted["modelling"])
        assert_rows(rw.RwFrameGetLTM(frame), wanted["ltm"])


def test_we_write_the_same_bytes(corpus):
    path = corpus / "rwframe" / "named-framelist.bin"
    stream = io.BytesIO()
    # Loading reverses siblings, and cloning reverses them back.
    rw.write_frames(rw.RwFrameCloneHierarchy(rw.read_frames(path)[0]), stream)
    assert stream.getvalue() == path.read_bytes()
