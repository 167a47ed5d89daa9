"""Deliberately broken ports, which the fuzzer must catch. The real ports know nothing of them."""

from conformance.faults import drawing, layouts, presenting, shortcuts, storage
from conformance.faults.planting import FAULTS, Fault

__all__ = ["FAULTS", "Fault", "drawing", "layouts", "presenting", "shortcuts", "storage"]
