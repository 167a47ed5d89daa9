import pytest

from adl import ddl
from adl.language import (
    AdlErrors,
    Color,
    Context,
    Definition,
    Definitions,
    ExistsError,
    FillOperation,
    NotFoundError,
    Reference,
    SemanticalError,
)
from adl.language.values import Natural8
from tests.language.helper import asset, color, gain, linked, read, text

FILL = FillOperation.type_name


def test_a_second_definition_of_a_name_is_refused_or_skipped():
    context, definitions = Context(), Definitions()
    first = context.read_string(definitions, text(color("ink", 1)))
    with pytest.raises(ExistsError, match="already defined, at <text>:1:"):
        context.read_string(definitions, text(color("ink", 2)))
    assert context.read_string(definitions, text(color("ink", 2)), skip_existing=True) is first
    batch = ddl.parse(text([color("ink", 3), color("new")]))
    assert context.read_batch(definitions, [batch], skip_existing=True) == [definitions["new"]]
    assert definitions["ink"].red == 1
    assert definitions.get("missing") is None


@pytest.mark.parametrize("source", ["[]", "1", '"a"', "void"])
def test_one_asset_is_a_map(source):
    with pytest.raises(SemanticalError, match="a definition is a map"):
        Context().read_string(Definitions(), source)


def test_a_failed_link_can_be_mended_and_linking_is_idempotent():
    definitions = read(asset(FILL, "fill", color="ink"))
    fill = definitions["fill"]
    with pytest.raises(RuntimeError, match="not been linked"):
        _ = fill.color.target
    for _ in range(2):
        with pytest.raises(NotFoundError):
            definitions.link()
    ink = definitions.add(Color(name="ink", red=1, green=2, blue=3))
    for _ in range(2):
        definitions.link()
        assert fill.color.target is ink
    assert fill.color.resolve(Definitions()) is ink


def test_one_definition_links_only_what_it_leads_to():
    definitions = read(gain("a", "b"), gain("b", "c"), asset("DSP.WhiteNoise", "c"), gain("x", "y"))
    definitions["a"].link()
    assert definitions["b"].input.target is definitions["c"]


def test_the_suggestion_is_of_the_type_needed():
    with pytest.raises(NotFoundError, match=r'did you mean "Ink\.Blue"'):
        linked(
            asset(FILL, "fill", color="Ink.Bleu"),
            asset("DSP.WhiteNoise", "Ink.Bleu2"),
            *(color(f"Ink.{number}") for number in range(100)),
            color("Ink.Blue"),
        )


def test_every_cycle_is_reported_each_time():
    definitions = read(gain("a", "b"), gain("b", "a"), gain("self", "self"))
    for _ in range(2):
        with pytest.raises(AdlErrors) as caught:
            definitions.link()
        assert [(error.line, error.cause) for error in caught.value.errors] == [
            (2, 'reference cycle: "a" -> "b" -> "a"'),
            (3, 'reference cycle: "self" -> "self"'),
        ]


def test_a_long_cycle_is_told_briefly():
    with pytest.raises(SemanticalError) as caught:
        linked(*(gain(f"n{number}", f"n{(number + 1) % 50}") for number in range(50)))
    assert caught.value.cause == 'reference cycle: "n0" -> "n1" -> ... -> "n49" -> "n0"'


def test_a_new_type_is_one_declaration():
    class Lamp(Definition):
        type_name = "Game.Lamp"
        glow_color: Reference[Color]
        reach: Natural8 = 4

    context, definitions = Context(), Definitions([Color(name="ink", red=1, green=2, blue=3)])
    context.register(Lamp.type_name, Lamp.read)
    source = text(asset("Game.Lamp", "lamp", glowColor="ink"))
    lamp = context.read_string(definitions, source)
    lamp.link()
    assert (lamp.glow_color.target.rgb, lamp.reach) == ((1, 2, 3), 4)
    with pytest.raises(ExistsError):
        context.register("Color", Lamp.read)
    with pytest.raises(SemanticalError, match="unknown type"):
        Context().read_string(Definitions(), source)
