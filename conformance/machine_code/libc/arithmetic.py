"""The routines that a compiler calls for 64-bit arithmetic on a 32-bit CPU."""

import math

from conformance.machine_code.libc.library import Library, Served
from conformance.machine_code.memory import Fault

serves = Served()

_SIGNED, _UNSIGNED = "long long", "unsigned long long"


@serves(
    f"{_SIGNED} __divdi3({_SIGNED}, {_SIGNED})",
    f"{_UNSIGNED} __udivdi3({_UNSIGNED}, {_UNSIGNED})",
)
def divide(library: Library, dividend: int, divisor: int) -> int:
    if not divisor:
        raise Fault("a division by zero")
    quotient = abs(dividend) // abs(divisor)
    return quotient if (dividend < 0) == (divisor < 0) else -quotient


@serves(
    f"{_SIGNED} __moddi3({_SIGNED}, {_SIGNED})",
    f"{_UNSIGNED} __umoddi3({_UNSIGNED}, {_UNSIGNED})",
)
def remainder(library: Library, dividend: int, divisor: int) -> int:
    return dividend - divisor * divide(library, dividend, divisor)


@serves(
    f"double __floatdidf({_SIGNED})",
    f"float __floatdisf({_SIGNED})",
    f"double __floatundidf({_UNSIGNED})",
    f"float __floatundisf({_UNSIGNED})",
)
def to_float(library: Library, value: int) -> float:
    return float(value)


@serves(
    f"{_SIGNED} __fixdfdi(double)",
    f"{_SIGNED} __fixsfdi(float)",
    f"{_UNSIGNED} __fixunsdfdi(double)",
    f"{_UNSIGNED} __fixunssfdi(float)",
)
def to_integer(library: Library, value: float) -> int:
    return math.trunc(value) if math.isfinite(value) else 0
