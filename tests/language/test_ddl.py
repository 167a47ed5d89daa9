import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adl.ddl import Boolean, Entry, List, Map, Number, String, Void, parse, unparse
from adl.language import AdlError, LexicalError, LimitError, SyntacticalError

keys = st.from_regex(r"[A-Za-z_][A-Za-z0-9_]{0,6}", fullmatch=True).filter(
    lambda key: key not in ("true", "false", "void")
)
numbers = st.from_regex(
    r"[+-]?([0-9]{1,4}(\.[0-9]{0,3})?|\.[0-9]{1,3})([eE][+-]?[0-9]{1,3})?", fullmatch=True
)
trees = st.recursive(
    st.text().map(String) | numbers.map(Number) | st.booleans().map(Boolean) | st.just(Void()),
    lambda values: (
        st.lists(values).map(lambda items: List(tuple(items)))
        | st.lists(st.builds(Entry, keys, values)).map(lambda entries: Map(tuple(entries)))
    ),
    max_leaves=12,
)
pieces = st.sampled_from([*'{}[]:,"\\/*.+-e1 \t\r\n\0', "true", "x", "//", "/*", "*/", "\\u{"])


@given(trees)
def test_print_then_parse_is_the_identity(tree):
    assert parse(unparse(tree)) == tree


def check_result_or_located_error(source):
    try:
        tree = parse(source, "a.adl")
    except AdlError as error:
        assert str(error).startswith(f"a.adl:{error.line}:{error.column}: ")
        assert 0 <= error.place.offset <= len(source)
        assert str(error).replace("\n", "").isprintable()
    else:
        assert parse(unparse(tree)) == tree


@settings(max_examples=200)
@given(st.text() | st.lists(pieces).map("".join))
def test_any_text_gives_a_result_or_a_located_error(source):
    check_result_or_located_error(source)


@given(trees, st.integers(0, 200), st.integers(0, 2), pieces)
def test_a_damaged_document_gives_a_result_or_a_located_error(tree, at, cut, piece):
    source = unparse(tree)
    at %= len(source)
    check_result_or_located_error(source[:at] + piece + source[at + cut :])


@pytest.mark.parametrize("number", ["+0.5", "01", "1.", ".5", "1E+2", "-0", "-.5e-3", "2.e1"])
def test_a_number_keeps_its_text(number):
    assert parse(number) == Number(number)
    assert list(parse(f"[{number},{number}]")) == [Number(number)] * 2


def test_every_escape():
    source = r'"\"\\\b\f\n\r\t\v\0\u{41}\u{00e9}\u{10FFFF} ж // /*"'
    assert parse(source) == String('"\\\b\f\n\r\t\v\0Aé\U0010ffff ж // /*')


def test_comments_blanks_and_trailing_commas_stand_anywhere():
    source = "/* a /* b */{//c\r_/**/:\t[1/**/,2,//\n3,]\r\n,trueish:void,}// end"
    numbers = List((Number("1"), Number("2"), Number("3")))
    assert parse(source) == Map((Entry("_", numbers), Entry("trueish", Void())))


def test_repeated_keys_get_through():
    assert len(parse("{a: 1, a: 2}").entries) == 2


@pytest.mark.parametrize(
    ("source", "column", "words"),
    [
        *[
            (f"[{number}]", 2, "malformed number")
            for number in ["+", ".", "1e", "-e2", "12e+", "1.e"]
        ],
        ("[1, 25e]", 5, "malformed number"),
        ("{a: 1, b: 2e}", 11, "malformed number"),
        (r'{a: 1, b: "\q"}', 12, "unknown escape"),
        ("- 1", 1, "malformed number"),
        ("'a'", 1, "double quotes"),
        ("[1] # a", 5, "comment"),
        ("{a = 1}", 4, "key: value"),
        ("{a: 1;}", 6, "commas"),
        ("1 / 2", 3, "'/'"),
        ("[\f]", 2, "U+000C"),
        ("[\v]", 2, "U+000B"),
        ("[\xa0]", 2, "U+00A0"),
        ("1 /* a", 3, "never closed"),
        ('["a\nb"]', 2, "not closed"),
        ('"a\\', 1, "not closed"),
        ('"a\tb"', 3, "U+0009"),
        (r'"a\/"', 3, "unknown escape"),
        (r'"\'"', 2, "unknown escape"),
        (r'"\u0041"', 2, "braces"),
        (r'"\u{}"', 2, "braces"),
        (r'"\u{0000041}"', 2, "braces"),
        (r'"\u{110000}"', 2, "not a Unicode character"),
        (r'"\u{D800}"', 2, "not a Unicode character"),
    ],
)
def test_lexical_errors(source, column, words):
    with pytest.raises(LexicalError) as caught:
        parse(source)
    assert (caught.value.line, caught.value.column) == (1, column)
    assert words in caught.value.cause


