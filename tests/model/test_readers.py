"""The readers of instances, questions, rows and arrays take what is valid and name what is not."""

import json
import math
from fractions import Fraction

import pytest
from flint import fmpq

from support.places import FROZEN
from support.small import array, needs, question
from verify.formats.reading import read_text
from verify.model import fields, system
from verify.model.arrays import Listed, Points
from verify.model.certificate import Certificate
from verify.model.errors import AxiomcertError, InputError, LimitError, quoted, within
from verify.model.instance import FORMAT, Instance, Rule, Voter
from verify.model.lazy import SideNames
from verify.model.npy import Array, read_bytes
from verify.model.region_question import RegionQuestion
from verify.model.registry import by_name
from verify.model.system import System


def refuses(words, read, *arguments, **options):
    with pytest.raises(InputError) as caught:
        read(*arguments, **options)
    return words in str(caught.value)


def document(**parts):
    candidates = {"a": [0], "b": [1], "c": [2]}
    return {"format": FORMAT, "candidates": candidates, "voters": [{"direction": [1]}]} | parts


def voting(**voter):
    return {"voters": [voter]}


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ({"format": "other/1", "extra": 1}, "format: expected"),
        ({"voters": []}, "at least one voter"),
        ({"name": ""}, "name: expected text"),
        ({"description": 1}, "description: expected text"),
        ({"name": "a\ud800"}, "not valid Unicode"),
        ({"description": "\udfff"}, "not valid Unicode"),
        ({"groups": [[]]}, "no group has a member"),
        ({"groups": [["a"], ["a"]]}, "appears twice"),
        ({"groups": [["z"]]}, "unknown candidate"),
        ({"candidates": {"a": [0], "b": []}}, "has 0 entries, but candidates['a'] has 1"),
        ({"candidates": {"a": [None]}}, "a finite number or a formula"),
        ({"features": ["x", "y"]}, "expected 1 entries"),
        ({"parameters": {"pi": 1}}, "name of a parameter"),
        ({"parameters": {"1a": 1}}, "name of a parameter"),
        ({"rule": {"ridge": "-0.1"}}, "not negative"),
        ({"rule": {"degree": "all"}}, "or 'free'"),
        ({"rule": {"degree": 0}}, "at least 1"),
        ({"rule": {"degree": 1.5}}, "whole number"),
        ({"rule": {"degree": 101}}, "for the degree"),
        ({"rule": {"norm_bound": 0}}, "positive"),
        ({"rule": {"loss": "y"}}, "rule.loss"),
        (voting(), "exactly one"),
        (voting(direction=[1], ranking=[]), "exactly one"),
        (voting(direction=[1, 2]), "has 2 entries"),
        (voting(direction=[1], weight=0), "positive"),
        (voting(direction=[1], ties=[]), "only a voter with comparisons"),
        (voting(ranking=["a", ["b", "a"]]), "appears twice"),
        (voting(comparisons=[["a"]]), "[winner, loser]"),
        (voting(comparisons=[["a", "b", 0]]), "positive"),
        (voting(comparisons=[["a", "b"]]) | {"groups": [["a"], ["b"]]}, "share no group"),
        (voting(comparisons=[["a", "b"]]) | {"groups": [["c"]]}, "share no group"),
        (voting(comparisons=[["a", "b"]]) | {"groups": [["b"]]}, "share no group"),
        (voting(comparisons=[["a", "b"]]) | {"groups": [["a"]]}, "share no group"),
        (voting(comparisons=[["a", "b"]]) | {"groups": [["c"], ["b"]]}, "share no group"),
        (voting(comparisons=[["a", "b"]]) | {"groups": [["c"], [], ["a"]]}, "share no group"),
    ],
)
def test_a_bad_instance_is_refused(parts, words):
    assert refuses(words, Instance.from_dict, document(**parts))


def test_an_instance_is_read_whole():
    voters = (
        Voter("é", Fraction(1, 2), scores={"a": "k", "b": 2}),
        Voter(comparisons=(("a", "b", 1), ("b", "a", 3)), ties=(("a", "b"),)),
        Voter(ranking=(("c",), ("a", "b"))),
    )
    listed = [voters[0], {"comparisons": [["a", "b"], ["b", "a", 3]], "ties": [["a", "b"]]}]
    parts = {"parameters": {"k": 1}, "groups": [["a", "b"]], "rule": Rule(ridge=Fraction(1, 2))}
    read = Instance.from_dict(document(voters=[*listed, {"ranking": ["c", ["a", "b"]]}], **parts))
    assert (read.voters, read.rule, read.features) == (voters, parts["rule"], ("x1",))
    assert Instance({}, [{"ranking": []}]).features == ()


SPAN = {"parameter": "e", "low": 0, "high": 1, "tolerance": 0}


