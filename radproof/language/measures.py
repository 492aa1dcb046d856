"""Sizes of classes, lengths of vectors, divergences, and the Lipschitz hypothesis."""

from __future__ import annotations

import itertools
import math
from typing import Any

from radproof.language.classes import Class, as_class, as_set, default_names
from radproof.language.errors import IllFormed
from radproof.language.lowering import UNDECIDED, as_number, like, lower, node, spoils
from radproof.language.objects import (
    Function,
    Law,
    Points,
    as_law,
    as_points,
    as_size,
    as_space,
    components,
    norm_order,
    parameter_names,
    surface,
)
from radproof.printing import text
from radproof.terms import Term, bind, build as b, carrier, factors, fresh, sort_of, space_of, unfold
from radproof.terms.sorts import spans_a_continuum


def _vector(value: Any) -> Term:
    term = lower(value)
    if sort_of(term) != "vector" and space_of(term) != UNDECIDED:
        raise IllFormed(f"{text(term)} is not a vector; for numbers use `*` and abs")
    return term


@spoils
def dot(u: Any, v: Any) -> Any:
    """The inner product."""
    first = _vector(u)
    return node(b.dot(first, like(_vector(v), space_of(first))))


@spoils
def norm(v: Any, p: Any = 2) -> Any:
    """The 1-, 2- or oo-norm."""
    return node(b.norm(_vector(v), norm_order(p)))


def _restrictions(functions: Class, sample: Points) -> Term:
    functions, sample = as_class(functions), as_points(sample)
    i = fresh("i", b.indices(sample.length))
    choice, member = functions.choose()
    return bind("image", choice, bind("lam", i, lower(member(*map(surface, components(sample.point(i)))))))


@spoils
def card(functions: Any, sample: Points | None = None) -> Any:
    """The size of a class or a space, or the number of a class's restrictions to a sample."""
    if sample is None:
        members = as_set(functions)
        if spans_a_continuum(unfold(members)) and _values(unfold(members)) is None:
            raise IllFormed(f"{text(members)} is infinite: count a finite part, or use covering_number")
        return node(b.card(members))
    count = b.card(_restrictions(functions, sample))
    shown = b.Notation("card", r"\lvert #1_{|#2}\rvert")
    return node(Term("notation", (count, functions.term, sample.term), shown))


@spoils
def covering_number(functions: Class, sample: Points, radius: Any, p: Any = 2) -> Any:
    """The fewest members that leave every member within `radius` of one, in the sample's mean p-norm."""
    order, size = norm_order(p), as_number(radius)
    count = Term("covering", (_restrictions(functions, sample), size), order)
    index = r"\infty" if order == "oo" else order
    shown = b.Notation("covering_number", rf"\mathcal{{N}}_{{{index}}}(#3, #1, #2)")
    return node(Term("notation", (count, functions.term, sample.term, size), shown))


@spoils
def growth(functions: Class, size: Any) -> Any:
    """The most restrictions that the class has to any `size` points."""
    return node(Term("growth", (as_class(functions).term, as_size(size))))


@spoils
def vc_dimension(functions: Class) -> Any:
    """The most points that a two-valued class labels in every way."""
    members = as_class(functions).term
    values = _values(unfold(members))
    if values is None or len(values) > 2:
        raise IllFormed(
            f"{functions} may take more than two values, so it has no VC dimension: declare it with "
            "FiniteSet(-1, 1), or build it with indicator(...)"
        )
    return node(Term("vc", (members,)))


_COMBINE: dict[str, Any] = {"add": sum, "mul": math.prod, "max": max, "min": min}


def _values(t: Term) -> set[Any] | None:
    """The values that a number, a function or a class can take, if its form shows that they are few."""
    if t.op in ("num", "finite"):
        return {x.data if x.op == "num" else x for x in t.args or (t,)}
    if t.op in ("image", "lam"):
        return _values(t.open()[1])
    if t.op in ("var", "classes", "subset", "maps", "app", "proj"):
        return _values(space_of(t) if t.op in ("app", "proj") else t.args[t.op == "maps"])
    if t.op not in ("ite", "union", *_COMBINE):
        return None
    parts = [_values(arg) or set() for arg in t.args[t.op == "ite" :]]
    if not all(parts) or math.prod(map(len, parts)) > 256:
        return None
    if t.op in ("ite", "union"):
        return set().union(*parts)
    are_rational = not any(isinstance(value, Term) for part in parts for value in part)
    return set(map(_COMBINE[t.op], itertools.product(*parts))) if are_rational else None


@spoils
def kl(posterior: Law, prior: Law) -> Any:
    """The Kullback-Leibler divergence, in nats."""
    laws = as_law(posterior), as_law(prior)
    if carrier(laws[0]) != carrier(laws[1]):
        raise IllFormed(f"{posterior} and {prior} are distributions on different spaces")
    return node(Term("kl", laws))


@spoils
def lipschitz(function: Any, constant: Any, on: Any = None) -> Any:
    """The claim that a map is Lipschitz in its last argument. For a Python function, `on` is its domain."""
    if on is not None:
        point = fresh("x", as_space(on))
        names = parameter_names(function, default_names(len(components(point))), "lipschitz")
        point = fresh(", ".join(names), point.domain)
        term = bind("lam", point, as_number(function(*map(surface, components(point, names)))))
    elif isinstance(function, Function):
        term = function.term
    else:
        raise IllFormed("lipschitz takes a Map; for a Python function add its domain, as in on=[Y, Reals]")
    domain, codomain = space_of(term).args
    if (
        sort_of(fresh("x", factors(domain)[-1])) not in ("number", "vector")
        or sort_of(fresh("y", codomain)) != "number"
    ):
        raise IllFormed(f"{text(term)} can't be Lipschitz: its last argument and its value must be numbers")
    return node(Term("lipschitz", (term, as_number(constant))))
