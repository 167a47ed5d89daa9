"""Machine code kept as a listing, so that it can be read and needs no assembler.

A line is a `label:`, or an instruction's bytes in hex, two spaces and its mnemonic. A semicolon
starts a comment. The tests disassemble the bytes and compare them with the mnemonics.
"""

from pathlib import Path


def machine_code(listing: Path) -> bytes:
    lines = (line.partition(";")[0].strip() for line in listing.read_text("utf-8").splitlines())
    return b"".join(bytes.fromhex(line.split("  ")[0]) for line in lines if not line.endswith(":"))
