"""The plain evaluator: rationals and enclosures, and three truth values.

It says true or false only when that is certain for the model, with each table extended as `Table` says.
A term that certainly has no value raises `Undefined`. A conjunction with a false part is false, and a
disjunction with a true part is true, whether or not the other parts are defined.
"""

from __future__ import annotations

from radproof.models.exact import arithmetic, binders, conditioning, domains, matrices, ranges
from radproof.models.exact.evaluator import BITS, MOST_STEPS, Evaluator
from radproof.models.model import Model, Value
from radproof.models.numbers import Truth
from radproof.terms import Term

__all__ = [
    "BITS",
    "Evaluator",
    "arithmetic",
    "binders",
    "conditioning",
    "domains",
    "evaluate",
    "holds",
    "matrices",
    "ranges",
]


def evaluate(term: Term, model: Model, *, steps: int = MOST_STEPS, bits: int = BITS) -> Value:
    """The value of a term, or None if it is not decided within about this many steps."""
    return Evaluator(model, steps, bits).value(term)


def holds(claim: Term, model: Model, *, steps: int = MOST_STEPS, bits: int = BITS) -> Truth:
    truth: Truth = evaluate(claim, model, steps=steps, bits=bits)
    return truth
