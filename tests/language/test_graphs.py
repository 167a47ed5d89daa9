import pytest

from adl.language import (
    AdlError,
    Context,
    Definitions,
    ExistsError,
    LimitError,
    NotFoundError,
    SemanticalError,
)
from tests.language.helper import asset, color, gain, linked, read, text

PITCH = asset("Graph.Parameter", "pitch", valueType="Integer32")
TINT = asset("Graph.Parameter", "tint", referenceType="Color")
WAVE = asset("DSP.SineWave", "wave", frequency="pitch")
FILL = "PixelBufferOperations.FillOperation"
BOUND = [{"parameter": "pitch", "value": 330}, {"parameter": "tint", "source": "ink"}]


def output(source="wave", kind="DSP.SineWave", name="out"):
    return asset("Graph.Output", name, referenceType=kind, source=source)


def mix(name, *inputs):
    return asset("DSP.Mix", name, inputs=list(inputs))


def board(first, second):
    return asset(
        "PixelBufferOperations.CheckerboardFillOperation",
        "board",
        firstCheckerColor=first,
        secondCheckerColor=second,
        checkerWidth=1,
        checkerHeight=1,
    )


def buffer(*operations):
    return asset("PixelBuffer", "buffer", width=2, height=2, operations=list(operations))


def template(*more, out=None, name="T"):
    return asset("GraphDefinition", name, nodes=[PITCH, TINT, WAVE, *more, out or output()])


def instance(name="I", bindings=BOUND, graph="T"):
    return asset("GraphInstance", name, graph=graph, bindings=bindings)


def pitched(**binding):
    return instance(bindings=[{"parameter": "pitch", **binding}, BOUND[1]])


def test_generated_names_and_the_order_of_inputs():
    nodes = mix("all", "inner", "wave", "inner"), mix("inner", "wave")
    definitions = linked(
        asset("SampleBuffer", "sound", duration=1, dsp="I.out"),
        instance(),
        instance("J", [{"parameter": "pitch", "value": 2**31 - 1}, BOUND[1]]),
        template(*nodes, out=output("all", "DSP.Mix")),
        color("ink"),
    )
    generated = [
        f"{each}.{end}" for each in "IJ" for end in ("__graph.wave", "out", "__graph.inner")
    ]
    assert [each.name for each in definitions] == ["sound", "ink", *generated]
    inputs = [each.target.name for each in definitions["sound"].dsp.target.inputs]
    assert inputs == ["I.__graph.inner", "I.__graph.wave", "I.__graph.inner"]
    assert definitions["I.__graph.wave"].frequency == 330
    assert definitions["J.__graph.wave"].frequency == 2**31 - 1


def test_colours_come_from_parameters_and_local_nodes():
    nodes = color("own", alpha=0), board("tint", "own"), buffer("board")
    definitions = linked(
        template(*nodes, out=output("buffer", "PixelBuffer")), instance(), color("ink")
    )
    operation = definitions["I.out"].operations[0].target
    assert operation.first_checker_color.target is definitions["ink"]
    assert operation.second_checker_color.target is definitions["I.__graph.own"]
    assert definitions["I.__graph.own"].alpha == 0


def test_the_colour_of_a_fill_is_not_a_local_name():
    fill = asset(FILL, "fill", color="ink")
    definitions = linked(template(fill, color("ink")), instance(), color("ink"))
    assert definitions["I.__graph.fill"].color.target is definitions["ink"]
    with pytest.raises(NotFoundError, match=r'"tint" is not defined.*outside the graph'):
        linked(template({**fill, "color": "tint"}), instance(), color("ink"))


def test_the_type_of_an_output_is_not_compared_with_its_source():
    definitions = linked(template(out=output("wave", "PixelBuffer")), instance(), color("ink"))
    assert definitions["I.out"].type_name == "DSP.SineWave"


def test_the_type_of_a_bound_definition_is_checked_by_linking():
    definitions = read(template(board("tint", "tint")), instance(), asset("DSP.WhiteNoise", "ink"))
    with pytest.raises(SemanticalError, match="a Color is needed"):
        definitions.link()


def test_a_binding_may_name_what_the_container_already_holds():
    assert "I.out" in read(template(), instance(), into=read(color("ink")))