@pytest.mark.parametrize(
    ("source", "column", "words"),
    [
        ("", 1, "empty"),
        ("// nothing", 1, "empty"),
        ('{"x": 1}', 2, "keys take no quotes"),
        ("{true: 1}", 2, "expected a key"),
        ("[null]", 2, "double quotes"),
        ("[True]", 2, "write true"),
        ("[0x10]", 3, "expected ',' or ']'"),
        ("[1x]", 3, "found 'x'"),
        ("[1 2]", 4, "expected ',' or ']'"),
        ('["a" "b"]', 6, "found a string"),
        ("{a: 1 b: 2}", 7, "expected ',' or '}'"),
        ("{a: 1, 2}", 8, "expected a key"),
        ("[a: 1]", 2, "found 'a'; a string needs double quotes"),
        ("{a: b: 1}", 5, "found 'b'"),
        ("{a: 1, b: truth}", 11, "found 'truth'"),
        ("{a 1}", 4, "expected ':'"),
        ("[,]", 2, "expected a value"),
        ("{,}", 2, "expected a key"),
        ("[1,,]", 4, "expected a value"),
        ("[{a: 1]", 7, "found ']'"),
        ("[1, {a: 1", 5, "'{' is never closed"),
        ("{},", 3, "after the end"),
        ("{} {}", 4, "in a list"),
    ],
)
def test_syntactical_errors(source, column, words):
    with pytest.raises(SyntacticalError) as caught:
        parse(source)
    assert (caught.value.line, caught.value.column) == (1, column)
    assert words in caught.value.cause


@pytest.mark.parametrize("end", ["\n", "\r", "\r\n"])
def test_an_error_shows_its_line_whatever_ends_it(end):
    with pytest.raises(LexicalError) as caught:
        parse(end.join(["\ufeff{", "", "\tred: $5,", "}"]), "a.adl")
    assert str(caught.value).splitlines() == [
        "a.adl:3:7: unexpected character '$'",
        "    red: $5,",
        "         ^ lexical error",
    ]


def test_a_huge_line_is_shown_in_part():
    with pytest.raises(LexicalError) as caught:
        parse("[" + "1, " * 10_000 + "$" + ", 1" * 10_000)
    assert caught.value.column == 30_002
    assert len(str(caught.value)) < 500


def test_each_number_of_a_long_list_has_its_place():
    items = list(parse("[" + ",\n ".join(map(str, range(9000))) + "]"))
    assert [(item.text, item.place.line, item.place.column) for item in items] == [
        (str(number), number + 1, 2) for number in range(9000)
    ]


def test_each_entry_of_a_long_map_has_its_place():
    values = [r'"x: 1, \"y\": 2"', "-1.5e3", "true", "void", "[]", "/* aside */ 1", "1" * 50] * 30
    entries = parse("{" + ",\n ".join(f"key : {value}" for value in values) + "}").entries
    assert [entry.value for entry in entries] == [parse(value) for value in values]
    assert [(entry.place.line, entry.place.column) for entry in entries] == [
        (line + 1, 2) for line in range(len(values))
    ]
    assert [entry.value.place.column for entry in entries[:7]] == [8, 8, 8, 8, 8, 20, 8]


def test_nesting_stops_at_64():
    assert parse("[" * 64 + "]" * 64).kind == "a list"
    with pytest.raises(LimitError, match="limit of 64") as caught:
        parse("[{a:" * 1_000_000)
    assert caught.value.column == 129


@pytest.mark.parametrize("before", ["{a: ", "[1, ", "{a: 1, b: "])
def test_a_9000_digit_number_is_refused(before):
    with pytest.raises(LimitError, match="limit of 400") as caught:
        parse(before + "7" * 9000)
    assert caught.value.column == len(before) + 1
