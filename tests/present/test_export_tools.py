"""Other tools read our exports and agree with us, and a bundle checks by itself."""

import json
import subprocess
import sysconfig
import venv
from fractions import Fraction
from pathlib import Path

import flint
import highspy
import numpy as np
import pytest
from preflibtools.instances import OrdinalInstance, sanity
from preflibtools.properties import pairwise_scores

import verify
from support.lrs import needs_lrs
from verify.formats.sidecars import to_array
from verify.kernel.profile import Profile
from verify.model.arrays import Points

NAMES = ["begin end", "a\nlinearity 1 1", "é: \\ <= 3"]
REGIONS = {
    "cuts": verify.feasible_region(
        [[1, -1, "1/3"], [0, 0, 0], [0, 2, 1], [1, 1, -1]], strict=True, features=NAMES
    ),
    "floats": verify.feasible_region(
        np.random.default_rng(1).normal(size=(6, 3)) / 100 + [1, 0, 0]
    ),
    "equation": verify.polyhedron(
        [[0, 1, 0, 0], [0, 0, 1, 0], [2, 0, 0, 1], ["-7/2", 1, 1, 1]], equations=[4]
    ),
}
MIXED = verify.Instance(
    {"a, b": [0, 0], "é: {1}": [0, 1], "# c": [1, 1], "d": [2, 0]},
    [
        {"direction": [1, 1], "weight": "2/3"},
        {"scores": {"a, b": 1, "d": 1, "# c": 0}},
        {"ranking": ["d", ["# c", "é: {1}"]], "weight": "1/2"},
        {"comparisons": [["a, b", "d", "3/2"], ["d", "a, b"]]},
    ],
)
GROUPED = verify.Instance(
    MIXED.candidates, MIXED.voters[:1], groups=[["d", "a, b"], ["é: {1}", "# c"]]
)


def shares(instance):
    weights = Profile(instance).weight
    return {pair: weight / sum(weights.values()) for pair, weight in weights.items()}


@pytest.mark.parametrize("name", REGIONS)
def test_an_ine_file_reads_back_as_the_same_region(name, tmp_path):
    region = REGIONS[name]
    done = verify.export(region, "ine", tmp_path / "region.ine")
    back = verify.load_region(done.path)
    assert (set(back.vertices), back.volume) == (set(region.vertices), region.volume)
    assert set(region.facets) <= set(back.facets)
    assert any("Strictness is dropped from 3" in note for note in done.notes) == (name == "cuts")


@needs_lrs
@pytest.mark.parametrize("name", REGIONS)
def test_lrs_finds_our_vertices(name, tmp_path):
    path = verify.export(REGIONS[name], "ine", tmp_path / "region.ine").path
    output = subprocess.run(["lrs", path], capture_output=True, text=True, check=True).stdout
    lines = output.rsplit("\nbegin", 1)[1].split("\nend")[0].splitlines()[2:]
    found = {tuple(map(Fraction, line.split()[1:])) for line in lines if line.split()[:1] == ["1"]}
    assert found == set(REGIONS[name].vertices)


def solver_for(path):
    solver = highspy.Highs()
    solver.silent()
    assert solver.readModel(str(path)) == highspy.HighsStatus.kOk
    return solver


@pytest.mark.parametrize("name", REGIONS)
def test_highs_finds_the_optima_of_our_vertices(name, tmp_path):
    done = verify.export(REGIONS[name], "lp", tmp_path / "region.lp")
    solver, vertices = solver_for(done.path), np.array(REGIONS[name].vertices, dtype=float)
    for cost in np.random.default_rng(0).normal(size=(20, 3)):
        solver.changeColsCost(3, np.arange(3), cost)
        solver.run()
        assert solver.getObjectiveValue() == pytest.approx((vertices @ cost).min(), abs=1e-8)
    assert any("rounded" in note for note in done.notes) == (name == "floats")


def test_highs_finds_an_empty_region_infeasible(tmp_path):
    empty = verify.polyhedron([[0, 1], [-2, -1]])
    solver = solver_for(verify.export(empty, "lp", tmp_path / "empty.lp").path)
    solver.run()
    assert solver.getModelStatus() == highspy.HighsModelStatus.kInfeasible


def test_an_instance_exports_the_region_of_its_comparisons(cli):
    run = cli("export", "one-voter", "--to", "ine", "-o", "out.ine", "--json")
    assert "weights" in run.json["notes"][0]
    assert verify.load_region("out.ine").vertices == verify.load_region("one-voter").vertices


