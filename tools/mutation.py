"""Mutation testing of the trusted base. See docs/mutation.md.

Each mutant replaces one function's code in a forked child, so no source file is changed.
"""

import argparse
import ast
import gc
import hashlib
import importlib
import json
import linecache
import os
import resource
import signal
import sys
import time
import tomllib
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from operator import eq
from pathlib import Path
from types import CodeType, FunctionType

import pytest
from _pytest.runner import runtestprotocol

ROOT = Path(__file__).resolve().parent.parent
PACKAGE = ROOT / "verify"
HARMLESS = ROOT / "tools/harmless_mutants.toml"
TESTS = (
    "kernel/* model/* cli/*bad_input formats/*stored_files formats/*arena_tables "
    "api/*one_door api/*several_profiles api/*stated_verdicts api/*_networks api/*_rank "
    "api/*own_axiom api/*own_basis api/*combinations prove/*other_models prove/*_phases "
    "prove/*_ranges prove/*_regions prove/*_rules prove/*_uniform prove/*_verdicts"
)
PRELOADED = "scipy.optimize scipy.sparse.linalg scipy.special sympy highspy"
QUICK = 0.5  # A test that takes more CPU-seconds than this, while traced, is left out.
MEMORY = 4 << 30

OPERATORS = {
    ast.Lt: [ast.LtE, ast.GtE],
    ast.LtE: [ast.Lt, ast.Gt],
    ast.Gt: [ast.GtE, ast.LtE],
    ast.GtE: [ast.Gt, ast.Lt],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.Mult],
}
NAMES = {"all": "any", "any": "all", "min": "max", "max": "min"}
METHODS = {"lower": "upper", "upper": "lower", "abs_lower": "abs_upper", "abs_upper": "abs_lower"}


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()[:10]


def altered(node, **changes):
    return type(node)(**dict(ast.iter_fields(node)) | changes)


def called(node):
    """The name of the function or method that the node calls, if any."""
    function = getattr(node, "func", None)
    return getattr(function, "id", None) or getattr(function, "attr", None)


def variants(node):
    """The nodes that may stand in this one's place."""
    match node:
        case ast.Compare(ops=ops):
            for i, op in enumerate(ops):
                for new in OPERATORS[type(op)]:
                    yield altered(node, ops=[*ops[:i], new(), *ops[i + 1 :]])
        case ast.BoolOp() | ast.BinOp() | ast.AugAssign():
            yield from (altered(node, op=new()) for new in OPERATORS.get(type(node.op), ()))
        case ast.UnaryOp(op=ast.Not() | ast.USub()):
            yield node.operand
        case ast.Constant(value=bool()):
            yield ast.Constant(not node.value)
        case ast.Constant(value=int()) if node.value <= 4:
            yield ast.Constant(1 - node.value if node.value < 2 else node.value - 1)
        case ast.Call(func=ast.Name(id=name)) if name in NAMES:
            yield altered(node, func=ast.Name(NAMES[name], ast.Load()))
        case ast.Call(func=ast.Name(id="abs")):
            yield node.args[0]
        case ast.Call(func=ast.Attribute(attr=name)) if name in METHODS:
            yield altered(node, func=altered(node.func, attr=METHODS[name]))
        case ast.Raise():
            yield ast.Pass()
        case ast.Expr(value=ast.Call()) if is_check(called(node.value) or ""):
            yield ast.Pass()


def is_check(name):
    return name.lstrip("_").startswith(("require", "enforce", "check", "confirm", "choice"))


def children(node):
    """The parts of a node, without messages, annotations and the ``strict`` of ``zip``."""
    if isinstance(node, ast.Raise | ast.JoinedStr):
        return
    for field, value in ast.iter_fields(node):
        skipped = field == "keywords" and called(node) == "zip"
        if not skipped and field not in ("annotation", "returns"):
            for i, child in enumerate(value) if isinstance(value, list) else [(None, value)]:
                if isinstance(child, ast.AST):
                    yield (field, i), child


def sites(node, statement, context):
    """Each node below this one, with its parent, its slot, its statement and what names it."""
    for slot, child in children(node):
        own = child if isinstance(child, ast.stmt) else statement
        is_leaf = isinstance(child, ast.Constant) and isinstance(node, ast.expr)
        wide = context if isinstance(node, ast.UnaryOp | ast.keyword) else node
        shown = wide if is_leaf or isinstance(node, ast.keyword) else child
        yield node, slot, child, own, shown
        yield from sites(child, own, node if isinstance(node, ast.expr) else child)


def put(parent, slot, node):
    field, i = slot
    if i is None:
        setattr(parent, field, node)
    else:
        getattr(parent, field)[i] = node


def shared_length(left, right):
    return len(list(takewhile(bool, map(eq, left, right))))


