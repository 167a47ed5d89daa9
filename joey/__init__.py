"""JoeyLib's surface API, on simulated machines.

The calls load when one is first used. The command and the pytest plugin live in this package too,
and `joey --help` or another project's test run should not wait for numpy.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from joey.constants import *  # noqa: F403
    from joey.functions import *  # noqa: F403
    from joey.machine import Machine as Machine
    from joey.machine import jlConfigT as jlConfigT
    from joey.session import jlInit as jlInit
    from joey.surface import jlSurfaceT as jlSurfaceT
else:

    def _is_public(name: str) -> bool:
        return name.startswith(("jl", "JL_")) or name in ("Machine", "keys", "screenshot")

    def _load() -> list[str]:
        public = {
            name: value
            for module in ("constants", "functions", "machine", "session", "surface")
            for name, value in vars(importlib.import_module(f"joey.{module}")).items()
            if _is_public(name)
        }
        globals().update(public, __all__=sorted(public))
        return sorted(public)

    def __getattr__(name: str) -> object:
        if (name == "__all__" or _is_public(name)) and name in ["__all__", *_load()]:
            return globals()[name]
        raise AttributeError(f"module 'joey' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return _load()