@pytest.mark.parametrize(
    ("instance", "suffix"), [(verify.load("polynomial-2"), "soc"), (MIXED, "toi"), (GROUPED, "soi")]
)
def test_preflib_holds_the_same_comparisons_for_us_and_preflibtools(instance, suffix, tmp_path):
    done = verify.export(instance, "preflib", tmp_path / f"ballots.{suffix}")
    back, theirs = verify.load(done.path), OrdinalInstance(str(done.path))
    assert list(back.candidates) == list(instance.candidates)
    assert shares(back) == shares(instance)
    assert (theirs.data_type, sanity.orders(theirs)) == (suffix, [])
    assert list(theirs.alternatives_name.values()) == list(instance.candidates)
    counts = {
        (a - 1, b - 1): n for a, row in pairwise_scores(theirs).items() for b, n in row.items()
    }
    assert {pair: n for pair, n in counts.items() if n} == Profile(back).weight
    assert "the coordinates" in done.notes[0]
    assert any("who holds them" in note for note in done.notes) == (suffix != "soc")


def test_preflib_says_what_it_changes_and_refuses_what_it_cannot_hold(tmp_path):
    broken = verify.Instance({"a\n1: 2,1": [], "b": []}, [{"ranking": ["a\n1: 2,1", "b"]}])
    done = verify.export(broken, "preflib", tmp_path / "out.toi")
    assert shares(verify.load(done.path)) == shares(broken)
    assert ("Names" in done.notes[-2], ".soc" in done.notes[-1]) == (True, True)
    irrational = verify.Instance(MIXED.candidates, [{"direction": [1, 0], "weight": "sqrt(2)"}])
    with pytest.raises(verify.InputError, match=r"voters\[0\].weight"):
        verify.export(irrational, "preflib", done.path)


@pytest.fixture(scope="module")
def referee(tmp_path_factory):
    """Runs a bundle's check in a fresh virtual environment that has only python-flint."""
    home = tmp_path_factory.mktemp("referee")
    venv.create(home, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(home)}))
    (packages / "flint").symlink_to(Path(flint.__file__).parent)

    def python(*arguments):
        command = [home / "bin/python", "-I", *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    assert all(python("-c", f"import {name}").returncode for name in ("numpy", "verify"))
    return lambda folder: python(folder / "check.py")


def altered(path, change):
    document = json.loads(path.read_text())
    change(document)
    path.write_text(json.dumps(document))


def test_a_bundle_checks_alone_and_fails_once_its_instance_is_altered(referee, tmp_path):
    folder = verify.export("four-candidates", "bundle", tmp_path / "bundle").path
    run = referee(folder)
    assert (run.returncode, '"violated"' in run.stdout) == (0, True), run.stderr
    altered(folder / "instance.json", lambda d: d["candidates"].update(d=[5, 0]))
    run = referee(folder)
    assert (run.returncode, "instance.json" in run.stderr) == (1, True)
    altered(folder / "certificate.json", lambda d: d["input"]["candidates"].update(d=[5, 0]))
    assert referee(folder).returncode == 1
    (folder / "instance.json").unlink()
    assert referee(folder).returncode == 2


@pytest.mark.parametrize(
    "source", [REGIONS["cuts"], "threshold-1", "uniform-3-to-1", "cppl.lemma-3"], ids=str
)
def test_bundles_of_other_claims_check_alone(source, referee, tmp_path):
    run = referee(verify.export(source, "bundle", tmp_path).path)
    assert run.returncode == 0, run.stderr


def test_a_bundle_carries_its_arrays_and_the_whole_trusted_base(referee, tmp_path):
    plain = verify.load("four-candidates")
    points = Points(to_array(np.array([*plain.candidates.values()], float)), [*plain.candidates])
    folder = verify.export(verify.Instance(points, plain.voters), "bundle", tmp_path / "b").path
    assert referee(folder).returncode == 0
    package = Path(verify.__file__).parent
    for source in (*package.glob("model/**/*.py"), *package.glob("kernel/**/*.py")):
        assert (folder / "verify" / source.relative_to(package)).read_bytes() == source.read_bytes()
    array = next(folder.glob("*.npy"))
    array.write_bytes(array.read_bytes()[:-1] + b"\x01")
    assert "SHA-256" in referee(folder).stderr


def test_a_bundle_leaves_an_occupied_folder_alone(cli):
    Path("mine").mkdir()
    Path("mine/README.md").write_text("notes")
    assert cli("export", "four-candidates", "--to", "bundle", "-o", "mine").refused(
        "mine", "exists"
    )
    assert [path.read_text() for path in Path().rglob("*") if path.is_file()] == ["notes"]
