"""Damaged files and formulas. A reader may refuse one only by an AxiomcertError."""

import io
import json
import re
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import verify
from support.places import FROZEN
from verify.formats.ine import read_ine
from verify.kernel.problem import Problem
from verify.model.npy import Array
from verify.model.question import Question

FORMULAS = [
    b"log(1 + exp(2*x))",
    b"x + sqrt(x^2 + 4)",
    b"(1 + x)^2 + exp(x/3) - 1e-3*cos(x)",
    b"sqrt(3)/2 - 1.1*epsilon",
    b"1/sqrt(9 - 4*sqrt(2)) + pi**-2",
    b"sin(pi/7)^2 * 2^(1/3) / log(epsilon)",
]
PREFLIB = [
    b"# TITLE: t\n# NUMBER ALTERNATIVES: 4\n# NUMBER VOTERS: 6\n# ALTERNATIVE NAME 1: a\n"
    b"# ALTERNATIVE NAME 2: b\n3: 1,{2,4},3\n2: 4, 3\n1: {1,2},{},3\n",
    b"\xef\xbb\xbf2: 0,1,2\r\n1: 2,{0,1}\r\n",
]
INE = [
    b"cube\n* a note\nH-representation\nlinearity 1 3\nbegin\n4 3 rational\n"
    b"0 1 0\n0 0 1\n2/3 -1 -1\n1.5 -1 0\nend\n",
    b"H-representation\r\nnonnegative\r\nbegin\r\n***** 3 integer\r\n1 -1 -1\r\n 2 1e1 0\r\nend",
]
SEEDS = {
    "formula": FORMULAS,
    "instance": [
        (FROZEN / "instance-1.json").read_bytes(),
        *(
            path.read_bytes()
            for path in sorted(FROZEN.parent.parent.glob("instances/[a-fh-o]*.json"))
        ),
    ],
    "certificate": [path.read_bytes() for path in sorted(FROZEN.glob("certificate-*.json"))],
    "preflib": PREFLIB,
    "ine": INE,
    "npy": [path.read_bytes() for path in sorted(FROZEN.glob("arrays/*.npy"))],
}
TOKEN = re.compile(rb'"[^"\n]*"|[0-9.]+|\w+|\s+|.', re.DOTALL)
SPLINTERS = [
    *rb"""0 -0 1 -1 2 99 1/0 0/0 1e9999 1e-9999 1e99999999999 4294967296 9223372036854775808 . NaN
    Infinity null true [] {} [[]] "" "\ud800" "\u0000" "x" "1/0" "exp(9999)" "sqrt(-1)" ( ) () ^
    ** * / , : { } [ ] # ? ***** x pi exp( log( sqrt( exp(exp( ^x ^200 ^9999 ^-1 ^0.5 begin end
    linearity nonnegative real True <f2 >f8 <i8 <f4 |O""".split(),
    *(
        text.encode()
        for text in ("\0", "\n", "\r", "\ufeff", "\u2028", "\u0663", "\u00b2", "\u00e9")
    ),
    b"\xff",
    b"\0\0\0\0\0\0\xf8\x7f",
    b"9" * 5_000,
    b"(" * 300,
    b"[" * 3_000,
    b"-" * 900,
]


def damaged(rng, data):
    for _ in range(rng.choice([1, 1, 1, 2, 3, 6])):
        by_token = rng.random() < 0.7
        pieces = TOKEN.findall(data) if by_token else [bytes([byte]) for byte in data]
        pieces = pieces or [b""]
        i, j = rng.choices(range(len(pieces)), k=2)
        alike = [
            k for k, piece in enumerate(pieces) if piece[:1].isalnum() or len(piece.strip()) > 1
        ]
        if by_token and alike and rng.random() < 0.6:  # A value for a value keeps the syntax.
            i, j = rng.choices(alike, k=2)
        new = rng.choice(SPLINTERS) if by_token else bytes([rng.randrange(256)])
        ways = [new, new, pieces[j], pieces[j], b"", pieces[i] + new, pieces[i] * 2, None]
        if (piece := rng.choice(ways)) is None:  # Cut short, or drop or repeat a stretch.
            data = b"".join(pieces[:i] + pieces[j:] * rng.randrange(2))
        else:
            data = b"".join([*pieces[:i], piece, *pieces[i + 1 :]])
    return data


def set_up(instance):
    """Formulas are worked out, and comparisons listed, only when a question is asked."""
    return Problem(verify.load(instance), Question("po"))


def read_formula(data, _):
    text, accepted = data.decode(errors="surrogateescape"), False
    voters, parameters = [{"direction": [1]}], {"epsilon": "1/100"}
    for point, loss in (([text], "squared"), ([1], text)):
        with suppress(verify.AxiomcertError):
            candidates = {"a": point, "b": [0]}
            set_up(verify.Instance(candidates, voters, rule={"loss": loss}, parameters=parameters))
            accepted = True
    if not accepted:
        raise verify.InputError("", "is neither a coordinate nor a loss")


def read_npy(data, folder):
    """Pinned by its own hash, as either array. What is read must be what NumPy reads."""
    stored = (FROZEN / "arrays/instance-1.json").read_text()
    whole = b"<i" in data[:32]
    for path in FROZEN.glob("arrays/*.npy"):
        old = path.read_bytes()
        new = data if (b"<i" in old[:32]) == whole else old
        (folder / path.name).write_bytes(new)
        stored = stored.replace(sha256(old).hexdigest(), sha256(new).hexdigest())
    set_up(verify.Instance.from_dict(json.loads(stored), folder))
    if list(map(list, Array(data).rows())) != np.load(io.BytesIO(data)).tolist():
        raise AssertionError("NumPy reads other numbers")


def from_file(name, reader):
    def read(data, folder):
        (folder / name).write_bytes(data)
        reader(folder / name)

    return read


READERS = {
    "formula": read_formula,
    "instance": from_file("instance.json", set_up),
    "certificate": from_file("certificate.json", verify.check),
    "preflib": from_file("ballots.toi", set_up),
    "ine": from_file("rows.ine", read_ine),
    "npy": read_npy,
}


def parser_case(rng):
    topic = rng.choice(list(SEEDS))
    data = damaged(rng, rng.choice(SEEDS[topic]))
    yield {topic: data.decode("latin-1")}
    with TemporaryDirectory() as folder:
        try:
            READERS[topic](data, Path(folder))
            outcome = "read"
        except verify.AxiomcertError:
            outcome = "refused"
    yield f"{topic} {outcome}", outcome
