"""Tells a 68000 object from a library for this computer, and from what joey cannot load."""

import struct
from pathlib import Path

from joey.errors import InputError

_ELF = b"\x7fELF"
_RELOCATABLE, _BIG_ENDIAN, _M68K = 1, 2, 4
_GET_ELF = (
    "joey loads 68000 code as one relocatable ELF object. Build with an ELF toolchain "
    "(m68k-elf-gcc, m68k-linux-gnu-gcc, m68k-atari-mintelf-gcc or vasm -Felf), "
    "and join the objects with `ld -r -o port.o a.o b.o`"
)
_ONLY_68000 = "joey runs machine code only for the 68000; build a shared library for this computer"

# How a file starts, what it then is, and what to do about it.
_OTHER_FORMATS = (
    ((b"!<arch>\n", b"!<thin>\n"), "an archive", "run `ld -r --whole-archive -o port.o` on it"),
    ((b"\0\0\x03\xf3",), "an Amiga hunk program", _GET_ELF),
    ((b"\0\0\x03\xe7", b"\0\0\x03\xfa"), "an Amiga hunk object", _GET_ELF),
    ((b"\x60\x1a", b"\x60\x1b"), "an Atari TOS program or DRI object", _GET_ELF),
    ((b"HU",), "an X68000 Human68k program", _GET_ELF),
    ((b"\xd0\0",), "an X68000 Human68k object", _GET_ELF),
    ((b"\0\0\x01\x07", b"\0\x01\x01\x07", b"\0\x02\x01\x07"), "an a.out object", _GET_ELF),
    ((b"VOBJ",), "a vasm VOBJ object", _GET_ELF),
    ((b"\x01\x50",), "a 68000 COFF object", _GET_ELF),
    ((b"\x4c\x01",), "a 386 COFF object", _ONLY_68000),
    ((b"BC\xc0\xde",), "LLVM bitcode", "build without -flto"),
)


def is_68000_object(path: Path) -> bool:
    """False for what may be a library for this computer. Known other formats are refused."""
    with path.open("rb") as file:
        start = file.read(20).ljust(20)
    if start.startswith(_ELF):
        kind, machine = struct.unpack_from(">HH" if start[5] == _BIG_ENDIAN else "<HH", start, 16)
        if machine == _M68K and kind != _RELOCATABLE:
            raise InputError(f"this 68000 ELF file is already linked; {_GET_ELF}", path)
        if machine != _M68K and kind == _RELOCATABLE:
            raise InputError(f"this object file is for another processor; {_ONLY_68000}", path)
        return bool(machine == _M68K)
    if start[13:16] == b"\0\4\2":  # its label length, number length and version
        raise InputError(f"this is a IIgs OMF file; {_ONLY_68000}", path)
    for beginnings, name, advice in _OTHER_FORMATS:
        if start.startswith(beginnings):
            raise InputError(f"this is {name}; {advice}", path)
    return False
