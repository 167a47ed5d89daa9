"""Registering plugins. As in C, a failure returns -1 or False."""

import operator

from adl.frames.frame import RwFrame, live
from adl.frames.memory import (
    BlockCallBack,
    CopyCallBack,
    Plugin,
    PluginMemory,
    Registry,
    SizeCallBack,
    StreamCallBack,
)

MAX_PLUGIN_BYTES = 2**20  # every frame carries them all

_registry = Registry()


def reset_plugins() -> None:
    """Forget all plugins and the static size. Frames that already exist keep theirs."""
    global _registry
    _registry = Registry()


def new_memory() -> PluginMemory:
    return PluginMemory(_registry)


def static_size_is_set() -> bool:
    return _registry.static_size is not None


def RwFrameSetStaticPluginsSize(size: int) -> bool:
    """Allow `RwFrameInit`, and cap the plugins' total size unless `size` is 0."""
    if operator.index(size) != 0 and not _registry.used <= size <= MAX_PLUGIN_BYTES:
        return False
    _registry.static_size = size
    return True


def RwFrameRegisterPlugin(
    size: int,
    pluginID: int,
    constructCB: BlockCallBack | None = None,
    destructCB: BlockCallBack | None = None,
    copyCB: CopyCallBack | None = None,
) -> int:
    """Reserve `size` bytes in every frame, and return their offset in `frame.data`."""
    if not 0 <= operator.index(pluginID) < 2**32:
        raise ValueError(f"pluginID must fit in 32 bits, not {pluginID}")
    _check_callbacks(constructCB=constructCB, destructCB=destructCB, copyCB=copyCB)
    if pluginID not in _registry.plugins:
        plugin = Plugin(
            _registry.next_offset, operator.index(size), constructCB, destructCB, copyCB
        )
        room = (_registry.static_size or MAX_PLUGIN_BYTES) - _registry.used
        if size >= 0 and plugin.padded_size <= room:
            _registry.plugins[pluginID] = plugin
    return RwFrameGetPluginOffset(pluginID)


def RwFrameRegisterPluginStream(
    pluginID: int,
    readCB: StreamCallBack | None,
    writeCB: StreamCallBack | None,
    getSizeCB: SizeCallBack | None,
) -> int:
    """Say how a plugin's chunk is read and written. Returns the plugin's offset."""
    _check_callbacks(readCB=readCB, writeCB=writeCB, getSizeCB=getSizeCB)
    if plugin := _registry.plugins.get(pluginID):
        plugin.read, plugin.write, plugin.stream_size = readCB, writeCB, getSizeCB
    return RwFrameGetPluginOffset(pluginID)


def RwFrameSetStreamAlwaysCallBack(pluginID: int, alwaysCB: BlockCallBack | None) -> int:
    """Have `alwaysCB` called for each frame read, chunk or no chunk. Returns the offset."""
    _check_callbacks(alwaysCB=alwaysCB)
    if plugin := _registry.plugins.get(pluginID):
        plugin.always = alwaysCB
    return RwFrameGetPluginOffset(pluginID)


def RwFrameGetPluginOffset(pluginID: int) -> int:
    plugin = _registry.plugins.get(pluginID)
    return plugin.offset if plugin else -1


def RwFrameValidatePlugins(frame: RwFrame) -> bool:
    """False if anything has written to `frame.data` outside the blocks, or resized it."""
    return live(frame).plugin_memory.intact()


def _check_callbacks(**callbacks: object) -> None:
    for name, callback in callbacks.items():
        if callback is not None and not callable(callback):
            raise TypeError(f"{name} must be a function or None, not {type(callback).__name__}")
