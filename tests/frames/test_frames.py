import gc
import weakref
from itertools import pairwise

import numpy as np
import pytest

import adl.frames as rw
from adl.frames import dirty, hierarchy
from adl.frames import rwCOMBINEPOSTCONCAT as POST
from adl.frames import rwCOMBINEREPLACE as REPLACE
from tests.frames.building import children, named, names


class Listener(rw.RwObject):
    def __init__(self, name, heard):
        self.name, self.heard = name, heard

    def on_sync(self):
        self.heard.append(self)


@pytest.fixture
def frames_visited(monkeypatch):
    visited = []

    def counting_walk(top):
        for frame in rw.walk(top):
            visited.append(frame)
            yield frame

    for module in (dirty, hierarchy):
        monkeypatch.setattr(module, "walk", counting_walk)
    return visited


def test_a_quarter_turn_about_z_takes_x_to_y():
    parent = rw.RwFrameRotate(named("p"), [0, 0, 1e-200], 90, REPLACE)
    child = rw.RwFrameTranslate(named("c", parent), np.array([2, 0, 0]), REPLACE)
    np.testing.assert_allclose(rw.RwFrameGetLTM(child)[3], (0, 2, 0, 1), atol=1e-12)


def test_editing_the_live_matrix_counts_once_it_is_announced():
    frame = named("a")
    matrix = rw.RwFrameGetMatrix(frame)
    matrix[3, 0] = 7
    before = rw.RwFrameGetLTM(frame)
    assert (before[3, 0], rw.RwFrameDirty(frame)) == (0, False)
    rw.RwFrameUpdateObjects(frame)
    assert (rw.RwFrameGetLTM(frame)[3, 0], before[3, 0], rw.RwFrameDirty(frame)) == (7, 0, True)
    rw.RwFrameTranslate(frame, (1, 0, 0), POST)
    assert matrix[3, 0] == 8
    with pytest.raises(ValueError, match="read-only"):
        rw.RwFrameGetLTM(frame)[3, 0] = 1


def test_only_stale_ltms_are_worked_out(frames_visited):
    root = named("r")
    arm, leg = named("a", root), named("l", root)
    hand = named("h", arm)
    clean = rw.RwFrameGetLTM(leg)
    for frame in (hand, arm):
        rw.RwFrameTranslate(frame, (1, 0, 0), POST)
    frames_visited.clear()
    for frame in (hand, hand, arm, root, leg):
        rw.RwFrameGetLTM(frame)
    rw.RwFrameGetLTM(hand)
    assert names(frames_visited) == "ah"
    assert rw.RwFrameGetLTM(leg) is clean


def test_a_sync_tells_the_objects_of_dirty_hierarchies():
    heard = []
    root, other = named("r"), named("o")
    child = named("c", root)
    for name, frame in zip("abcd", (child, root, root, other), strict=True):
        rw.attach(frame, Listener(name, heard))
    rw.RwFrameSyncDirty()
    assert names(heard) == "dcba"
    rw.RwFrameGetLTM(rw.RwFrameSetIdentity(child))
    rw.RwFrameSyncDirty()
    rw.RwFrameSyncDirty()
    assert names(heard) == "dcba" + "cba"


def test_iteration_allows_detaching_and_stops_at_none():
    root = named("r")
    for name in "abcd":
        named(name, root)
        rw.attach(root, Listener(name, []))
    assert root is rw.RwFrameForAllChildren(
        root, lambda child, last: None if child.name == last else rw.RwFrameRemoveChild(child), "b"
    )
    assert names(children(root)) == "ba"
    seen = []
    rw.RwFrameForAllObjects(root, lambda item, _: seen.append(item) or rw.detach(item) or item)
    rw.RwFrameForAllObjects(root, lambda item, _: seen.append(item))
    assert names(seen) == "dcba"


def test_objects_are_neither_cloned_nor_left_on_a_destroyed_frame():
    frame, seen = named("a"), []
    item = rw.attach(frame, rw.RwObject())
    rw.RwFrameForAllObjects(rw.RwFrameCloneHierarchy(frame), lambda item, _: seen.append(item))
    rw.RwFrameDestroy(frame)
    assert (seen, item.frame) == ([], None)


def test_orthonormalizing_removes_scale_shear_and_mirroring():
    rows = [[2, 1, 0, 0], [0, 3, 0, 0], [0, 0, -5, 0], [7, 8, 9, 1]]
    frame = rw.RwFrameOrthoNormalize(rw.RwFrameTransform(named("a"), rows, REPLACE))
    axes = rw.RwFrameGetMatrix(frame)[:3, :3]
    np.testing.assert_allclose(axes @ axes.T, np.identity(3), atol=1e-12)
    assert np.linalg.det(axes) == pytest.approx(1)
    assert rw.RwFrameGetMatrix(frame)[3].tolist() == rows[3]


