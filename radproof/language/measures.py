"""The counts that are taken on a sample, and the Lipschitz hypothesis."""

from __future__ import annotations

from typing import Any

from radproof.language.advice import like
from radproof.language.classes import Class, as_class, as_set
from radproof.language.errors import IllFormed
from radproof.language.lowering import as_number, defers_errors, lower, node
from radproof.language.objects import (
    Function,
    Points,
    applied,
    as_points,
    as_space,
    components,
    norm_order,
    surface,
)
from radproof.printing import text
from radproof.terms import (
    Term,
    bind,
    build as b,
    factors,
    fresh,
    member_sort,
    space_of,
    spans_a_continuum,
    unfold,
)


def _restrictions(functions: Class, sample: Points) -> Term:
    functions, sample = as_class(functions), as_points(sample)
    i = fresh("i", b.indices(sample.length))
    choice, member = functions.choose()
    return bind("image", choice, bind("lam", i, lower(member(*map(surface, components(sample.point(i)))))))


@defers_errors
def card(functions: Any, sample: Points | None = None) -> Any:
    """The size of a class or a space, or the number of a class's restrictions to a sample."""
    if sample is None:
        members = as_set(functions)
        if spans_a_continuum(unfold(members)) and b.few_values(members) is None:
            raise IllFormed(f"{text(members)} is infinite: count a finite part, or use covering_number")
        return node(b.card(members))
    count = b.card(_restrictions(functions, sample))
    return node(b.notation("card", r"\lvert #1_{|#2}\rvert", count, functions.term, sample.term))


@defers_errors
def covering_number(functions: Class, sample: Points, radius: Any, p: Any = 2) -> Any:
    """The fewest members that leave every member within `radius` of one, in the sample's mean p-norm."""
    order, size = norm_order(p), as_number(radius)
    count = b.covering(_restrictions(functions, sample), size, data=order)
    index = r"\infty" if order == "oo" else order
    latex = rf"\mathcal{{N}}_{{{index}}}(#3, #1, #2)"
    return node(b.notation("covering_number", latex, count, functions.term, sample.term, size))


@defers_errors
def lipschitz(function: Any, constant: Any, on: Any = None) -> Any:
    """The claim that a map is Lipschitz in its last argument. For a Python function, `on` is its domain."""
    if on is not None:
        point, value = applied(function, as_space(on), "lipschitz")
        term = bind("lam", point, like(value, b.REALS))
    elif isinstance(function, Function):
        term = function.term
    else:
        raise IllFormed("lipschitz takes a Map; for a Python function add its domain, as in on=[Y, Reals]")
    domain, codomain = space_of(term).args
    if member_sort(factors(domain)[-1]) not in ("number", "vector") or member_sort(codomain) != "number":
        raise IllFormed(f"{text(term)} can't be Lipschitz: its last argument and its value must be numbers")
    return node(b.lipschitz(term, as_number(constant)))
