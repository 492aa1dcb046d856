"""Working with the constants of a bound. Each function returns a result that prints as a report."""

from radproof.calculator.bounds import Setting
from radproof.calculator.comparison import Comparison, compare
from radproof.calculator.derivation import Working, derive
from radproof.calculator.evaluation import Evaluation, evaluate
from radproof.calculator.simplification import Simplification, simplify
from radproof.calculator.solving import Solution, solve

__all__ = [
    "Comparison",
    "Working",
    "Evaluation",
    "Setting",
    "Simplification",
    "Solution",
    "compare",
    "derive",
    "evaluate",
    "simplify",
    "solve",
]
