"""Rademacher averages, their relatives, and certified bounds, on the user's own data."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from radproof.data.averages import Estimate, gaussian_average, maximum_discrepancy, rademacher_average
from radproof.data.classes.balls import KernelBall, L1Ball, L2Ball
from radproof.data.classes.learner import Learner
from radproof.data.classes.stumps import Stumps, Thresholds
from radproof.data.classes.table import Table
from radproof.data.reading import read_table

if TYPE_CHECKING:
    from radproof.data.bounds import Certificate, NumericBound, certify, closed_form

__all__ = [
    "Certificate",
    "Estimate",
    "KernelBall",
    "L1Ball",
    "L2Ball",
    "Learner",
    "NumericBound",
    "Stumps",
    "Table",
    "Thresholds",
    "certify",
    "closed_form",
    "gaussian_average",
    "maximum_discrepancy",
    "rademacher_average",
    "read_table",
]


def __getattr__(name: str) -> Any:
    """The bounds load sympy and the prover, which the measures alone need not wait for."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    import radproof.data.bounds as bounds

    return getattr(bounds, name)
