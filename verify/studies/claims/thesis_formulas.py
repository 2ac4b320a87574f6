"""The formulas that the CPPL thesis states, each in one place.

The checks take them from here, so a check tests the statement itself. Text is for the kernel, and
the rest for SymPy. Throughout, s = sqrt(d m (1 - m)).
"""

from typing import Any

import sympy
from flint import fmpq

VARIANCES = (1, 1)  # Lemma 2.
GRADIENT_BOUND = sympy.sqrt(2)  # Lemma 5.
# Each of these is divided by s.
BINOMIAL_GAP = "1"  # (4.12).
DIFFERENCE_GAP = "1/(2*sqrt(2))"  # (4.18).
TIE_BOUND = "(1/sqrt(2) + 1/(2*sqrt(pi)))"  # Lemma 7.
ANGLE_GAP = "4*sqrt(2)"  # Corollary 3.


def longest_chord(angle: Any) -> Any:
    """Lemma 1."""
    return angle


def uniform_share(angle: str) -> str:
    """Corollaries 1 and 3: how often the angle is at most this."""
    return f"({angle} + pi)/(2*pi)"


def planar_size(theta: Any, delta: Any) -> Any:
    """Theorem 4.1."""
    return 4 * sympy.pi * sympy.log(2 / delta) / theta


def gaussian_size(half: int, epsilon: fmpq, delta: fmpq) -> str:
    """Theorem 4.2."""
    return f"sqrt({half})*log(2*{half}/({delta}))*4*pi/({epsilon})"


def normal_density(x: Any, mean: Any = 0, variance: Any = 1) -> Any:
    return sympy.exp(-((x - mean) ** 2) / (2 * variance)) / sympy.sqrt(2 * sympy.pi * variance)


def dominated(x: Any, variance: Any) -> Any:
    """One factor of z, which is said to lie below g."""
    return normal_density(x, 0, variance)


def reweighted_chance(moment: object, chance: object, alpha: object) -> str:
    """The right side of Lemma 3."""
    return f"{moment}^(1/{alpha}) * ({chance})^(1 - 1/{alpha})"


def least_log_chance(log_chance: Any, log_moment: Any, alpha: Any) -> Any:
    """The logarithm of the right side of (4.9)."""
    return alpha / (alpha - 1) * log_chance - log_moment / (alpha - 1)


def propagated(gradient: object, distance: object) -> str:
    """The right side of Lemma 4, and so of (4.13)."""
    return f"({gradient})*({distance})"


def tie_term(ways: Any, d: Any, i: Any, m: Any, rest: Any) -> Any:
    """A term of (4.16). ``ways`` is the binomial coefficient, and ``rest`` is 1 - m."""
    return ways**2 * m ** (2 * i) * rest ** (2 * (d - i))


def miss(share: str, spread: str, ties: str) -> str:
    """The q of Theorem 4.3. ``share`` is theta/(2 pi), ``spread`` is s, and ``ties`` is I_d."""
    return f"1 - {share} + 2*{ANGLE_GAP}/{spread} + {ties}"


def binomial_planar_size(q: str, delta: fmpq) -> str:
    """Theorem 4.3."""
    return f"log(2/({delta}))/log(1/({q}))"


def binomial_size(half: int, q: str, delta: fmpq) -> str:
    """(4.22)."""
    return f"sqrt({half})*log(2*{half}/({delta}))/log(1/({q}))"
