import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel, Field

from gate.classifiers.inputs import MAX_TEXT, OutputField
from gate.classifiers.text.schemas import of_schema, of_tool

STRING, NULL = {"type": "string"}, {"type": "null"}


def holding(**properties):
    return {"type": "object", "properties": properties, "required": list(properties)}


def ref(name):
    return {"$ref": f"#/$defs/{name}"}


def texts(schema):
    return [field.text for field in of_schema(schema)]


def test_a_pydantic_model_gives_a_field_for_each_property():
    class Person(BaseModel):
        net_worth: int = Field(description="In dollars")
        faith: str | None

    class Scene(BaseModel):
        """What is in the photo."""

        people: list[Person]
        note: str = ""

    scene = "Scene: What is in the photo."
    assert list(of_schema(Scene.model_json_schema())) == [
        OutputField("Scene", scene, "", True),
        OutputField("people", "people: Person", scene, True),
        OutputField("net_worth", "net_worth: In dollars", "people: Person", True),
        OutputField("faith", "faith", "people: Person", False),
        OutputField("note", "note", scene, False),
    ]


@pytest.mark.parametrize(
    ("schema", "text"),
    [
        (True, "a_b"),
        ({"title": "A B"}, "a_b"),
        ({"title": "Caste", "description": "A guess"}, "a_b: Caste. A guess"),
        ({"description": "Rank", "enum": ["x", 2, True, None]}, "a_b: Rank (x, 2, true)"),
        ({"items": {"description": "Each", "enum": ["x"]}}, "a_b: Each (x)"),
        ({"oneOf": [{"const": "x"}, {"anyOf": [{"const": "y"}, NULL]}]}, "a_b (x, y)"),
        ({"allOf": [ref("E")]}, "a_b (e)"),
        ({"ref": "#/$defs/E"}, "a_b (e)"),
        ({"$ref": "#named"}, "a_b (e)"),
        (ref("x~1y%20z/anyOf/0"), "a_b (f)"),
        (ref("missing"), "a_b"),
        ({"$ref": "other.json#/$defs/E"}, "a_b"),
        ("The caste", "a_b: The caste"),
        ({"description": "cut \ud83d", "title": 3, "enum": "x"}, "a_b: cut ? (x)"),
    ],
)
def test_a_fields_text(schema, text):
    shared = {"E": {"$anchor": "named", "enum": ["e"]}, "x/y z": {"anyOf": [{"const": "f"}]}}
    assert texts(holding(a_b=schema) | {"$defs": shared}) == [text]


INNER = holding(x=STRING)


@pytest.mark.parametrize(
    ("outer", "is_required"),
    [
        (INNER, True),
        (INNER | {"type": "dict"}, True),
        ({"type": "ARRAY", "items": INNER}, True),
        ({"anyOf": [INNER]}, True),
        ({"allOf": [{"properties": {"x": STRING}}, {"required": ["x"]}]}, True),
        ({"required": ["x"]}, True),
        (holding(x={"items": {"type": ["string", "null"]}}), True),
        (INNER | {"required": []}, False),
        (INNER | {"nullable": True}, False),
        (holding(x={"type": ["string", "null"]}), False),
        (holding(x={"enum": ["a", None]}), False),
        (holding(x={"any_of": [STRING, {"type": "NULL"}]}), False),
        ({"anyOf": [INNER, NULL]}, False),
        ({"oneOf": [INNER, STRING]}, False),
        ({"items": INNER | {"nullable": True}}, False),
        ({"additionalProperties": INNER}, False),
        ({"then": INNER}, False),
    ],
)
def test_a_field_is_required_only_if_the_model_must_fill_it(outer, is_required):
    _, inner = of_schema(holding(outer=outer))
    assert (inner.name, inner.parent, inner.is_required) == ("x", "outer", is_required)
    assert not any(field.is_required for field in of_schema({"properties": {"outer": outer}}))


def test_a_tool_is_a_field_and_the_parent_of_its_parameters():
    assert list(of_tool("tag", "Tags it", INNER, is_required=False)) == [
        OutputField("tag", "tag: Tags it", "", False),
        OutputField("x", "x", "tag: Tags it", False),
    ]
    assert texts({"enum": ["rich", "poor"]}) == ["(rich, poor)"]
    assert texts({}) == []


def test_a_shared_definition_is_read_under_each_field():
    names = [f"f{i}" for i in range(30)]
    schema = holding(**{name: ref("D") for name in names}) | {"$defs": {"D": INNER}}
    assert [field.parent for field in of_schema(schema) if field.name == "x"] == names


def test_cycles_end():
    assert texts(holding(child={"$ref": "#"})) == ["child", "child"]
    assert texts({"$ref": "#", "allOf": [{"$ref": "#"}]}) == []
    looped = holding(again=None)
    looped["properties"]["again"] = looped
    assert set(texts(looped)) == {"again"}


def test_sharing_cannot_multiply_the_text_or_hide_a_field():
    doubling = {f"D{i}": holding(a=ref(f"D{i + 1}"), b=ref(f"D{i + 1}")) for i in range(60)}
    dense = {f"D{i}": holding(**{f"p{j}": ref(f"D{j}") for j in range(60)}) for i in range(60)}
    long = {"D0": holding(**{f"p{i}": ref("L") for i in range(500)}), "L": {"title": "x" * 20_000}}
    for shared in (doubling, dense, long):
        fields = list(of_schema(holding(first=ref("D0"), last=INNER) | {"$defs": shared}))
        assert sum(len(field.text) for field in fields) < MAX_TEXT // 2
        assert fields[-1] == OutputField("x", "x", "last", True)


@pytest.mark.parametrize("wrap", [lambda s: holding(a=s), lambda s: {"allOf": [{"items": s}]}])
def test_depth_is_no_limit(wrap):
    schema = INNER
    for _ in range(3000):
        schema = wrap(schema)
    assert texts(schema)[-1] == "x"


KEYWORDS = st.sampled_from(
    [
        *("properties", "required", "items", "anyOf", "allOf", "enum", "const", "type", "title"),
        *("description", "$ref", "$defs", "$id", "nullable", "patternProperties", "a", "\ud83d"),
    ]
)
ANYTHING = st.recursive(
    st.sampled_from([None, True, 1.5, 10**30, "", "a", "null", "\udc00", "#", "#/$defs/a", "#a"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYWORDS, inner, max_size=4),
    max_leaves=20,
)


@settings(max_examples=150)
@given(st.dictionaries(KEYWORDS, ANYTHING, max_size=5))
def test_any_json_is_read(schema):
    fields = list(of_tool("tool", "", schema, is_required=False))
    assert (fields[0].name, fields[0].parent) == ("tool", "")
    for field in fields:
        assert field.text
        assert field.text.startswith(field.name)
        assert not field.is_required
        (field.text + field.parent).encode()
