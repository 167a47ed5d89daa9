"""A tree as text, which parses to the same tree."""

from adl.ddl.tree import Boolean, List, Map, Node, Number, String
from adl.messages.quoting import quote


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
