"""Every public result shows itself in a notebook, and the example notebook runs."""

import inspect
import json
import re
import sys
from html import unescape

import nbformat
import pytest
from nbclient import NotebookClient

import verify
from support.places import FROZEN, ROOT

# The inputs of functions, and the parts of results. Any other public class is a result.
NOT_RESULTS = {
    *("Certificate", "Rule", "TableOptions", "Voter"),
    *("AxiomAudit", "Ball", "Cell", "Coverage", "Enclosure", "Explanation", "Fragility"),
    *("Piece", "Pull", "Verdict", "Violation"),
}
ODD = "<b>$x$ & y"


def without_display(public):
    """A class that a public function returns needs a display, whatever the list above says."""
    returned = " ".join(
        str(inspect.signature(x).return_annotation)
        for x in public.values()
        if inspect.isfunction(x)
    )
    return [
        name
        for name, x in public.items()
        if inspect.isclass(x) and not issubclass(x, Exception) and not hasattr(x, "_repr_html_")
        if name not in NOT_RESULTS or re.search(rf"\b{name}\b", returned)
    ]


def test_every_public_result_has_a_display():
    public = {name: getattr(verify, name) for name in verify.__all__}
    assert without_display(public) == []

    def first_piece() -> verify.Piece: ...

    more = {"Novelty": type("Novelty", (), {}), "first_piece": first_piece}
    assert without_display(public | more) == ["Piece", "Novelty"]


def words(shown):
    html = shown._repr_html_()
    assert "<b>$" not in html
    assert not re.search(r"\$(?!</span>)", html)
    return " ".join(unescape(re.sub("<[^>]*>", " ", re.sub("</?span>", "", html))).split())


@pytest.fixture(scope="module")
def odd():
    document = verify.to_dict(verify.load("four-candidates"))
    points = {ODD if name == "b" else name: x for name, x in document["candidates"].items()}
    return document | {"candidates": points}


def test_an_audit_and_a_repair_keep_all_of_their_report(odd):
    for shown, word in ((verify.audit(odd), "loss 1"), (verify.repair(odd, "po"), "repaired")):
        assert word in words(shown)
        assert " ".join(str(shown).split()) in words(shown)
        assert ODD in words(shown)


def test_a_search_says_what_it_found_and_what_it_did_not_prove(odd):
    result = verify.certify(odd)
    found = words(verify.SearchResult("found", result.instance, result, 9, 2, 0, {}))
    assert ("Of 9 instances" in found, "is violated" in found, ODD in found) == (True,) * 3
    assert "proves nothing" in words(verify.SearchResult("undecided", None, None, 9, 2, 0, {}))
    none = verify.search(candidates=2, dimension=1, exhaustive=True, grid=1, voters=1)
    assert "This has no certificate" in words(none)


def test_a_learner_shows_its_answers_and_its_estimate():
    asking = verify.Elicitation({ODD: [1, 0], "tea": [0, 1]}, features=[ODD, "sugar"])
    assert "None is answered yet" in words(asking)
    asking.answer(ODD, "tea")
    for shown in (asking, asking.model):
        assert f"{ODD} {asking.model.estimate[0]:.6g}" in words(shown)
        assert f"over {ODD} tea" in words(shown)
    learner, data = verify.CuttingPlaneLearner(), ([[0, 1], [-1, 1]], [0, 1])
    assert "not fitted" in words(learner)
    assert "Learned from 2 rows" in words(learner.fit(*data))
    assert "ROC AUC 1.0000" in words(learner.evaluate(*data))
    assert "ROC AUC" not in words(learner.evaluate([[0, 1]], [0]))
    assert "winner second the whole region agrees no" in words(verify.Prediction(1, False, False))


def test_the_other_results_show_their_caveats(tmp_path):
    sizes = verify.bound(2, "1/2", "1/10")
    assert words(sizes) == " ".join(str(sizes).split())
    assert "relations hold" in words(verify.check(FROZEN / "certificate-1-relations.json"))
    [entry] = verify.check_claims("axioms.six-candidates")
    assert f"status {entry.status} evidence {entry.evidence}" in words(entry)
    assert f"a part is missing {ODD}" in words(verify.ExportResult(tmp_path, (ODD,), True))
    assert ODD in words(verify.ExperimentResult("out", 0, {}, (), {}, (ODD,)))


def test_the_example_notebook_runs_and_each_cell_shows_html(tmp_path, monkeypatch):
    # A kernel of this very Python, with none of the user's settings, on sockets that are files.
    (folder := tmp_path / "kernels/ours").mkdir(parents=True)
    command = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    (folder / "kernel.json").write_text(json.dumps({"argv": command, "display_name": "ours"}))
    for name in ("JUPYTER_PATH", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.chdir(tmp_path)
    notebook = nbformat.read(ROOT / "examples/tour.ipynb", as_version=4)
    client = NotebookClient(notebook, kernel_name="ours", timeout=None, startup_timeout=600)
    client.create_kernel_manager().transport = "ipc"
    cells = [cell for cell in client.execute().cells if cell.cell_type == "code"]
    # A display that raises is only printed as an error, so the outputs are looked at too.
    pages = [[output["data"]["text/html"] for output in cell.outputs] for cell in cells]
    assert [len(page) for page in pages] == [1] * len(cells)
    assert sum("<img " in page for [page] in pages) >= 3
    assert not any("Not shown" in page for [page] in pages)
