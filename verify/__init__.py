"""Certified answers about rewards learned from pairwise preferences.

Only the names in ``__all__`` are public. Each is imported when first used, so that
``import verify`` loads no solver.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from verify.analysis.coverage import Coverage
    from verify.analysis.evaluation import Evaluation
    from verify.analysis.prediction import Prediction
    from verify.api.auditing import audit
    from verify.api.bounding import bound, bound_voters
    from verify.api.checking import check
    from verify.api.claiming import check_claims
    from verify.api.dissection import dissection_table, import_dissection
    from verify.api.eliciting import Elicitation
    from verify.api.experimenting import (
        list_experiments,
        run_experiment,
    )
    from verify.api.exporting import export
    from verify.api.files import instance_schema, list_instances, load, load_model, save
    from verify.api.fitting import certify, fit
    from verify.api.gating import compare, within_budget
    from verify.api.generating import (
        generate,
        generate_bundled,
        generate_polynomial,
        generate_sweep,
    )
    from verify.api.importing import import_pairs, import_ratings, import_wins
    from verify.api.learner import CuttingPlaneLearner
    from verify.api.learning import evaluate, learn, predict
    from verify.api.networks import generate_network
    from verify.api.own import ballots
    from verify.api.ranking import rank
    from verify.api.reducing import reduce
    from verify.api.regions import Region, feasible_region, load_region, polyhedron
    from verify.api.repairing import repair
    from verify.api.searching import search
    from verify.api.sweeping import sweep
    from verify.api.symbolic_forms import to_sympy
    from verify.formats.documents import to_dict
    from verify.formats.models import Model
    from verify.formats.tables import TableOptions
    from verify.model.certificate import Certificate
    from verify.model.errors import (
        AxiomcertError,
        CertificateError,
        InputError,
        LimitError,
        UndecidedError,
    )
    from verify.model.instance import Instance, Rule, Voter
    from verify.results.audits import Audit, AxiomAudit, Explanation, Pull
    from verify.results.leaderboards import Fragility, Leaderboard
    from verify.results.model_comparisons import ModelComparison
    from verify.results.networks import NetworkResult
    from verify.results.region_results import Ball, RegionResult
    from verify.results.relation_results import RelationsResult
    from verify.results.repairs import Repair
    from verify.results.runs import ExperimentResult, ExportResult, SearchResult
    from verify.results.sizes import SampleSizes
    from verify.results.symbolic_form import SymbolicForm
    from verify.results.uniform_sizes import UniformSizes
    from verify.results.verdicts import Cell, Enclosure, Piece, Result, Verdict, Violation
    from verify.studies.claims.ledger import LedgerEntry

__version__ = "0.1.0"

_HOMES = {
    "api.bounding": "bound bound_voters",
    "results.uniform_sizes": "UniformSizes",
    "results.sizes": "SampleSizes",
    "results.audits": "Audit AxiomAudit Explanation Pull",
    "api.auditing": "audit",
    "api.gating": "compare within_budget",
    "results.model_comparisons": "ModelComparison",
    "api.repairing": "repair",
    "results.repairs": "Repair",
    "analysis.coverage": "Coverage",
    "api.checking": "check",
    "api.claiming": "check_claims",
    "api.dissection": "dissection_table import_dissection",
    "api.eliciting": "Elicitation",
    "api.experimenting": "list_experiments run_experiment",
    "results.runs": "ExperimentResult ExportResult SearchResult",
    "api.exporting": "export",
    "api.files": "instance_schema list_instances load load_model save",
    "api.fitting": "certify fit",
    "api.generating": "generate generate_bundled generate_polynomial generate_sweep",
    "api.importing": "import_pairs import_ratings import_wins",
    "api.networks": "generate_network",
    "results.networks": "NetworkResult",
    "api.own": "ballots",
    "api.symbolic_forms": "to_sympy",
    "results.symbolic_form": "SymbolicForm",
    "api.ranking": "rank",
    "results.leaderboards": "Fragility Leaderboard",
    "api.learner": "CuttingPlaneLearner",
    "api.learning": "evaluate learn predict",
    "results.region_results": "Ball RegionResult",
    "api.regions": "Region feasible_region load_region polyhedron",
    "results.relation_results": "RelationsResult",
    "results.verdicts": "Cell Enclosure Piece Result Verdict Violation",
    "api.reducing": "reduce",
    "api.searching": "search",
    "api.sweeping": "sweep",
    "studies.claims.ledger": "LedgerEntry",
    "formats.documents": "to_dict",
    "formats.models": "Model",
    "formats.tables": "TableOptions",
    "model.certificate": "Certificate",
    "model.errors": "AxiomcertError CertificateError InputError LimitError UndecidedError",
    "model.instance": "Instance Rule Voter",
    "analysis.evaluation": "Evaluation",
    "analysis.prediction": "Prediction",
}

__all__ = [
    "Audit",
    "AxiomAudit",
    "AxiomcertError",
    "Ball",
    "Cell",
    "Certificate",
    "CertificateError",
    "Coverage",
    "CuttingPlaneLearner",
    "Elicitation",
    "Enclosure",
    "Evaluation",
    "ExperimentResult",
    "Explanation",
    "ExportResult",
    "Fragility",
    "InputError",
    "Instance",
    "Leaderboard",
    "LedgerEntry",
    "LimitError",
    "Model",
    "ModelComparison",
    "NetworkResult",
    "Piece",
    "Prediction",
    "Pull",
    "Region",
    "RegionResult",
    "RelationsResult",
    "Repair",
    "Result",
    "Rule",
    "SampleSizes",
    "SearchResult",
    "SymbolicForm",
    "TableOptions",
    "UndecidedError",
    "UniformSizes",
    "Verdict",
    "Violation",
    "Voter",
    "audit",
    "ballots",
    "bound",
    "bound_voters",
    "certify",
    "check",
    "check_claims",
    "compare",
    "dissection_table",
    "evaluate",
    "export",
    "feasible_region",
    "fit",
    "generate",
    "generate_bundled",
    "generate_network",
    "generate_polynomial",
    "generate_sweep",
    "import_dissection",
    "import_pairs",
    "import_ratings",
    "import_wins",
    "instance_schema",
    "learn",
    "list_experiments",
    "list_instances",
    "load",
    "load_model",
    "load_region",
    "polyhedron",
    "predict",
    "rank",
    "reduce",
    "repair",
    "run_experiment",
    "save",
    "search",
    "sweep",
    "to_dict",
    "to_sympy",
    "within_budget",
]

if not TYPE_CHECKING:
    _handed_out = {}

    def __getattr__(name: str) -> object:
        if name in _handed_out:
            return _handed_out[name]
        for home, names in _HOMES.items():
            if name in names.split():
                found = getattr(import_module(f"verify.{home}"), name)
                if not isinstance(found, type):
                    found = import_module("verify.api.public").public(found)
                    found.__module__ = __name__  # Where pickle will look for it.
                elif hasattr(found, "__dataclass_fields__") and not home.startswith("api."):
                    # A class of the API wraps itself. A second wrapper would hide it from pickle.
                    import_module("verify.api.public").public_record(found)
                return _handed_out.setdefault(name, found)  # Two threads must get the same one.
        raise AttributeError(f"module 'verify' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