@pytest.mark.parametrize(
    ("terms", "words"),
    [
        ({"for_all": SPAN | {"high": 0}}, "low end below"),
        ({"for_all": SPAN | {"tolerance": "-0.1"}}, "negative tolerance"),
        ({"for_all": SPAN, "data": "uniform"}, "cannot be combined"),
        ({"rewards": [], "coefficients": []}, "cannot be combined"),
        ({"rewards": [], "scope": "space"}, "cannot be combined"),
        ({"coefficients": [], "scope": "class"}, "cannot be combined"),
        ({"axiom": None, "rewards": []}, "axiom is needed"),
        ({"assume_convex": 1}, "true or false"),
        ({"digits": 0}, "at least 1"),
    ],
)
def test_a_bad_question_is_refused(terms, words):
    assert refuses(words, question, **terms)


@pytest.mark.parametrize(
    "terms",
    [
        {},
        {"axiom": None, "data": "uniform"},
        {"coefficients": ["1/2"], "scope": "space"},
        {"for_all": {key: str(x) for key, x in SPAN.items()}},
    ],
)
def test_a_question_is_written_as_it_was_read(terms):
    written = {"axiom": "po", "digits": 1, "assume_convex": False} | terms
    assert question(**written).to_dict() == written


def test_a_question_about_a_region_needs_a_digit():
    assert refuses("at least 1", RegionQuestion.from_dict, {"parts": [], "digits": 0}, "")


def test_a_certificate_of_another_format_is_refused_as_such():
    assert refuses("format: expected", Certificate.from_dict, {"format": "other/1"})


def rows(**parts):
    given = {"format": system.FORMAT, "features": ["x"], "comparisons": [["2/3"], [0]]}
    return System.from_dict(given | {"strict": [1, 2]} | parts)


def test_rows_are_read_exactly():
    assert [rows().homogeneous(i) for i in range(3)] == [(1, 0), (0, 1), (0, 0)]
    assert [rows().is_strict(i) for i in range(3)] == [True, True, False]
    assert not rows(strict=[]).is_strict(1)
    assert system.scaled([Fraction(1, 2), Fraction(2, 3), 1]) == ((3, 4, 6), 6)
    assert system.primitive([2, -4]) == (1, -2)
    assert refuses("format", rows, format="other/1")
    assert refuses("at least 1", rows, strict=[0])
    assert refuses("distinct names", rows, features=["x", "x"], comparisons=[], strict=[])
    assert refuses("distinct names", rows, features=[], comparisons=[], strict=[])
    needs("REGION_FEATURES", 1, rows)
    needs("DIGITS", 30, lambda: system.scaled([Fraction(1, 2**99)]))


def test_json_keeps_numbers_as_written_and_refuses_repeats():
    assert fields.parse_json(f"[{10**17}, {10**18}]") == [10**17, fields.Numeral(str(10**18))]
    assert refuses("repeated", fields.mapping, fields.parse_json('{"a": 1, "a": 1}'), "")
    assert refuses("line 2", fields.parse_json, "[\n,")
    assert refuses("nesting", fields.parse_json, "[" * 10**5)
    assert refuses("is missing", fields.record, {}, "", ["a"])
    assert refuses("did you mean 'name'", fields.record, {"nme": 1}, "", [], ["name"])
    assert refuses("found null", fields.mapping, None, "")
    assert refuses("expected a list", fields.sequence, "ab", "")
    assert refuses("found 'x'", fields.rational, "x", "")
    needs("JSON_NESTING", 3, lambda: fields.frozen({"a": [{"b": 1}]}, ""))
    needs("DIGITS", 30, lambda: fields.rational(fmpq(2**99), ""))
    with pytest.raises(TypeError, match="immutable"):
        fields.frozen({}, "")["a"] = 1


def test_a_file_that_cannot_be_read_is_refused(tmp_path):
    path = tmp_path / "file"
    for read, limit in ((read_text, "FILE_BYTES"), (read_bytes, "ARRAY_BYTES")):
        assert refuses("cannot be read", read, tmp_path / "absent")
        path.write_bytes(b"abc")
        needs(limit, 3, lambda read=read: read(path))
    assert refuses("not a regular file", read_bytes, tmp_path)
    assert refuses("in the encoding", read_text, path, "none")
    path.write_bytes(b"\na\n\xff")
    assert refuses("line 3", read_text, path)


def test_an_error_keeps_its_kind_and_gains_a_place():
    with pytest.raises(LimitError, match=r"^a: b: why$"), within("a"):
        raise LimitError("b", "why")
    assert [len(quoted("x" * n)) for n in (78, 79)] == [80, 75]


