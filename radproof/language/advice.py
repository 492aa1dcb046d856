"""What may stand where, and what to tell a user who put something else there."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any

import sympy

from radproof.language.errors import IllFormed
from radproof.printing import text
from radproof.terms import Term, build as b, same_sort, sort_of, space_of

# The domain of a lambda's parameter before its uses have shown what it is.
UNDECIDED = Term("interval", b.REALS.args, (True, True, None))
OF_MATRICES = (
    "write A @ B, A.T, trace(A) or norm(A), with radproof's trace and norm. There is no power, inverse or "
    "determinant: for an inverse, declare B and assume Eq(A @ B, identity(V))"
)
_INSTEAD = {
    "matrix": f"; {OF_MATRICES}",
    "vector": "; use dot(u, v) or norm(v)",
    "point": "; apply a Map or a member of a class to it",
}


def no_term(value: Any) -> str:
    """Why a Python object is neither a number nor a claim, and what to write."""
    if hasattr(type(value), "misuse"):
        return str(value.misuse())
    if isinstance(value, str):
        return f"{value!r} is text: write the mathematics in Python, without the quotes"
    if isinstance(value, list | tuple | set):
        return f"a {type(value).__name__} is not a number or a claim: join claims with And(p, q)"
    if getattr(value, "__name__", None) == "<lambda>":
        return "a lambda needs a binder around it, as in forall(X, lambda x: ...) or mean(S, lambda x: ...)"
    if callable(value) and hasattr(value, "__name__"):
        return f"`{value.__name__}` is a Python function: call it, or declare a Symbol of that name"
    advice = ": does a function here lack its `return`?" if value is None else ""
    return f"{value!r} is not a number or a claim{advice}"


def inexact(value: Any) -> IllFormed:
    if not math.isfinite(value):
        return IllFormed(f"{value} is not a number that a statement can use")
    near = Fraction(float(value)).limit_denominator(10**6)
    advice = f"Rational({near.numerator}, {near.denominator}) if that is what you mean, or else " * (
        bool(near) and math.isclose(near, value, rel_tol=1e-15)
    )
    return IllFormed(
        f"the float {float(value)!r} may have been rounded: write {advice}the number with Rational and "
        "sympy's functions"
    )


def not_in_the_language(kind: Any) -> str:
    if kind is sympy.Integral:
        return "write an integral as integral(Interval(a, b), lambda t: ...)"
    if kind in (sympy.transpose, sympy.adjoint):
        return "write a transpose as A.T"
    if isinstance(kind, sympy.core.function.UndefinedFunction):
        return f'{kind} is sympy\'s Function: declare it as Map("{kind}", domain, codomain)'
    return (
        f"{kind.__name__} is not in the language of statements, whose functions are sqrt, exp, log, abs, "
        "Max, Min, floor, ceiling, sign, factorial, binomial, cosh, sinh, tanh and Piecewise"
    )


def _describe(space: Term) -> str:
    """A member of this set, in words."""
    if space.op == "product":
        return f"{len(space.args)} arguments"
    if space.op == "maps":
        return "a sample" if space.args[0].op == "indices" else "a function"
    if space.op == "ball":
        return _describe(space.args[0])
    if space.op == "matrices":
        return f"a matrix from {text(space.args[1])} to {text(space.args[0])}"
    if space.op == "var":
        return f"a {'vector' if space.domain.op == 'vector_spaces' else 'point'} of {space.name}"
    return "a number"


def like(term: Term, space: Term) -> Term:
    """The term, if it has the sort of this set's members."""
    if sort_of(term) == "claim":
        raise IllFormed(f"{text(term)} is a claim, not {_describe(space)}; for 1 or 0 write indicator(...)")
    actual = space_of(term)
    if UNDECIDED not in (actual, space) and not same_sort(actual, space):
        advice = _INSTEAD.get("matrix" if b.is_matrix(term) else sort_of(term), "")
        raise IllFormed(f"{text(term)} is {_describe(actual)}, not {_describe(space)}{advice}")
    return term


def a_number(term: Term) -> Term:
    return like(term, b.REALS)


def a_claim(term: Term) -> Term:
    if sort_of(term) != "claim":
        raise IllFormed(
            f"{text(term)} is a term, not a claim: compare it with something, as in `... <= bound`"
        )
    return term
