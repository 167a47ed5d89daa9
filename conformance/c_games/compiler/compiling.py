"""One C file to one object.

    preprocess -> (retype for a 16-bit int) -> intermediate form -> adjust it -> optimize

Preprocessing is done every time, since its output is what a build is cached by.
"""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from conformance.c_games import sixteen_bit
from conformance.c_games.compiler import flags, intermediate, toolchain
from conformance.c_games.compiler.casts import hide_alignment
from conformance.c_games.compiler.toolchain import INCLUDE_FOLDER, BuildError
from conformance.c_games.image import Remark
from conformance.c_games.models import CModel
from conformance.c_games.settings import Settings

_MARKER = re.compile(r'^# \d+ "((?:[^"\\]|\\.)*)".*\n', re.MULTILINE)
_WARNING = re.compile(r"^(.+?):(\d+): warning: (.*) \[-W([\w-]+)\]$", re.MULTILINE)
_CLASH = re.compile(
    r"error: (?:conflicting types for|static declaration of|redefinition of) '(\w+)'"
)
_MISSING_FROM_JOEYLIB = re.compile(r"error: .*'(?:joey/.*' file not found|jl[A-Z]|JL_)")
_STUB_ADVICE = (
    "joey has only JoeyLib's surface calls. Supply stubs for the rest: "
    "headers in a folder named with -I, and functions in another .c file."
)
_ONE_LINE_EACH = ("-fno-caret-diagnostics", "-fno-show-column")
_FROM_TEXT = ("-x", "cpp-output", "-")


@dataclass(frozen=True)
class Unit:
    code: bytes
    remarks: tuple[Remark, ...] = ()
    uses_floats: bool = False


def _read_source(action: str, source: Path, model: CModel, settings: Settings) -> str:
    name = str(source)
    try:
        text, _ = toolchain.run(
            "clang",
            action,
            *flags.language(model),
            *model.flags,
            *flags.preprocessor(model, settings.shared_rand),
            *(f"-I{folder}" for folder in settings.include_folders),
            *(f"-D{define}" for define in settings.defines),
            *("-x", "c", f".{os.sep}{name}" if name.startswith(("-", "@")) else name),
        )
    except BuildError as error:
        if _MISSING_FROM_JOEYLIB.search(str(error)):
            raise BuildError(f"{error}\n{_STUB_ADVICE}") from None
        raise
    return text.decode("latin-1")


def preprocess(source: Path, model: CModel, settings: Settings) -> str:
    return _read_source("-E", source, model, settings)


def _marked_file(marker: str) -> Path:
    """A marker spells its file as a C string, with each byte past ASCII in octal."""
    return Path(os.fsdecode(marker.encode("latin-1").decode("unicode_escape").encode("latin-1")))


def files_read(text: str) -> set[Path]:
    """The game's own files that went into a preprocessed text."""
    named = {_marked_file(name) for name in set(_MARKER.findall(text))}
    ours = (INCLUDE_FOLDER, toolchain.zig_folder())
    return {file for file in named if file.is_file() and not any(map(file.is_relative_to, ours))}


def compile_text(text: str, source: Path, model: CModel, settings: Settings) -> Unit:
    try:
        return _compile(text, model)
    except BuildError as error:
        freed = _free_names(text, set(_CLASH.findall(str(error))))
        if freed != text:
            return _compile(freed, model)
        # If the file itself is at fault, the compiler says so best with the file in hand.
        _read_source("-fsyntax-only", source, model, settings)
        if model.has_short_int:
            raise BuildError(
                str(error).replace(": error: ", ": error with a 16-bit int: ")
            ) from None
        raise


def _free_names(text: str, names: set[str]) -> str:
    """Take names out of our C library's headers, for a game that has its own `round` or `itoa`."""
    if not names:
        return text
    taken = re.compile(rf"\b(?:{'|'.join(names)})\b")
    pieces, markers = [], list(_MARKER.finditer(text))
    for marker, end in zip(markers, [*(each.start() for each in markers[1:]), None], strict=True):
        body = text[marker.end() : end]
        if _marked_file(marker[1]).parent in (INCLUDE_FOLDER, INCLUDE_FOLDER / "sys"):
            body = taken.sub(r"__library_\g<0>", body)
        pieces += [marker[0], body]
    return "".join(pieces)


def _compile(text: str, model: CModel) -> Unit:
    def syntax_tree(text: str) -> bytes:
        """It is still wanted if there are errors: they are reported by the next step."""
        dump = ("-fsyntax-only", "-ffreestanding", "-ferror-limit=0", "-Xclang", "-ast-dump=json")
        arguments = [*flags.language(model), *model.flags, *dump, *_FROM_TEXT]
        return toolchain.attempt("clang", *arguments, text=text).stdout

    if model.has_short_int:
        text = sixteen_bit.rewrite(text, syntax_tree)
    if model.minds_odd_addresses:
        text = hide_alignment(text)
    try:
        made, said = toolchain.run(
            "clang",
            *flags.checked(model),
            *(f"-W{name}" for name in (*flags.WARNINGS, *flags.HINTS)),
            *(["-Wcast-align"] if model.minds_odd_addresses else []),
            *(f"-Wno-error={name}" for name in flags.HINTS),
            *("-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-o", "-"),
            *_ONE_LINE_EACH,
            *_FROM_TEXT,
            text=text,
        )
    except BuildError as error:
        errors = [line for line in str(error).splitlines() if "error: " in line]
        raise BuildError(sixteen_bit.plain_types("\n".join(errors) or str(error))) from None
    form = intermediate.adjust(made.decode("latin-1"), model)
    remarks = tuple(_remarks(said, intermediate.checked_lines(form)))
    code, _ = toolchain.run(
        "clang",
        *flags.language(model),
        *flags.OPTIMIZER,
        *flags.POINTER_CHECKS,
        "-c",
        "-o",
        "-",
        "-x",
        "ir",
        "-",
        text=form,
    )
    return Unit(code, remarks, intermediate.uses_floats(form))


def _remarks(said: str, checked_lines: set[int]) -> Iterator[Remark]:
    for file, line, what, name in _WARNING.findall(said):
        is_hint = name not in flags.WARNINGS
        # A check at run time says it better, and only if the line is reached.
        if is_hint or int(line) not in checked_lines:
            text = re.sub(r"(?<=\d)'(?=\d)", "", sixteen_bit.plain_types(what))
            if name == "cast-align":
                text = re.sub(r".* to ('.*?').*", r"byte order matters in a cast to \1", text)
            yield Remark(str(Path(file)), int(line), text, is_hint)
