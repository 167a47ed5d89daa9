"""Reads symbols and DWARF lines from an ELF file. This module needs pyelftools."""

import os
from collections.abc import Iterator, Mapping
from pathlib import PurePath

from elftools.dwarf.lineprogram import LineProgram
from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

from conformance.machine_code.symbols import Line, Symbol


def read_symbols(elf: ELFFile, placed: Mapping[int, int] | None = None) -> Iterator[Symbol]:
    """For a relocatable file, `placed` has the address that each section number was given."""
    table = elf.get_section_by_name(".symtab")
    if not isinstance(table, SymbolTableSection):
        return
    flags = [section["sh_flags"] for section in elf.iter_sections()]
    for symbol in table.iter_symbols():
        section = symbol["st_shndx"]
        named = symbol.name and not symbol.name.startswith(("$", ".L"))  # assemblers' own marks
        if named and isinstance(section, int) and flags[section] & SH_FLAGS.SHF_ALLOC:
            address = symbol["st_value"] + (placed[section] if placed else 0)
            is_code = bool(flags[section] & SH_FLAGS.SHF_EXECINSTR)
            yield Symbol(address, symbol["st_size"], symbol.name, is_code)


def read_lines(elf: ELFFile) -> Iterator[Line]:
    """The file's debugging sections must be relocated already, as a linker leaves them."""
    if not elf.has_section(".debug_line"):
        return
    dwarf = elf.get_dwarf_info(relocate_dwarf_sections=False)
    for unit in dwarf.iter_CUs():
        program = dwarf.line_program_for_CU(unit)
        if program is None:
            continue
        files = _file_names(program)
        for entry in program.get_entries():
            state = entry.state
            if state and state.end_sequence:
                yield Line(state.address, "", 0)
            elif state and state.line:  # code that the compiler made up joins the line before it
                yield Line(state.address, files[state.file], state.line)


def _file_names(program: LineProgram) -> dict[int, str]:
    """As the compiler was given them. Folder 0 is the one that it ran in."""
    first = 0 if program["version"] >= 5 else 1
    folders = dict(enumerate(map(os.fsdecode, program["include_directory"]), first)) | {0: ""}
    return {
        number: str(PurePath(folders[entry.dir_index], os.fsdecode(entry.name)))
        for number, entry in enumerate(program["file_entry"], first)
    }
