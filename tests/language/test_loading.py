import gc
import os
import re

import pytest
from click.testing import CliRunner

from adl import art
from adl.language import AdlError, AdlErrors, ExistsError, LexicalError, LimitError, load
from adl.language.types import BUILT_IN
from tests.language.helper import asset, color, gain, text
from tests.language.test_graphs import instance, template
from tools.commands.assets import assets

FILL = "PixelBufferOperations.FillOperation"


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else text(content).encode())
        return path

    return write


def names(definitions):
    return [definition.name for definition in definitions]


def test_a_folder_is_one_batch_in_a_stable_order(write, tmp_path):
    write("b/deep/z.ADL", [color("z"), color("y")])
    write("a.Adl", asset(FILL, "fill", color="y"))
    write("notes.txt", b"not ADL")
    write("._a.adl", b"\0\5\26\7")
    assert names(load(tmp_path)) == ["fill", "z", "y"]


def test_hidden_folders_and_environments_are_passed_over_unless_named(write, tmp_path):
    for folder in ("own", ".git", "venv/share", "conda", "lib/site-packages/other"):
        write(f"{folder}/a.adl", color(folder))
    write("venv/pyvenv.cfg", b"")
    write("conda/conda-meta/history", b"")
    assert names(load(tmp_path)) == ["own"]
    assert names(load(tmp_path / ".git")) == [".git"]


@pytest.mark.skipif(os.name == "nt", reason="making a link needs a privilege")
def test_linked_folders_are_read_once(write, tmp_path):
    own = write("own/a.adl", asset(FILL, "fill", color="ink")).parent
    (own / "common").symlink_to(write("common/ink.adl", color("ink")).parent)
    (own / "loop").symlink_to(own)
    assert names(load(own)) == ["fill", "ink"]


def test_a_byte_order_mark_and_crlf_are_ordinary(write):
    saved = b"\xef\xbb\xbf// ink\r\n" + text(color("é")).replace(", ", ",\r\n").encode()
    assert names(load(write("a.adl", saved))) == ["é"]


@pytest.mark.parametrize(("encoding", "line"), [("utf-16", 1), ("cp1252", 2)])
def test_another_encoding_is_named_as_the_cause(write, encoding, line):
    with pytest.raises(LexicalError, match="save the file as UTF-8") as caught:
        load(write("a.adl", f"\n{text(color('é'))}".encode(encoding)))
    assert caught.value.line == line


def test_nothing_to_read_is_an_error(tmp_path):
    with pytest.raises(AdlError, match=r"no \.adl file"):
        load(tmp_path)
    with pytest.raises(AdlError, match="no such file or folder"):
        load(tmp_path / "missing.adl")


def test_a_file_past_16_mib_is_refused(write):
    with pytest.raises(LimitError, match="limit of 16 MiB"):
        load(write("a.adl", b" " * (2**24 + 1)))


def test_with_paths_supply_only_what_is_lacking(write):
    own = write(
        "own/a.adl", [color("ink", 1), *(asset(FILL, n, color=n[1:]) for n in ("+ink", "+sky"))]
    )
    first = write("first.adl", [color("ink", 2), color("sky", 2), gain("unused", "nowhere")])
    second = write("second.adl", color("sky", 3))
    _, ink, sky = load(own, [own.parent, first, second])
    assert (ink.color.target.red, sky.color.target.red) == (1, 2)


def test_with_paths_supply_templates_and_instances(write):
    library = write("library.adl", [template(), instance("Theirs"), color("ink")])
    own = write("own.adl", [instance("Mine"), gain("quiet", "Theirs.out")])
    assert names(load(own, [library])) == ["quiet", "Mine.out"]


def test_a_name_in_two_files_names_both(write, tmp_path):
    write("a.adl", color("ink"))
    write("b.adl", color("ink"))
    with pytest.raises(ExistsError, match=r"b\.adl:1:23: .* already defined, at .*a\.adl:1:23"):
        load(tmp_path)


