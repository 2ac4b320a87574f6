"""Hypothesis strategies for small instance documents, rich in ties and degeneracy."""

from hypothesis import strategies as st

from support import oracle

SMOOTH = list(oracle.LOSSES)


@st.composite
def voters(draw, names, groups, dimension):
    kind = draw(st.sampled_from(["direction", "scores", "ranking", "comparisons"]))
    some = draw(st.permutations(names))[draw(st.sampled_from([0, 0, 0, 1])) :]
    if kind == "direction":
        body = draw(st.lists(st.integers(-3, 3), min_size=dimension, max_size=dimension))
    elif kind == "scores":
        body = {name: draw(st.integers(0, 5)) for name in some}
    elif kind == "ranking":
        body = [some[:2], *some[2:]] if draw(st.integers(0, 4)) == 4 else some
    else:
        pairs = [[a, b] for group in groups for a in group for b in group if a != b]
        listed = draw(st.lists(st.sampled_from(pairs), min_size=2, max_size=8))
        body = [pair + draw(st.sampled_from([[], [], [2], ["1/2"]])) for pair in listed]
    return {kind: body, "weight": draw(st.sampled_from([1, 1, 2, 3, "1/2"]))}


@st.composite
def documents(draw, losses):
    dimension = draw(st.integers(1, 3))
    names = list("abcdef"[: draw(st.integers(3, 6))])
    point = st.lists(st.integers(-2, 3), min_size=dimension, max_size=dimension)
    document = {"format": "axiomcert-instance/1", "candidates": {c: draw(point) for c in names}}
    if len(names) > 4 and draw(st.integers(0, 3)) == 3:
        document["groups"] = [names[:3], names[3:]]
    voter = voters(names, document.get("groups", [names]), dimension)
    document["voters"] = draw(st.lists(voter, min_size=1, max_size=3))
    document["rule"] = {
        "loss": draw(st.sampled_from(losses)),
        "degree": draw(st.sampled_from([1, 1, 2, "free"])),
        "reduction": draw(st.sampled_from(["sum", "mean"])),
        **draw(st.sampled_from([{}, {}, {}, {"ridge": "1/2"}, {"ridge": 3}])),
        **draw(
            st.sampled_from(
                [{}, {}, {}, {"norm_bound": "1/2"}, {"norm_bound": 1}, {"norm_bound": 2}]
            )
        ),
    }
    return document


axioms = st.sampled_from(["po", "pmc"])


def leaves(value, path=()):
    """The path and the value of each scalar in a JSON document."""
    if not isinstance(value, dict | list):
        yield path, value
        return
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield from leaves(item, (*path, key))


def places(document):
    """The path of each scalar, list and object."""
    return list(dict.fromkeys(p[:n] for p, _ in leaves(document) for n in range(1, len(p) + 1)))


def replace_at(document, path, value):
    """A copy of the document with another value at the path."""
    first, *rest = path
    changed = document.copy()
    changed[first] = replace_at(document[first], rest, value) if rest else value
    return changed


@st.composite
def comparison_rows(draw, noisy=True):
    """Rows that a small vector labels, many of them as ties, and their strictness."""
    size = draw(st.integers(1, 5))
    vector = st.lists(st.integers(-2, 2), min_size=size, max_size=size)
    truth, rows = (
        draw(vector),
        draw(st.lists(vector, min_size=draw(st.integers(1, 8)), max_size=14)),
    )
    rows = [row if oracle.dot(row, truth) >= 0 else [-x for x in row] for row in rows]
    strict = [oracle.dot(row, truth) > 0 and draw(st.booleans()) for row in rows]
    for _ in range(draw(st.integers(0, 2))):
        rows.append([-x for x in draw(st.sampled_from(rows))] if noisy else draw(vector))
        strict.append(noisy and draw(st.integers(0, 3)) == 3)
    return rows, strict


@st.composite
def inequality_rows(draw):
    """Rows (b, a), and the numbers of those that are equations."""
    size = draw(st.integers(1, 4))
    row = st.tuples(st.sampled_from([2, 1, 0, 3, -1]), *[st.integers(-2, 2)] * size).map(list)
    rows = draw(st.lists(row, min_size=draw(st.integers(1, 9)), max_size=14))
    count = draw(st.sampled_from([0, 0, 0, 1, 2]))
    return rows, sorted({draw(st.integers(1, len(rows))) for _ in range(count)})
