import pytest

from adl.limits import MAX_ASSET_BYTES
from adl.scinth import Layer, render
from joey.errors import InputError
from tests.scinth.graphs import load_text

LAMP = """\
name: lamp
shape: {name: Quad}
parameters:
  - {name: on, defaultValue: 1e-05}
  - {name: 12, defaultValue: 010}
vgens:
  - className: RGBOut
    rate: pixel
    inputs:
      - &dim {type: constant, dimension: 1, value: 2E-1}
      - {<<: *dim, value: .4}
      - {<<: *dim, value: .inf}
    outputs: [{dimension: 4}]
"""


def bomb(line):
    return "a0: &a0 {k: v}\n" + "".join(line.format(n + 1, n) for n in range(40))


@pytest.mark.parametrize(
    "text",
    [
        LAMP,
        LAMP.replace("\n", "\r\n"),
        LAMP.encode("utf-8-sig"),
        LAMP.encode("utf-16"),
        f"---\n{LAMP}---\n",
        f"%YAML 1.2\n---\n{LAMP}...\n--- # no more\n",
        LAMP.replace("2E-1", "!!float 0.2") + "made: 2021-02-30\n",
    ],
)
def test_ordinary_yaml(text):
    (lamp,) = load_text(text).values()
    assert lamp.parameters == {"on": 0.00001, "12": 10}
    assert render([Layer(lamp)], (1, 1)).tolist() == [[[51, 102, 255, 255]]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no ScinthDef"),
        ("---\n# nothing\n", "holds no ScinthDef"),
        ("- 1", ":1:1: a ScinthDef must be a map"),
        ("a: 1\n\tb: 2", r":2:1: YAML: .*tab"),
        ("a:\n\t- 2", r":2:1: YAML: .* in the line '\\t- 2'"),
        (b"a: 1\nb: caf\xe9 noir\n", ":2: not UTF-8 text"),
        ("a: !!python/name:os.getcwd", ":1:4: YAML: could not determine a constructor"),
        ("? [a]\n: 1", "unhashable key"),
        (LAMP + LAMP, ":14:1: .*'name' appears twice .* ---"),
        ("a: &a [*a]", r"the alias \*a"),
        (bomb("a{0}: &a{0} [*a{1}, *a{1}]\n"), "MAX_ALIASED_NODES"),
        (bomb("a{0}: &a{0} {{<<: [*a{1}, *a{1}]}}\n"), "MAX_ALIASED_NODES"),
        (bomb("a{0}: &a{0} [[*a{1}]]\n"), "MAX_NESTING"),
        pytest.param("[" * 500, "MAX_NESTING", id="deep"),
        pytest.param("#" * (MAX_ASSET_BYTES + 1), "MAX_ASSET_BYTES", id="large"),
    ],
)
def test_a_bad_file_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        load_text(text)


def test_a_repeated_name_replaces_the_earlier_definition_and_says_so():
    (lamp,) = load_text(f"{LAMP}---\n{LAMP.replace('010', '7')}").values()
    assert lamp.parameters["12"] == 7
    assert lamp.notes == ["the definition at line 15 replaces one of the same name"]


def test_an_unknown_polygon_mode_means_fill_and_says_so():
    (lamp,) = load_text(LAMP + "options: {polygonMode: dots}").values()
    assert (render([Layer(lamp)], (5, 5))[..., 2] == 255).all()
    assert "'dots' at line 14" in lamp.notes[0]


def test_a_long_chain_that_reads_each_vgen_twice():
    link = "{{type: vgen, vgenIndex: {}, outputIndex: 0, dimension: 4}}".format
    vgen = "  - {{className: VMax, rate: pixel, inputs: [{0}, {0}], outputs: [{{dimension: 4}}]}}\n"
    (lamp,) = load_text(LAMP + "".join(vgen.format(link(n)) for n in range(2000))).values()
    assert render([Layer(lamp)], (1, 1)).tolist() == [[[51, 102, 255, 255]]]


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        (
            "options: {polygonmode: line}",
            'options.polygonmode is unknown; did you mean "polygonMode"',
        ),
        ("option: {polygonMode: line}", 'did you mean "options"'),
        ("parameters: [{name: a, defaultValue: 2,5}]", "has a stray 5: a comma ends a value"),
        ("parameters:\n- name: a\n  defaultValue: 2,5", "must be a number, not '2,5'"),
    ],
)
def test_a_slip_that_the_server_would_ignore_is_named(extra, cause):
    with pytest.raises(InputError, match=cause):
        load_text(LAMP.replace("parameters:", "unused:") + extra)


def test_any_other_unknown_key_is_noted_unless_it_holds_anchors():
    (lamp,) = load_text(LAMP + "polygonMode: line\nconstants: [1]").values()
    assert lamp.notes == ["the unknown key 'polygonMode' at line 14 is ignored"]


def test_a_definition_of_too_many_values_is_refused_before_it_is_built(monkeypatch):
    monkeypatch.setattr("adl.scinth.documents.MAX_VALUES", 1000)
    assert load_text("---\n".join([LAMP] * 30))
    with pytest.raises(InputError, match=r"more than 1,000 values \(MAX_VALUES\)"):
        load_text(LAMP + f"junk: [{'0,' * 1000}]")