@pytest.fixture
def opened(tmp_path):
    def from_file(rows, kind="<f8"):
        stored = array(rows, kind)
        (tmp_path / stored.file).write_bytes(stored.data)
        return Array.open({"file": stored.file, "sha256": stored.sha256}, "", tmp_path)

    return from_file


def test_an_array_must_be_whole_and_finite(opened):
    data = array([[1, 2]]).data
    assert opened([[1e308, 1e308]]).row(0) == (1e308, 1e308)
    assert refuses("not a matrix", Array, b"")
    assert refuses("not a matrix", Array, data[:8] + b"\0\1" + data[10:])
    assert refuses("not as long", Array, data + b"\0")
    assert refuses("not finite", opened, [[1, math.inf]])


@pytest.mark.parametrize("kind", ["<f4", "<f8"])
@pytest.mark.parametrize("bad", [math.inf, -math.inf, math.nan, -math.nan])
def test_no_place_in_an_array_hides_a_number_that_is_not_finite(kind, bad, opened):
    for place in range(4):
        entries = [bad if i == place else 1 for i in range(4)]
        assert refuses("not finite", opened, [entries[:2], entries[2:]], kind)
    assert opened([[-(2.0**127), 2.0**127]], kind).row(0) == (-(2.0**127), 2.0**127)


def test_an_array_is_read_from_beside_its_instance_and_pinned(tmp_path):
    points, votes = array([[0], [5]]), array([[1, 0, 2]], "<i8")
    pins = [{"file": x.file, "sha256": x.sha256} for x in (points, votes)]
    given = document(candidates=pins[0] | {"names": ["a", "b"]}, **voting(comparisons=pins[1]))
    assert refuses("cannot be read", Instance.from_dict, given, tmp_path)
    for stored in (points, votes):
        (tmp_path / stored.file).write_bytes(stored.data)
    for read in (Instance.from_dict(given), Instance.from_dict(given, tmp_path)):
        assert read == Instance({"a": [0], "b": [5]}, [{"comparisons": [["b", "a", 2]]}])
        assert ("a" in read.candidates, "c" in read.candidates) == (True, False)
        assert isinstance(read.voters[0].comparisons, Listed)
    twice = given | {"voters": given["voters"] * 2}
    needs("COMPARISONS", 2, lambda: Instance.from_dict(twice))
    assert refuses("has changed", Array.open, pins[0] | {"file": votes.file}, "", tmp_path)
    assert refuses("beside this one", Array.open, pins[0] | {"file": "x/y.npy"}, "", tmp_path)


def test_points_need_one_name_each():
    two = array([[0, 1, 2], [3, 4, 5]])
    for names in ("a", "aa", "aab", "abc"):
        assert refuses("2 different names", Points, two, names)
    assert refuses("2 different names", Points, two, SideNames(3))
    assert Points(two, ["a", "b"]).names == ("a", "b")
    assert list(Points(two, SideNames(2))) == ["chosen1", "rejected1"]


@pytest.mark.parametrize(
    "row", [[-1, 0, 1], [0, -1, 1], [2, 0, 1], [0, 2, 1], [1, 1, 1], [0, 1, 0], [0, 1]]
)
def test_a_stored_comparison_needs_two_candidates_and_a_count(row):
    assert refuses("needs", lambda: list(Listed(array([row], "<i4"), ("a", "b"), "")))


def test_stored_comparisons_are_whole_numbers_within_groups():
    assert refuses("whole numbers", Listed, array([[0, 1, 1]]), ("a", "b"), "")
    listed = Listed(array([[0, 1, 1]], "<i4"), ("a", "b", "c"), "")

    def read(**parts):
        return Instance.from_dict(document(**voting(comparisons=listed), **parts))

    assert read(groups=[["a", "b"]]).voters[0].comparisons is listed
    for groups in ([["a"], ["b"]], [["c"]], [["a"]], [["b"]], [["c"], ["a"]], [["c"], ["b"]]):
        assert refuses("share no group", read, groups=groups)
    assert refuses("unknown candidate", read, candidates={"b": [0]})
    listed = Listed(array([[0, 1, 1], [0, 2, 1]], "<i4"), ("a", "b", "c"), "")
    assert refuses("share no group", read, groups=[["a", "b"]])


def test_bytes_that_are_no_text_are_refused():
    assert refuses("not UTF-8", fields.parse_json, b'"\xff"')


def test_only_an_instance_has_an_order_of_candidates():
    document = json.loads((FROZEN / "certificate-2-region.json").read_text())
    assert refuses("is only for candidates", Certificate.from_dict, document | {"order": []})


def test_a_name_is_defined_once():
    assert by_name([("a", 1), ("b", 2)]) == {"a": 1, "b": 2}
    with pytest.raises(AxiomcertError, match="defined twice"):
        by_name([("a", 1), ("a", 2)])
