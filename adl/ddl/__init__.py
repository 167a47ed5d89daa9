"""The data definition language that assets are written in: text to a located tree, and back."""

from adl.ddl.parser import parse
from adl.ddl.printer import unparse
from adl.ddl.source import Place, Source
from adl.ddl.tree import Boolean, Entry, List, Map, Node, Number, NumberRun, String, Void

__all__ = [
    "Boolean",
    "Entry",
    "List",
    "Map",
    "Node",
    "Number",
    "NumberRun",
    "Place",
    "Source",
    "String",
    "Void",
    "parse",
    "unparse",
]