def describe(before, after):
    """The change as ``context [old -> new] context``, by words."""
    old, new = before.split(), after.split()
    start = shared_length(old, new)
    end = shared_length(old[start:][::-1], new[start:][::-1])
    gone, come = (" ".join(words[start : len(words) - end])[:60].strip() for words in (old, new))
    return " ".join([*old[:start][-2:], f"[{gone} -> {come}]", *old[len(old) - end :][:2]])


@dataclass
class Mutant:
    file: str
    function: str
    change: str
    line: int
    version: str  # A digest of the function.
    lines: set[str]
    tree: ast.Module
    definition: ast.FunctionDef
    edit: tuple

    @property
    def key(self):
        return f"{self.file} {self.function} {self.change} {self.version}"

    def apply(self, functions):
        parent, slot, node = self.edit
        put(parent, slot, node)
        path = str(PACKAGE / self.file)
        module = compile(ast.fix_missing_locations(self.tree), path, "exec")
        first = min(n.lineno for n in [self.definition, *self.definition.decorator_list])
        code = next(
            c for c in codes(module) if (c.co_qualname, c.co_firstlineno) == (self.function, first)
        )
        (function,) = functions[path, self.function, first]
        function.__code__ = code


def codes(code):
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield inner
            yield from codes(inner)


def definitions(node, prefix=""):
    for child in node.body:
        if isinstance(child, ast.FunctionDef):
            yield prefix + child.name, child
        elif isinstance(child, ast.ClassDef):
            yield from definitions(child, f"{prefix}{child.name}.")


def line_key(path, number):
    """A line is known by its text, so that coverage outlasts edits elsewhere in the file."""
    return digest(Path(path).name + linecache.getline(str(path), number))


def mutants_of(path):
    tree, seen = ast.parse(path.read_text(encoding="utf-8")), Counter()
    file = path.relative_to(PACKAGE).as_posix()
    for name, definition in definitions(tree):
        version, body = digest(ast.unparse(definition)), ast.Module(definition.body, [])
        for parent, slot, node, statement, shown in list(sites(body, None, None)):
            for new in variants(node):
                before = ast.unparse(shown)
                put(parent, slot, new)
                change = describe(before, ast.unparse(new if shown is node else shown))
                put(parent, slot, node)
                seen[name, change] += 1
                change += f" #{seen[name, change]}" * (seen[name, change] > 1)
                lines = {line_key(path, n.lineno) for n in (node, statement)}
                edit = parent, slot, ast.copy_location(new, node)
                yield Mutant(
                    file, name, change, node.lineno, version, lines, tree, definition, edit
                )


def in_child(work):
    """The lines that a generator yields in a forked child, and whether it reached its end."""
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        status = 1
        try:
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            signal.alarm(120)
            for line in work:
                os.write(writing, f"{line}\n".encode())
            status = 0
        finally:
            os._exit(status)
    os.close(writing)
    with open(reading, encoding="utf-8") as pipe:
        lines = pipe.read().splitlines()
    return lines, os.waitpid(child, 0)[1] == 0


def passes(item, seconds):
    """Run one test. The process ends if it takes more CPU-seconds than given."""
    signal.setitimer(signal.ITIMER_PROF, seconds)
    item.repr_failure = lambda *_: "failed"  # Formatting a traceback is slow.
    return not any(report.failed for report in runtestprotocol(item, log=False))


def trace(item):
    """The cost of a test and the lines that it runs, if it passes."""
    folders, lines = (str(PACKAGE / "kernel"), str(PACKAGE / "model")), set()

    def on_line(frame, *_):
        lines.add((frame.f_code.co_filename, frame.f_lineno))
        return on_line

    start = time.process_time()
    sys.settrace(
        lambda frame, *_: on_line if frame.f_code.co_filename.startswith(folders) else None
    )
    passed = passes(item, QUICK)
    sys.settrace(None)
    signal.setitimer(signal.ITIMER_PROF, 0)
    if passed:
        cost = time.process_time() - start
        yield json.dumps([cost, sorted({line_key(*line) for line in lines if line[1]})])


@cache
def file_digest(path):
    return digest(path.read_text(encoding="utf-8"))