REFUSALS = [
    ([template(name="")], "name must not be empty"),
    ([template(), instance("")], "name must not be empty"),
    ([asset("GraphDefinition", "T")], "needs nodes"),
    ([template(), asset("GraphInstance", "I", graph="T")], "needs bindings"),
    ([template(5)], "nodes holds maps"),
    ([template({"type": "Color"})], "needs a type and a name"),
    ([template(WAVE)], 'already has a node named "wave"'),
    ([template(out=output(name="wave"))], 'already has a node named "wave"'),
    ([template(name="A.__graph")], "reserved"),
    ([template(color("__graph"))], "reserved"),
    ([template(), instance("__graph.x")], "reserved"),
    ([color("I.__graph.wave")], "reserved"),
    ([template(out=color("last"))], "exactly one Graph.Output, but this one has 0"),
    ([template(output(name="second"))], "exactly one Graph.Output, but this one has 2"),
    ([template(out=output(kind="Color"))], "referenceType must be"),
    ([template(out=output("wav"))], 'ordinary node of this graph; did you mean "wave"'),
    ([template(out=output("pitch"))], "ordinary node"),
    ([template(asset("Graph.Parameter", "p"))], "either referenceType or valueType"),
    ([template({**PITCH, **TINT, "name": "p"})], "either referenceType or valueType"),
    ([template({**TINT, "name": "p", "referenceType": "DSP.Mix"})], 'must be "Color"'),
    ([template({**PITCH, "name": "p", "valueType": "Real32"})], 'must be "Integer32"'),
    ([template({**PITCH, "name": "p", "default": 1})], "has no entry default"),
    ([template(gain("g", "wave"))], 'cannot hold a "DSP.Gain"'),
    ([template(asset("DSP.LowPass", "l", input="wave", cutoff=1))], "cannot hold"),
    ([template(instance("nested"))], 'cannot hold a "GraphInstance"'),
    ([template(mix("m", "outside")), asset("DSP.WhiteNoise", "outside")], "no node or parameter"),
    ([template(board("ink", "tint"))], 'no node or parameter "ink"'),
    ([template(mix("m", "out"))], "is the graph's output"),
    ([template(mix("m", "pitch"))], "but a DSP node is needed"),
    ([template(board("tint", "wave"))], "but a Color is needed"),
    ([template(buffer("tint"))], "but a pixel buffer operation is needed"),
    ([template({**WAVE, "name": "w", "frequency": "tint"})], "Integer32 parameter is needed"),
    ([template(mix("a", "b"), mix("b", "a"))], 'cycle: "a" -> "b" -> "a"'),
    ([template(mix("m")), instance()], "inputs must not be empty"),
    ([template({**WAVE, "name": "w", "frequency": 5}), instance()], "frequency must name"),
    ([template(), instance(graph="t")], 'no graph "t"; did you mean "T"'),
    ([template(), instance(bindings=BOUND[:1])], '"tint" has no binding'),
    ([template(), instance(bindings=[*BOUND, BOUND[0]])], "bound twice"),
    ([template(), instance(bindings=[*BOUND, {"parameter": "pich"}])], 'did you mean "pitch"'),
    ([template(), instance(bindings=["pitch"])], "bindings holds maps"),
    ([template(), instance(bindings=[BOUND[0], {**BOUND[1], "source": "inc"}])], "not defined"),
    ([template(), instance(bindings=[BOUND[0], {"parameter": "tint", "value": 1}])], "with source"),
    ([template(), pitched(source="ink")], "with value"),
    ([template(), pitched(source="ink", value=1)], "with value"),
    ([template(), pitched()], "with value"),
    ([template(), pitched(value=0)], "frequency must be at least 1"),
    *[([template(), pitched(value=bad)], "Integer32") for bad in (-1, 1.5, 2**31, "5", True)],
    ([PITCH], "belongs in the nodes of a graph"),
]


@pytest.mark.parametrize(("assets", "words"), REFUSALS, ids=[words for _, words in REFUSALS])
def test_a_refusal_is_located_and_leaves_the_container_as_it_was(assets, words):
    definitions = read(color("before"))
    with pytest.raises(SemanticalError, match=words) as caught:
        read(color("ink"), *assets, into=definitions)
    assert caught.value.file == "test.adl"
    assert [each.name for each in definitions] == ["before"]


@pytest.mark.parametrize("clash", [color("I.out"), template(), instance()])
def test_a_name_that_exists_is_refused(clash):
    with pytest.raises(ExistsError):
        read(color("ink"), template(), instance(), clash)


def test_a_fault_in_a_template_is_told_once_however_many_instances_it_has():
    with pytest.raises(AdlError) as caught:
        read(color("ink"), template(color("c", red=256)), instance(), instance("J"))
    assert caught.value.cause == "red must be from 0 to 255"


def test_graph_forms_are_not_ordinary_assets():
    with pytest.raises(SemanticalError, match="only in a batch"):
        Context().read_string(Definitions(), text(template()))


def test_instances_cannot_multiply_a_template_without_limit():
    instances = [instance(f"I{number}") for number in range(300)]
    with pytest.raises(LimitError, match="limit of 500,000"):
        read(color("ink"), template(mix("m", *["wave"] * 2000)), *instances)
