import pytest

import adl.frames as rw
from tests.frames.building import named, names


def register(identifier, log, size=4):
    return rw.RwFrameRegisterPlugin(
        size,
        identifier,
        lambda frame, offset, size: log.append(f"+{identifier}"),
        lambda frame, offset, size: log.append(f"-{identifier}"),
        None,
    )


def fail(*_):
    raise OSError("the plugin's own fault")


def test_offsets_are_aligned_and_apart():
    offsets = [register(identifier, [], size) for identifier, size in enumerate((24, 5, 4))]
    assert offsets == [164, 192, 204]
    assert register(1, [], 100) == rw.RwFrameGetPluginOffset(1) == 192
    assert register(7, [], -1) == rw.RwFrameGetPluginOffset(7) == -1
    assert register(7, [], 2**31) == -1
    assert rw.RwFrameRegisterPluginStream(7, None, None, None) == -1
    assert rw.RwFrameSetStreamAlwaysCallBack(7, None) == -1


def test_destructors_run_in_reverse():
    log = []
    register(1, log)
    register(2, log)
    rw.RwFrameDestroy(rw.RwFrameCreate())
    assert log == ["+1", "+2", "-2", "-1"]


def test_a_failing_constructor_undoes_the_earlier_ones():
    log = []
    register(1, log)
    rw.RwFrameRegisterPlugin(4, 2, fail, lambda *_: log.append("never constructed"), None)
    register(3, log)
    with pytest.raises(OSError, match="own fault"):
        rw.RwFrameCreate()
    assert log == ["+1", "-1"]


def test_a_failing_destructor_does_not_save_the_frame():
    log = []
    register(1, log)
    rw.RwFrameRegisterPlugin(4, 2, None, fail, None)
    root = named("r")
    with pytest.raises(OSError, match="own fault"):
        rw.RwFrameDestroy(named("c", root))
    assert (log.count("-1"), rw.RwFrameCount(root)) == (1, 1)


def test_only_a_copy_callback_carries_data_to_a_clone():
    copied, destroyed = [], []

    def copy(destination, source, offset, size):
        destination.data[offset : offset + size] = source.data[offset : offset + size]
        copied.append(source)

    kept = rw.RwFrameRegisterPlugin(1, 1, None, lambda frame, *_: destroyed.append(frame), copy)
    lost = rw.RwFrameRegisterPlugin(1, 2, None, None, None)
    root = named("r")
    named("a", root)
    named("c", named("b", root))
    root.data[kept] = root.data[lost] = 9
    clone = rw.RwFrameCloneHierarchy(root)
    assert (clone.data[kept], clone.data[lost]) == (9, 0)
    rw.RwFrameDestroyHierarchy(root)
    assert names(copied) == names(destroyed) == "cbar"


def test_a_failing_copy_leaves_no_clone_behind():
    log = []
    register(1, log)
    rw.RwFrameRegisterPlugin(4, 2, None, None, fail)
    root = named("r")
    named("c", root)
    with pytest.raises(OSError, match="own fault"):
        rw.RwFrameCloneHierarchy(root)
    assert log == ["+1"] * 4 + ["-1"] * 2


@pytest.mark.parametrize("size", [0, 5, 8])
def test_validation_sees_any_byte_written_outside_the_blocks(size):
    offsets = [register(identifier, [], size) for identifier in (1, 2)]
    for place in range(offsets[0] - 2, offsets[1] + size + 4):
        frame = rw.RwFrameCreate()
        frame.data[place] = 0
        inside = any(offset <= place < offset + size for offset in offsets)
        assert rw.RwFrameValidatePlugins(frame) == inside
    frame = rw.RwFrameCreate()
    frame.data.append(0)
    assert not rw.RwFrameValidatePlugins(frame)


def test_an_older_frame_gains_the_block_when_it_is_used():
    def construct(frame, offset, size):
        frame.data[offset] = size

    frame = rw.RwFrameCreate()
    offset = rw.RwFrameRegisterPlugin(3, 1, construct, None, None)
    assert frame.data[offset : offset + 3] == b"\3\0\0"
    assert rw.RwFrameValidatePlugins(frame)


def test_the_static_size_caps_the_plugins():
    assert rw.RwFrameSetStaticPluginsSize(12)
    assert [register(n, [], size) > 0 for n, size in enumerate((5, 5, 4))] == [True, False, True]
    assert not rw.RwFrameSetStaticPluginsSize(8)
    assert not rw.RwFrameSetStaticPluginsSize(-1)


def test_a_static_frame_can_live_again():
    log, frame = [], rw.RwFrame()
    register(1, log)
    assert not rw.RwFrameInit(frame)
    rw.RwFrameSetStaticPluginsSize(4)
    for end in (rw.RwFrameDeInit, rw.RwFrameDestroyHierarchy):
        assert rw.RwFrameInit(frame)
        assert (rw.RwFrameGetLTM(frame)[3, 0], rw.RwFrameGetMatrix(frame)[3, 0]) == (0, 0)
        with pytest.raises(ValueError, match="already"):
            rw.RwFrameInit(frame)
        rw.RwFrameGetLTM(rw.RwFrameTranslate(frame, (5, 0, 0), rw.rwCOMBINEREPLACE))
        assert end(frame)
        with pytest.raises(ValueError, match="not initialised"):
            rw.RwFrameCount(frame)
    assert log == ["+1", "-1"] * 2
