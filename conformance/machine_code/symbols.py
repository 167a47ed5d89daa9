"""Names and source lines for addresses, as plain data that is quick to store and to search."""

from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple


class Symbol(NamedTuple):
    address: int
    size: int  # 0 for a label in assembly
    name: str
    is_code: bool


class Line(NamedTuple):
    """The code from this address up to the next row's. A `number` of 0 means that it has none."""

    address: int
    file: str
    number: int


class Symbols:
    def __init__(self, symbols: Iterable[Symbol], lines: Iterable[Line]) -> None:
        self.symbols = sorted(symbols)
        # Where one run of code ends at the address that starts the next, the start must win.
        self.lines = sorted(lines, key=lambda line: (line.address, line.number != 0))
        self.addresses = {symbol.name: symbol.address for symbol in self.symbols}
        self._symbol_starts = [symbol.address for symbol in self.symbols]
        self._line_starts = [line.address for line in self.lines]

    def symbol_at(self, address: int) -> Symbol | None:
        """The function or variable that holds the address. A label reaches to the next symbol."""
        index = bisect_right(self._symbol_starts, address) - 1
        if index < 0:
            return None
        symbol = self.symbols[index]
        return symbol if not symbol.size or address < symbol.address + symbol.size else None

    def line_at(self, address: int) -> Line | None:
        """For the line of a call, give its return address less one."""
        index = bisect_right(self._line_starts, address) - 1
        return self.lines[index] if index >= 0 and self.lines[index].number else None

    def describe(self, address: int) -> str:
        """Such as `jlScbSet+0x20 (port.c:88)`, less what is not known."""
        symbol, line = self.symbol_at(address), self.line_at(address)
        name = f"{symbol.name}+{address - symbol.address:#x}" if symbol else f"{address:#x}"
        return f"{name} ({line.file}:{line.number})" if line else name