def test_one_run_gives_every_error_and_no_echo_of_any(write, tmp_path):
    write("a.adl", b'{type: "Color", name: "broken" red: 1}')
    write("b.adl", [color("bright", 256, "2"), color("ink"), instance(graph="none")])
    write("c.adl", [asset(FILL, f"+{name}", color=name) for name in ("broken", "bright", "inc")])
    write("d.adl", [gain("g", "I.out"), gain("loop", "loop")])
    write("e.adl", [1, 2, 3])
    with pytest.raises(AdlErrors) as caught:
        load(tmp_path)
    assert [
        (error.file[-5:], error.line, type(error).__name__) for error in caught.value.errors
    ] == [
        ("a.adl", 1, "SyntacticalError"),
        ("b.adl", 1, "ConversionError"),
        ("b.adl", 1, "SemanticalError"),
        ("b.adl", 3, "SemanticalError"),
        ("c.adl", 3, "NotFoundError"),
        ("d.adl", 2, "SemanticalError"),
        ("e.adl", 1, "SemanticalError"),
    ]
    assert all(str(error) in str(caught.value) for error in caught.value.errors)


def test_a_stray_item_hides_nothing_that_follows_it(write):
    path = write("a.adl", [asset(FILL, "fill", color="ink"), 7, "x", color("ink"), color("a", 256)])
    with pytest.raises(AdlErrors) as caught:
        load(path)
    assert [(error.line, error.cause) for error in caught.value.errors] == [
        (2, "a definition is a map, not a number"),
        (5, "red must be from 0 to 255"),
    ]


def test_a_faulty_definition_does_not_hide_missing_names_that_begin_with_its_own(write):
    path = write("a.adl", [color("Ink", 256), asset(FILL, "fill", color="Ink.Blue")])
    with pytest.raises(AdlErrors, match=r'"Ink\.Blue" is not defined'):
        load(path)


def test_the_examples_use_every_type(examples):
    definitions = load(examples / "assets")
    assert {type(definition) for definition in definitions} == set(BUILT_IN)
    assert not [objection for each in definitions for objection in each.objections()]


def test_the_command_lists_definitions_as_plain_text_and_warns(write):
    own = write("a.adl", asset("DSP.LowPass", "\x1b[31m", input="hiss", cutoff=0))
    library = write("b.adl", asset("DSP.WhiteNoise", "hiss"))
    result = CliRunner().invoke(assets, [str(own), "--with", str(library)])
    assert result.exit_code == 0
    assert result.stdout.splitlines() == [
        f"\\u{{1B}}[31m  DSP.LowPass  {own}:1:29",
        "1 definition, all linked",
    ]
    assert "cutoff must be above 0" in result.stderr


def test_the_corpus(corpus):
    failures = {}
    for folder in (corpus / "adl").iterdir():
        try:
            assert folder.is_file() or load(folder)
        except AdlError as error:
            failures[folder.name] = str(error)
    assert sorted(failures) == ["new-text-rendering", "post-v0.2-ui-tabs"]
    assert "TextureColorModel.adl:4:10: " in failures["new-text-rendering"]
    assert "is not defined" in failures["new-text-rendering"]
    assert 'TabBar.adl:2:10: "UI.Panel" is a type from a later' in failures["post-v0.2-ui-tabs"]


def test_a_failed_load_leaves_the_garbage_collector_running(write):
    with pytest.raises(AdlError):
        load(write("a.adl", b"{"))
    assert gc.isenabled()


def test_the_manuals_examples_draw_without_a_note(write, examples):
    page = (examples.parent / "docs" / "adl.md").read_text("utf-8")
    model, widget = re.findall(r"^```adl\n(.*?)^```", page, re.M | re.S)
    for source, name in (model, "Cube"), (widget, "Options"):
        artwork = art.load(write("example.adl", source.encode()), name, frames=1)
        assert artwork.sprite().mask.any()
        assert not artwork.drawable.notes
