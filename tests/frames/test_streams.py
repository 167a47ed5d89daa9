import io
import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import adl.frames as rw
from joey.errors import InputError
from tests.frames.building import children, named, names


def chunk(identifier, *parts):
    payload = b"".join(parts)
    return struct.pack("<III", identifier, len(payload), 0x1803FFFF) + payload


def frame_list(parents, *extensions, count=None, x=0.0):
    axes = np.identity(3).flatten()
    records = [struct.pack("<12fiI", *axes, x, 0, 0, parent, 0) for parent in parents]
    table = chunk(1, struct.pack("<i", len(parents) if count is None else count), *records)
    return chunk(0x0E, table, *extensions)


def name(text):
    return chunk(3, chunk(0x0253F2FE, text))


def read(content):
    return rw.read_frames(io.BytesIO(content))


def written(root):
    stream = io.BytesIO()
    rw.write_frames(root, stream)
    return stream.getvalue()


def test_the_layout_and_order_of_a_written_list():
    root = named("r")
    second, first = named("b", root), named("a", root)
    named("c", first)
    named("d", second)
    extensions = [name(letter.encode()) for letter in "rabdc"]
    assert written(root) == frame_list([-1, 0, 0, 2, 1], *extensions)
    assert written(first) == frame_list([-1, 0], name(b"a"), name(b"c"))


@given(
    st.lists(st.tuples(st.integers(0, 99), st.none() | st.text().filter(lambda t: "\0" not in t)))
)
def test_write_then_read_keeps_parents_names_and_matrices(members):
    frames = [named("root")]
    for number, (parent, text) in enumerate(members, 1):
        frames.append(named(text, frames[parent % number]))
        rw.RwFrameRotate(frames[-1], (1, 2, 3), parent, rw.rwCOMBINEREPLACE)
        rw.RwFrameTranslate(frames[-1], (number, 0, 0), rw.rwCOMBINEPOSTCONCAT)
    loaded = sorted(read(written(frames[0])), key=lambda frame: rw.RwFrameGetMatrix(frame)[3, 0])
    twins = dict(zip([None, *frames], [None, *loaded], strict=True))
    for frame in frames:
        assert twins[frame].name == frame.name
        assert rw.RwFrameGetParent(twins[frame]) is twins[rw.RwFrameGetParent(frame)]
        assert (rw.RwFrameGetMatrix(twins[frame]) == rw.RwFrameGetMatrix(frame).astype("f4")).all()


def test_a_clump_among_other_chunks_with_an_extension_missing():
    frames = frame_list([-1, 0, 0], name(b"\xe9\0junk"), chunk(3, chunk(0x11E, bytes(12))), x=2)
    clump = chunk(0x10, chunk(1, bytes(12)), frames, chunk(0x1A, b"geometry"))
    root, first, second = read(chunk(0x2B, b"first") + clump + bytes(101))
    assert children(root) == [second, first]
    assert (first.name, second.name, rw.RwFrameGetLTM(second)[3, 0]) == (None, None, 4)
    assert name(b"\xe9") in written(root)


def test_plugin_chunks_and_the_always_callback(tmp_path):
    def read_chunk(stream, length, frame, offset, size):
        frame.data[offset : offset + length] = stream.read()

    always = []
    offset = rw.RwFrameRegisterPlugin(2, 0xABC, None, None, None)
    rw.RwFrameRegisterPluginStream(
        0xABC,
        read_chunk,
        lambda stream, length, frame, offset, size: stream.write(frame.data[offset:][:length]),
        lambda frame, offset, size: size if frame.data[offset] else -1,
    )
    rw.RwFrameSetStreamAlwaysCallBack(0xABC, lambda frame, at, _: always.append(frame.data[at]))
    root = named(None)
    named(None, root).data[offset : offset + 2] = b"hi"
    path = tmp_path / "frames.rws"
    rw.write_frames(root, path)
    assert path.read_bytes() == frame_list([-1, 0], chunk(3), chunk(3, chunk(0xABC, b"hi")))
    assert rw.read_frames(str(path))[1].data[offset : offset + 2] == b"hi"
    assert always == [0, ord("h")]


def test_a_failed_write_leaves_the_file_alone(tmp_path):
    path = tmp_path / "frames.rws"
    path.write_bytes(b"precious")
    huge = rw.RwFrameScale(named("a"), (1e39, 1, 1), rw.rwCOMBINEREPLACE)
    rw.RwFrameRegisterPlugin(0, 1, None, None, None)
    rw.RwFrameRegisterPluginStream(1, None, lambda stream, *_: stream.write(b"abc"), lambda *_: 2)
    for frame, complaint in ((huge, "32-bit"), (named("\0"), "NUL"), (named("a"), "promised 2")):
        with pytest.raises(ValueError, match=complaint):
            rw.write_frames(frame, path)
    assert path.read_bytes() == b"precious"


def test_a_failed_read_destroys_its_frames():
    destroyed = []
    rw.RwFrameRegisterPlugin(0, 7, None, lambda frame, *_: destroyed.append(frame), None)
    rw.RwFrameRegisterPluginStream(
        7, lambda stream, *_: struct.unpack("i", stream.read()), None, None
    )
    with pytest.raises(struct.error):
        read(frame_list([-1, 0], name(b"r"), chunk(3, chunk(0x0253F2FE, b"c"), chunk(7))))
    assert names(destroyed) == "cr"


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (frame_list([-1, 1]), "frame 1 has parent 1"),
        (frame_list([1, -1]), "frame 0 has parent 1"),
        (frame_list([-1, -2]), "frame 1 has parent -2"),
        (frame_list([-1], count=2**31 - 1), "claims 2,147,483,647 frames, and holds 1"),
        (frame_list([-1], count=-1), "claims -1 frames"),
        (frame_list([-1], x=float("nan")), "NaN"),
        (frame_list([-1], chunk(3, b"stray")), "byte 96"),
        (chunk(0x0E), "count"),
        (chunk(0x16, b"textures"), "no frame list"),
        (b"Some text that is not a model at all", "not RenderWare"),
    ],
)
def test_damage_is_named(tmp_path, content, complaint):
    (tmp_path / "bad.dff").write_bytes(content)
    with pytest.raises(InputError, match=rf"bad\.dff: .*{complaint}"):
        rw.read_frames(tmp_path / "bad.dff")


def test_every_cut_is_refused():
    whole = chunk(0x10, frame_list([-1, 0], name(b"a"), name(b"b")), chunk(0x1A, b"geometry"))
    for length in range(1, len(whole)):
        with pytest.raises(InputError, match="cut short"):
            read(whole[:length])


def test_a_file_past_the_limit_is_refused():
    with pytest.raises(InputError, match="16 MiB"):
        read(bytes(16 * 2**20 + 1))
