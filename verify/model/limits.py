"""Limits that keep a small hostile file from demanding unbounded work (docs/limits.md)."""

from typing import NamedTuple

from verify.model.errors import LimitError


class Limit(NamedTuple):
    """The most of something that an input may have."""

    most: int
    what: str
    remedy: str = ""

    def enforce(self, amount: int, place: str = "") -> None:
        if amount > self.most:
            raise self.error(place)

    def error(self, place: str) -> LimitError:
        return LimitError(place, f"past the limit of {self.most:,} {self.what}{self.remedy}")


FILE_BYTES = Limit(2**30, "bytes in a file")
ARRAY_BYTES = Limit(2**32, "bytes in an array", "; use fewer rows or features, or 32-bit floats")
JSON_NESTING = Limit(20, "levels of nesting in a file")
DIGITS = Limit(100_000, "digits in a number")
EXPONENT = Limit(10_000, "for an exponent")
FORMULA_TOKENS = Limit(1_000, "symbols in a formula")
FORMULA_NESTING = Limit(100, "levels of nesting in a formula")
FORMULA_POWER = Limit(200, "for a power of x or of an irrational number")
FORMULA_TERMS = Limit(10_000, "terms in an expanded product")
FORMULA_WORK = Limit(100_000, "products of terms in working out one formula")
DEGREE = Limit(100, "for the degree")
MONOMIALS = Limit(20_000, "monomials", "; use fewer features, or a lower degree")
MATRIX_CELLS = Limit(50_000_000, "entries in a matrix", "; use fewer candidates, or a lower degree")
MATRIX_DIGITS = Limit(2_000_000_000, "digits in the table of monomials")
COMPARISONS = Limit(20_000_000, "comparisons, counted over all voters")
ALTERNATIVES = Limit(1_000_000, "alternatives")
UNMENTIONED = Limit(100_000, "alternatives that a PrefLib file neither names nor ranks")
REGION_FEATURES = Limit(1_000, "features in a region")
VERTICES = Limit(100_000, "vertices and rays, at any stage of finding them")
VERTEX_WORK = Limit(30_000_000, "steps in finding the vertices")
FACES = Limit(200_000, "faces in an exact volume")
VOLUME_DIMENSION = Limit(100, "dimensions in an exact volume")
UNIFORM_CELLS = Limit(1_000_000, "voters times dimensions, for uniform data")
UNIFORM_LENGTH = Limit(1_000_000, "for the length of the minimiser, for uniform data")
ACCURACY = Limit(1_024, "bits of accuracy in an integral")
CELLS = Limit(200_000, "steps in splitting space by the voters' directions")
KEMENY_CANDIDATES = Limit(100, "candidates for a Kemeny rule")
KEMENY_STEPS = Limit(3_000_000, "steps in proving a Kemeny ranking optimal")
CASES = Limit(2_047, "cases of an axiom that relates several profiles")
SEARCH_MONOMIALS = Limit(500, "monomials in a search")
RESULT_DIGITS = Limit(1_000, "digits in a result")
PRECISION = Limit(32_768, "bits of precision")
WORK = Limit(2**35, "for the size of a problem times its bits of precision")
