"""The functions of the language that the families in `ops` spell themselves, each as `words.NAME`."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import cache, wraps
from typing import Any

from radproof.language.advice import UNDECIDED
from radproof.language.classes import as_class
from radproof.language.errors import IllFormed
from radproof.language.lambdas import applied
from radproof.language.lowering import as_claim, as_number, defers_errors, lower, node
from radproof.language.objects import as_law
from radproof.language.spaces import as_size, as_space, norm_order
from radproof.printing import text
from radproof.terms import WORDS, Misuse, Term, envelope, sort_of, space_of


def _as_vector(value: Any) -> Term:
    term = lower(value)
    if sort_of(term) != "vector" and space_of(term) != UNDECIDED:
        raise IllFormed(f"{text(term)} is not a vector; for numbers use `*` and abs")
    return term


def _as_functions(functions: Any) -> Term:
    if envelope(term := as_class(functions).term).op != "maps":
        raise IllFormed(f"the members of {functions} are not functions")
    return term


# By the annotations of `ops/base/surface.py`.
_READERS: dict[str, Callable[[Any], Any]] = {
    "Number": as_number,
    "Vector": _as_vector,
    "Claim": as_claim,
    "Space": as_space,
    "Class": _as_functions,
    "Law": as_law,
    "Count": as_size,
    "Order": norm_order,
}


# In a cycle of imports, mypy 2.5 can't read a return type here.
def __getattr__(name: str):  # type: ignore[no-untyped-def]
    if name not in WORDS:
        raise AttributeError(f"radproof has no {name}")
    return _written(name)


@cache
def _written(name: str) -> Callable[..., Any]:
    """The word on what a user passes, where its spelling takes terms."""
    spelling, signature = WORDS[name], inspect.signature(WORDS[name])

    def read(parameter: str, value: Any) -> Any:
        kind = signature.parameters[parameter].annotation
        if kind == "Lambda":
            return lambda domain, default: applied(value, domain, name, default)
        return _READERS[kind](value)

    @defers_errors
    @wraps(spelling)
    def written(*args: Any, **kwargs: Any) -> Any:
        try:
            given = signature.bind(*args, **kwargs).arguments
        except TypeError:
            raise IllFormed(f"write {name}({', '.join(signature.parameters)})") from None
        try:
            return node(spelling(**{parameter: read(parameter, value) for parameter, value in given.items()}))
        except Misuse as misuse:
            raise IllFormed(misuse.cause.format(*map(text, misuse.terms))) from None

    written.__name__, written.__qualname__, written.__module__ = name, name, __name__
    return written