class Runner:
    """A pytest plugin that takes over once the tests are collected."""

    def __init__(self, options, mutants):
        self.options, self.mutants = options, mutants
        stored = json.loads(options.cache.read_text()) if options.cache.exists() else {}
        self.traces, self.killers, self.passed = (
            stored.get(part, {}) for part in ("traces", "killers", "passed")
        )
        self.functions, self.items = defaultdict(list), {}

    def save(self):
        self.options.cache.parent.mkdir(exist_ok=True)
        parts = {"traces": self.traces, "killers": self.killers, "passed": self.passed}
        self.options.cache.write_text(json.dumps(parts))

    def pytest_runtestloop(self, session):
        if session.testsfailed:
            raise session.Interrupted("the tests could not be collected")
        self.load()
        self.items = {digest(i.nodeid + file_digest(i.path)): i for i in session.items}
        covering = defaultdict(set)
        for test, item in self.items.items():
            if test not in self.traces:
                lines, ended = in_child(trace(item))
                self.traces[test] = json.loads(lines[0]) if lines else [0, []]
                if ended and not lines:
                    print(f"fails with no mutant, so it is left out: {item.nodeid}")
            for line in self.traces[test][1]:
                covering[line].add(test)
        self.save()
        names, kills = {item.nodeid for item in session.items}, defaultdict(Counter)
        try:
            for mutant in self.mutants:
                if self.killers.get(mutant.key) not in names:
                    self.killers.pop(mutant.key, None)
                    tests = set().union(*(covering[line] for line in mutant.lines))
                    self.attack(mutant, tests, kills[mutant.file])
                kills[mutant.file][self.killers.get(mutant.key)] += 1
        finally:
            self.save()
        return True

    def load(self):
        """Import once what the children would each import, and find every function."""
        for path in sorted(PACKAGE.rglob("[a-z]*.py")):
            parts = path.relative_to(ROOT).with_suffix("").parts
            if parts[1] in ("model", "kernel", "formats", "prove", "results", "api"):
                importlib.import_module(".".join(parts))
        for name in PRELOADED.split():
            importlib.import_module(name)
        for thing in gc.get_objects():
            if type(thing) is FunctionType:
                code = thing.__code__
                place = code.co_filename, code.co_qualname, code.co_firstlineno
                self.functions[place].append(thing)
        gc.freeze()

    def attack(self, mutant, tests, kills):
        """Try the tests that killed its neighbours, and then the cheapest, up to the budget."""
        passed = [test for test in self.passed.get(mutant.key, ()) if test in self.items]
        order = sorted(
            tests.difference(passed),
            key=lambda t: self.traces[t][0] / (1 + 20 * kills[self.items[t].nodeid]),
        )

        def work():
            mutant.apply(self.functions)
            for test in order:
                yield test
                if not passes(self.items[test], 2 * QUICK):
                    os._exit(1)
                if time.process_time() > self.options.budget:
                    return

        tried, survived = in_child(work()) if order else ([], True)
        if survived:
            self.passed[mutant.key] = passed + tried
        elif tried:
            self.killers[mutant.key] = self.items[tried[-1]].nodeid
            self.passed.pop(mutant.key, None)
        else:
            raise RuntimeError(f"could not apply {mutant.key}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", default=["kernel", "model"], help="within verify/")
    parser.add_argument("--budget", type=float, default=5, help="CPU-seconds for each mutant")
    parser.add_argument("--tests", default=TESTS, help="patterns for the * in tests/*.py")
    parser.add_argument("--cache", type=Path, default=ROOT / ".pytest_cache/mutation.json")
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the cache is saved.
    sys.path.insert(0, str(ROOT))
    places = [PACKAGE / path for path in options.paths]
    files = [f for p in places for f in (sorted(p.rglob("*.py")) if p.is_dir() else [p])]
    mutants = [mutant for file in files for mutant in mutants_of(file)]
    reasons = tomllib.loads(HARMLESS.read_text(encoding="utf-8"))
    harmless = {m.key for m in mutants if f"{m.function}: {m.change}" in reasons.get(m.file, {})}
    runner = Runner(options, [mutant for mutant in mutants if mutant.key not in harmless])
    tests = [str(f) for t in options.tests.split() for f in ROOT.glob(f"tests/{t}.py")]
    flags = ["-qq", "-s", "--assert=plain", "-p", "no:cacheprovider", "-p", "no:faulthandler"]
    if pytest.main([*flags, *tests], plugins=[runner]) != 0:
        return 2
    counts = defaultdict(Counter)
    for m in mutants:
        fate = "harmless" if m.key in harmless else "killed" if m.key in runner.killers else "open"
        counts[m.file.split("/")[0]].update(["mutants", fate])
        if fate == "open":
            print(f"{m.file}:{m.line} {m.function}: {m.change}")
    known = {(m.file, f"{m.function}: {m.change}") for m in mutants}
    for file in sorted(f for f in reasons if PACKAGE / f in files or not (PACKAGE / f).exists()):
        for entry in reasons[file]:
            if (file, entry) not in known:
                print(f"{HARMLESS.name} lists a mutant that is gone: {file} {entry}")
    for part, count in counts.items():
        print(
            part, *(f"{count[k]} {k}" for k in ("mutants", "killed", "harmless", "open")), sep=", "
        )
    return int(any(count["open"] for count in counts.values()))


if __name__ == "__main__":
    sys.exit(main())
