"""Inequalities between real parameters. All of it only suggests: `algebra/ledger.py` checks each proof."""

from radproof.scalar.constants import invert, sharpest
from radproof.scalar.planner import Effort
from radproof.scalar.proving import derive, prove
from radproof.scalar.refuting import refute
from radproof.scalar.sampling import plausible
from radproof.scalar.writing import tidy

__all__ = ["Effort", "derive", "invert", "plausible", "prove", "refute", "sharpest", "tidy"]
