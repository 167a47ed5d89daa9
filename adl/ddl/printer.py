"""A tree as text, which parses to the same tree."""

from adl.ddl.source import printable
from adl.ddl.strings import ESCAPES
from adl.ddl.tree import Boolean, List, Map, Node, Number, String

_ESCAPED = str.maketrans({character: f"\\{letter}" for letter, character in ESCAPES.items()})


def quote(text: str) -> str:
    """A string literal, which is also safe to show on a terminal."""
    return f'"{printable(text.translate(_ESCAPED))}"'


def unparse(node: Node, margin: str = "") -> str:
    inner = margin + "  "
    match node:
        case String(value):
            return quote(value)
        case Number(text):
            return text
        case Boolean(value):
            return "true" if value else "false"
        case Map(entries):
            lines = (f"{inner}{each.key}: {unparse(each.value, inner)},\n" for each in entries)
            return f"{{\n{''.join(lines)}{margin}}}" if entries else "{}"
        case List(parts) if any(isinstance(part, Map | List) for part in parts):
            lines = (f"{inner}{unparse(item, inner)},\n" for item in node)
            return f"[\n{''.join(lines)}{margin}]"
        case List():
            return f"[{', '.join(map(unparse, node))}]"
    return "void"
