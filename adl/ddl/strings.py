"""The escapes of a string literal."""

import re

from adl.ddl.errors import LexicalError
from adl.ddl.source import Place
from adl.messages.quoting import ESCAPES

_ESCAPE = re.compile(r"\\(?:u\{([0-9A-Fa-f]{1,6})\}|(.))")


def unescape(literal: str, place: Place) -> str:
    """The text between the quotes of `literal`, which starts at `place`."""
    if "\\" not in literal:
        return literal[1:-1]

    def character(escape: re.Match[str]) -> str:
        digits, letter = escape.groups()
        if letter in ESCAPES:
            return ESCAPES[letter]
        if digits:
            code = int(digits, 16)
            if code <= 0x10FFFF and not 0xD800 <= code <= 0xDFFF:
                return chr(code)
            cause = f"{escape[0]} is not a Unicode character"
        elif letter == "u":
            cause = "write a Unicode escape with 1 to 6 hex digits in braces, as in \\u{E9}"
        else:
            cause = f"unknown escape {escape[0]}; write a backslash as \\\\"
        raise LexicalError(cause, Place(place.source, place.offset + escape.start()))

    return _ESCAPE.sub(character, literal)[1:-1]