@pytest.mark.parametrize(
    ("misuse", "complaint"),
    [
        (lambda root, child: rw.RwFrameAddChild(child, root), "cycle"),
        (lambda root, child: rw.RwFrameAddChild(child, child), "cycle"),
        (lambda root, child: rw.RwFrameAddChild(None, child), "parent must be an RwFrame"),
        (lambda root, child: rw.RwFrameAddChild(rw.RwFrame(), child), "not initialised"),
        (lambda root, child: rw.RwFrameRemoveChild(root), "root"),
        (lambda root, child: rw.RwFrameRotate(child, (0, 0, 0), 60, POST), "axis"),
        (lambda root, child: rw.RwFrameRotate(child, (0, 1, 0), np.nan, POST), "angle"),
        (lambda root, child: rw.RwFrameTranslate(child, (1, 2), POST), "three numbers"),
        (lambda root, child: rw.RwFrameScale(child, (1, 2, np.inf), POST), "finite"),
        (lambda root, child: rw.RwFrameScale(child, "big", POST), "three numbers"),
        (lambda root, child: rw.RwFrameScale(child, (1, 2, 3), 3), "combineOp"),
        (lambda root, child: rw.RwFrameTransform(child, np.ones((4, 4)), POST), "last column"),
        (lambda root, child: rw.RwFrameOrthoNormalize(child), "two axes"),
        (lambda root, child: rw.attach(child, "a model"), "RwObject"),
    ],
)
def test_misuse_raises_and_changes_nothing(misuse, complaint):
    root = named("r")
    child = rw.RwFrameScale(named("c", root), (2, 0, 0), REPLACE)
    rw.RwFrameSyncDirty()
    with pytest.raises((ValueError, TypeError), match=complaint):
        misuse(root, child)
    assert (children(root), children(child), rw.RwFrameDirty(root)) == ([child], [], False)
    assert (rw.RwFrameGetMatrix(child) == np.diag([2, 0, 0, 1])).all()


def test_every_function_refuses_a_destroyed_frame():
    frame, vector = named("a"), (1, 1, 1)
    rw.RwFrameDestroy(frame)
    more_arguments = {
        rw.RwFrameAddChild: [named("b")],
        rw.RwFrameForAllChildren: [print],
        rw.RwFrameForAllObjects: [print],
        rw.RwFrameRotate: [vector, 1, POST],
        rw.RwFrameScale: [vector, POST],
        rw.RwFrameTransform: [np.identity(4), POST],
        rw.RwFrameTranslate: [vector, POST],
    }
    functions = [
        function
        for name, function in vars(rw).items()
        if name.startswith("RwFrame") and function is not rw.RwFrame
        if rw.RwFrame in [*function.__annotations__.values()][:-1]
    ]
    assert len(functions) == 23
    for function in functions:
        with pytest.raises(ValueError, match="destroyed"):
            function(frame, *more_arguments.get(function, []))


@pytest.mark.parametrize("order", [list, reversed])
def test_a_chain_of_ten_thousand_takes_linear_work(order, frames_visited):
    chain = [rw.RwFrameTranslate(rw.RwFrameCreate(), (1, 0, 0), POST) for _ in range(10_000)]
    for parent, child in order(list(pairwise(chain))):
        rw.RwFrameAddChild(parent, child)
    clone = rw.RwFrameCloneHierarchy(chain[0])
    rw.RwFrameSyncDirty()
    assert rw.RwFrameGetLTM(list(rw.walk(clone))[-1])[3, 0] == rw.RwFrameCount(clone) == 10_000
    rw.RwFrameDestroyHierarchy(clone)
    for frame in order(chain):
        rw.RwFrameDestroy(frame)
    assert len(frames_visited) < 25 * len(chain)


def test_a_dropped_hierarchy_is_collected_without_a_sync():
    reference = weakref.ref(named("child", named("root")))
    gc.collect()
    assert reference() is None


def test_the_free_list_allocates_by_the_block():
    rw.RwFrameSetFreeListCreateParams(3, 2)
    left = [rw.free_frame_count()]
    for _ in range(7):
        rw.RwFrameDestroy(rw.RwFrameCreate())
        left.append(rw.free_frame_count())
    assert left == [6, 5, 4, 3, 2, 1, 0, 2]
    for absurd in ((0, 1), (1, -1), (2**31, 0), (1000, 1000)):
        with pytest.raises(ValueError, match=r"at (least|most)"):
            rw.RwFrameSetFreeListCreateParams(*absurd)
    rw.RwFrameSetFreeListCreateParams(50, 1)


def test_a_change_that_overflows_raises_and_changes_nothing():
    frame = rw.RwFrameScale(rw.RwFrameCreate(), (1e200, 1, 1), rw.rwCOMBINEREPLACE)
    with pytest.raises(ValueError, match="infinity"):
        rw.RwFrameScale(frame, (1e200, 1, 1), rw.rwCOMBINEPRECONCAT)
    assert rw.RwFrameGetLTM(frame).diagonal().tolist() == [1e200, 1, 1, 1]


def test_updating_one_frame_updates_its_whole_hierarchy():
    root = named("r")
    edited, sibling = named("e", root), named("s", root)
    rw.RwFrameSyncDirty()
    rw.RwFrameGetMatrix(edited)[3, 0] = 7
    assert rw.RwFrameUpdateObjects(sibling) is sibling
    rw.RwFrameSyncDirty()
    assert rw.RwFrameGetLTM(edited)[3, 0] == 7
    assert "RwFrameCallBack" in rw.__all__
