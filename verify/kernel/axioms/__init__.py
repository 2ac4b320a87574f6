"""The axioms, each in a module here."""

from verify.kernel.axiom import Axiom
from verify.model.plugins import gather

AXIOMS = gather(__name__, Axiom)
