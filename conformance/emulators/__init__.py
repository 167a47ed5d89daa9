"""A second opinion: each port's display memory and registers, shown by an independent emulator."""

from conformance.emulators.judge import PORTS, EmulatorResult, check, require

__all__ = ["PORTS", "EmulatorResult", "check", "require"]
