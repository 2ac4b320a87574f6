"""The rules, each in a module here."""

from verify.kernel.rule import Method
from verify.model.plugins import gather

RULES = gather(__name__, Method)
