"""The kinds of value that an entry can hold, as annotations for a definition's fields.

A validator's complaint goes on from the entry's name: "red" + " must be a number".
"""

import math
from typing import Annotated, Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import AfterValidator, FailFast, PlainValidator

from adl import ddl
from adl.ddl.errors import AdlError, LimitError
from adl.language.errors import ConversionError, SemanticalError

Item = TypeVar("Item")


class Refusal(ValueError):
    """A validator's complaint, which the reader locates and raises as `error_class`."""

    def __init__(
        self, error_class: type[AdlError], complaint: str, index: int | None = None
    ) -> None:
        super().__init__(complaint)
        self.error_class = error_class
        self.index = index  # of the list item at fault


def plain(node: ddl.Node) -> object:
    """A node as the Python value that validators see. Only digits alone make an `int`."""
    match node:
        case ddl.String(value) | ddl.Boolean(value):
            return value
        case ddl.Number(text):
            return int(text) if text.lstrip("+-").isdigit() else float(text)
        case ddl.List(parts):
            runs = [part.text for part in parts if isinstance(part, ddl.NumberRun)]
            return NumberList(runs) if runs and len(runs) == len(parts) else [*map(plain, node)]
        case ddl.Map(entries):
            return {entry.key: plain(entry.value) for entry in entries}
    return node


class NumberList:
    """A list of numbers that stays text until its entry says how to read it."""

    def __init__(self, runs: list[str]) -> None:
        self.runs = runs

    def __iter__(self) -> Any:
        return (plain(number) for run in self.runs for number in ddl.NumberRun(run))

    def array(self) -> NDArray[np.float64]:
        return np.concatenate([np.array(run.split(","), np.float64) for run in self.runs])


def _number(value: object, index: int | None = None) -> int | float:
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise Refusal(SemanticalError, "must be a number", index)
    return value


def _float(number: int | float) -> float:
    return float(str(number))  # by way of text, so that a huge integer becomes infinite


def _integer(lowest: int, highest: int) -> PlainValidator:
    def convert(value: object) -> int:
        number = _number(value)
        if not isinstance(number, int):
            raise Refusal(ConversionError, "must be a whole number, with no point or exponent")
        if not lowest <= number <= highest:
            raise Refusal(ConversionError, f"must be from {lowest} to {highest}")
        return number

    return PlainValidator(convert)


def _real64(value: object) -> float:
    number = _float(_number(value))
    if not math.isfinite(number):
        raise Refusal(ConversionError, "is too large for a 64-bit real")
    return number


def _real32(value: object) -> float:
    with np.errstate(over="ignore"):
        number = float(np.float32(_float(_number(value))))
    if not math.isfinite(number):
        raise Refusal(ConversionError, "is too large for a 32-bit real")
    return number


def _real32_array(value: object) -> NDArray[np.float32]:
    if isinstance(value, NumberList):
        value = value.array()
    elif isinstance(value, bytes | bytearray):  # as the interface's mesh factory takes them
        value = np.frombuffer(value, np.float32)
    elif isinstance(value, list | tuple):
        value = [_float(_number(item, index)) for index, item in enumerate(value)]
    elif not isinstance(value, np.ndarray):
        raise Refusal(SemanticalError, "must be a list of numbers")
    with np.errstate(over="ignore"):
        array = np.array(value, np.float32).ravel()
    finite = np.isfinite(array)
    if not finite.all():
        raise Refusal(ConversionError, "is too large for a 32-bit real", int(finite.argmin()))
    array.flags.writeable = False
    return array


def _boolean(value: object) -> bool:
    if isinstance(value, bool):
        return value
    if value not in ("true", "false"):
        error_class = ConversionError if isinstance(value, str) else SemanticalError
        raise Refusal(error_class, "must be true or false")
    return value == "true"


def limited_to(limit: int, unit: str) -> AfterValidator:
    def check(number: int) -> int:
        if number > limit:
            raise Refusal(LimitError, f"is past the limit of {limit:,} {unit}")
        return number

    return AfterValidator(check)


def _not_empty(value: Any) -> Any:
    if not value:
        raise Refusal(SemanticalError, "must not be empty")
    return value


NOT_EMPTY = AfterValidator(_not_empty)

Natural8 = Annotated[int, _integer(0, 2**8 - 1)]
Natural32 = Annotated[int, _integer(0, 2**32 - 1)]
Integer32 = Annotated[int, _integer(-(2**31), 2**31 - 1)]
Real32 = Annotated[float, PlainValidator(_real32)]
Real64 = Annotated[float, PlainValidator(_real64)]
Real32Array = Annotated[NDArray[np.float32], PlainValidator(_real32_array)]  # flat, read-only
Boolean = Annotated[bool, PlainValidator(_boolean)]
ListOf = Annotated[tuple[Item, ...], FailFast()]
