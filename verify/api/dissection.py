"""Preference Dissection, the data set of the CPPL thesis."""

from pathlib import Path

from verify.api.files import FilePath, origin
from verify.api.importing import Columns, optional_list
from verify.formats.dissection import Dissection, read_dissection
from verify.model.errors import within
from verify.model.instance import Instance


def _dissection(
    folder: FilePath,
    features: Columns | None,
    judges: Columns | None,
    subset: str | None,
    signs: bool,
) -> Dissection:
    with within(origin(folder)):
        return read_dissection(
            Path(folder), optional_list(features), optional_list(judges), subset, signs
        )


def import_dissection(
    folder: FilePath,
    *,
    features: Columns | None = None,
    judges: Columns | None = None,
    subset: str | None = None,
    signs: bool = False,
) -> Instance:
    """Read Preference Dissection's data folder. The voters are the human and each judge.

    The features are the 20 basic ratings unless named, and "all" names all 29 properties. With
    ``signs`` they are the authors' comparisons instead: 1 for the favoured response, and else 0.
    """
    return _dissection(folder, features, judges, subset, signs).instance()


def dissection_table(
    folder: FilePath,
    *,
    features: Columns | None = None,
    judges: Columns | None = None,
    subset: str | None = None,
    signs: bool = False,
) -> str:
    """The same pairs as ``import_dissection`` reads, as the CSV text of a pairs table."""
    return _dissection(folder, features, judges, subset, signs).pairs_table()
