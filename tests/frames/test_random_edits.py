"""Random edits, against a model that multiplies everything out each time that it is asked."""

from dataclasses import dataclass, field

import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

import adl.frames as rw
from tests.frames.building import children

picks = st.integers(0, 100)
vectors = st.tuples(*[st.sampled_from([-1.5, -1, 0.5, 1, 1.25])] * 3)
operators = st.sampled_from(rw.RwOpCombineType)


@dataclass(eq=False)
class Plain:
    frame: rw.RwFrame
    matrix: np.ndarray = field(default_factory=lambda: np.identity(4))
    parent: "Plain | None" = None
    children: list = field(default_factory=list)
    dirty: bool = False  # of a root

    def lineage(self):
        return [self, *(self.parent.lineage() if self.parent else [])]

    def subtree(self):
        return [self, *(below for child in self.children for below in child.subtree())]

    def ltm(self):
        return self.matrix @ self.parent.ltm() if self.parent else self.matrix

    def touch(self):
        self.lineage()[-1].dirty = True

    def move_under(self, parent):
        if self.parent:
            self.parent.children.remove(self)
        self.parent = parent
        if parent:
            parent.children.insert(0, self)
        self.touch()


def turned(point, axis, degrees):
    """Rodrigues' formula."""
    axis, angle = np.array(axis) / np.linalg.norm(axis), np.radians(degrees)
    along = axis * (axis @ point)
    return along + (point - along) * np.cos(angle) + np.cross(axis, point) * np.sin(angle)


class Edits(RuleBasedStateMachine):
    @initialize(parents=st.lists(picks, min_size=3, max_size=8))
    def start(self, parents):
        self.all = [Plain(rw.RwFrameCreate())]
        for parent in parents:
            self.create()
            self.add_child(parent, -1)

    def pick(self, number):
        return self.all[number % len(self.all)]

    def combine(self, plain, change, operator):
        plain.matrix = [change, change @ plain.matrix, plain.matrix @ change][operator]
        plain.touch()

    @rule()
    def create(self):
        self.all.append(Plain(rw.RwFrameCreate()))

    @rule(which=picks, vector=vectors, operator=operators)
    def translate(self, which, vector, operator):
        rw.RwFrameTranslate(self.pick(which).frame, vector, operator)
        self.combine(self.pick(which), np.vstack([np.eye(3, 4), [*vector, 1]]), operator)

    @rule(which=picks, vector=vectors, operator=operators)
    def scale(self, which, vector, operator):
        rw.RwFrameScale(self.pick(which).frame, vector, operator)
        self.combine(self.pick(which), np.diag([*vector, 1]), operator)

    @rule(which=picks, axis=vectors, degrees=st.integers(-720, 720), operator=operators)
    def rotate(self, which, axis, degrees, operator):
        rw.RwFrameRotate(self.pick(which).frame, axis, degrees, operator)
        rows = [[*turned(unit, axis, degrees), 0] for unit in np.identity(3)]
        self.combine(self.pick(which), np.array([*rows, [0, 0, 0, 1]]), operator)

    @rule(which=picks, rows=st.tuples(*[vectors] * 4), operator=operators)
    def transform(self, which, rows, operator):
        change = np.column_stack([rows, (0, 0, 0, 1)])
        rw.RwFrameTransform(self.pick(which).frame, change, operator)
        self.combine(self.pick(which), change, operator)

    @rule(which=picks)
    def set_identity(self, which):
        rw.RwFrameSetIdentity(self.pick(which).frame)
        self.combine(self.pick(which), np.identity(4), 0)

    @rule(parent=picks, child=picks)
    def add_child(self, parent, child):
        parent, child = self.pick(parent), self.pick(child)
        if child in parent.lineage():
            with pytest.raises(ValueError, match="cycle"):
                rw.RwFrameAddChild(parent.frame, child.frame)
        else:
            rw.RwFrameAddChild(parent.frame, child.frame)
            child.move_under(parent)

    @rule(which=picks)
    def remove_child(self, which):
        plain = self.pick(which)
        if plain.parent is None:
            with pytest.raises(ValueError, match="root"):
                rw.RwFrameRemoveChild(plain.frame)
        else:
            rw.RwFrameRemoveChild(plain.frame)
            plain.move_under(None)

    @rule(which=picks, with_descendants=st.booleans())
    def destroy(self, which, with_descendants):
        plain = self.pick(which)
        (rw.RwFrameDestroyHierarchy if with_descendants else rw.RwFrameDestroy)(plain.frame)
        for gone in plain.subtree() if with_descendants else [plain]:
            for member in [gone, *gone.children]:
                member.move_under(None)
            self.all.remove(gone)
        self.create()

    @rule(which=picks)
    def clone(self, which):
        def copy(source, frame, parent):
            self.all.append(clone := Plain(frame, source.matrix))
            clone.move_under(parent)
            for pair in zip(source.children, children(frame)[::-1], strict=True):
                copy(*pair, clone)

        copy(self.pick(which), rw.RwFrameCloneHierarchy(self.pick(which).frame), None)

    @rule()
    def sync(self):
        rw.RwFrameSyncDirty()
        for plain in self.all:
            plain.dirty = False

    # A rule, not an invariant: asking after every step would leave nothing stale to go wrong.
    @rule(which=picks)
    def read_ltm(self, which):
        plain = self.pick(which)
        np.testing.assert_allclose(rw.RwFrameGetLTM(plain.frame), plain.ltm(), atol=1e-9)

    @invariant()
    def same_shape(self):
        for plain in self.all:
            frame, root = plain.frame, plain.lineage()[-1]
            assert rw.RwFrameGetParent(frame) is (plain.parent and plain.parent.frame)
            assert rw.RwFrameGetRoot(frame) is root.frame
            assert rw.RwFrameDirty(frame) == root.dirty
            assert rw.RwFrameCount(frame) == len(plain.subtree())
            assert children(frame) == [child.frame for child in plain.children]

    def teardown(self):
        for number in range(len(getattr(self, "all", ()))):
            self.read_ltm(number)


TestEdits = Edits.TestCase
TestEdits.settings = settings(max_examples=60, stateful_step_count=40)
