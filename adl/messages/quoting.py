"""Users' text in a message: spelt as ADL would write it, and safe to show on a terminal."""

ESCAPES = dict(zip('"\\bfnrtv0', '"\\\b\f\n\r\t\v\0', strict=True))  # letter to character
_ESCAPED = str.maketrans({character: f"\\{letter}" for letter, character in ESCAPES.items()})


def quote(text: str) -> str:
    """A string literal."""
    return f'"{printable(text.translate(_ESCAPED))}"'


def printable(text: str) -> str:
    """Spell out what a terminal would obey or hide."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else f"\\u{{{ord(each):X}}}" for each in text)
