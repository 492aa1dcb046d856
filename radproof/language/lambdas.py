"""A user's Python function as the body of a binder."""

from __future__ import annotations

import inspect
from collections.abc import Sequence
from typing import Any

import sympy

from radproof.language.errors import IllFormed, Place
from radproof.language.lowering import lower
from radproof.language.objects import Function, Points, components, counted, surface
from radproof.terms import Term, envelope, factors, fresh


def applied(function: Any, domain: Term, what: str, default: str = "") -> tuple[Term, Term]:
    """A new variable over the domain, named as in a Python function, and the function's value there."""
    count = len(factors(envelope(domain)))
    names = parameter_names(function, [default] if default and count == 1 else default_names(count), what)
    point = fresh(", ".join(names), domain)
    return point, lower(function(*map(surface, components(point, names))))


def default_names(count: int) -> list[str]:
    return list("xyzuvw"[:count]) if count <= 6 else [f"x{k + 1}" for k in range(count)]


def parameter_names(function: Any, defaults: Sequence[str], what: str) -> list[str]:
    """The names that a lambda gives to its arguments. There must be one for each default."""
    if isinstance(function, Function | Points):
        return list(defaults)
    if not callable(function) or isinstance(function, sympy.Basic):
        raise IllFormed(f"{what} takes a lambda last, as in `lambda {', '.join(defaults)}: ...`")
    signature = inspect.signature(function)
    try:
        signature.bind(*defaults)
    except TypeError:
        code = getattr(function, "__code__", None)
        raise IllFormed(
            f"the lambda of {what} takes ({', '.join(signature.parameters)}), but is handed "
            f"{counted(len(defaults), 'value')}: write `lambda {', '.join(defaults)}: ...`",
            code and Place(code.co_filename, code.co_firstlineno),
        ) from None
    named = [p.name for p in signature.parameters.values() if p.kind <= p.POSITIONAL_OR_KEYWORD]
    return [*named[: len(defaults)], *defaults[len(named) :]]
