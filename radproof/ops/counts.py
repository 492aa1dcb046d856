"""The sizes of sets and of classes."""

from __future__ import annotations

import itertools
import math
from typing import Any

from radproof.ops.base.duties import BOUNDED, UNBOUNDED, Need, Size
from radproof.ops.base.entries import NumberOp, Sign, always, unbounded
from radproof.ops.base.sorts import envelope, space_of
from radproof.ops.base.surface import Class, Count, Form, Misuse, word
from radproof.ops.base.term import Term, binder
from radproof.ops.functions import app, maps
from radproof.ops.sets import indices


def restrictions(functions: Term, sample: Term, size: Term) -> Term:
    """The set of sequences (f(x_1), ..., f(x_m)), for f in a class."""

    def values(f: Term) -> Term:
        return binder("lam", "i", indices(size), lambda i: app(f, app(sample, i)))

    return binder("image", "f", functions, values)


def counts_restrictions(t: Term, size: Size) -> bool:
    """Whether only the points that a count is taken at move: not how many there are, nor their ranges."""
    members = t.args[0]
    if members.op != "image" or members.args[1].op != "lam":
        return False
    sets = (members.domain, members.args[1].domain, *(x.domain for x in t.free))
    return all(part.free.isdisjoint(size.moving) for part in sets)


def _check_card(t: Term, need: Need) -> None:
    need.inhabited(t.args[0])
    need.finite(t.args[0], t)


card = NumberOp(
    "card",
    "the number of members of a non-empty, finite set",
    takes="s",
    defined=_check_card,
    sign=Sign.POSITIVE,
    whole=always,
    growth=lambda t, size: BOUNDED if counts_restrictions(t, size) else UNBOUNDED,
    form=Form(r"\lvert #1\rvert"),
)


def _growth_definition(t: Term) -> Term:
    functions, size = t.args
    sequences = maps(indices(size), envelope(functions).args[0])
    return binder("sup", "x", sequences, lambda x: card(restrictions(functions, x, size)))


growth = NumberOp(
    "growth",
    "the most restrictions that a class has to m points",
    takes="sn",
    defined=lambda t, need: need.defined(_growth_definition(t)),
    definition=_growth_definition,
    sign=Sign.POSITIVE,
    whole=always,
    growth=unbounded,
    form=Form(r"\Pi_{#1}(#2)"),
)


@word
def _growth(functions: Class, size: Count) -> Term:
    """The most restrictions that the class has to any `size` points."""
    return growth(functions, size)


vc = NumberOp(
    "vc",
    "the most points that a class with two values labels in every way",
    takes="s",
    defined=lambda t, need: need.counted(t),
    sign=Sign.NONNEGATIVE,
    whole=always,
    growth=unbounded,
    form=Form(r"\operatorname{VCdim}(#1)"),
)


@word
def _vc_dimension(functions: Class) -> Term:
    """The most points that a two-valued class labels in every way."""
    values = few_values(functions)
    if values is None or len(values) > 2:
        raise Misuse(
            "{0} may take more than two values, so it has no VC dimension: declare it with "
            "FiniteSet(-1, 1), or build it with indicator(...)",
            functions,
        )
    return vc(functions)


_COMBINE: dict[str, Any] = {"add": sum, "mul": math.prod, "max": max, "min": min}


def few_values(t: Term) -> set[Any] | None:
    """The values that a number, a function or a class can take, if its form shows that they are few."""
    if t.op in ("num", "finite"):
        return {x.data if x.op == "num" else x for x in t.args or (t,)}
    if t.op in ("image", "lam"):
        return few_values(t.open()[1])
    if t.op in ("var", "notation", "classes", "subset", "maps", "app", "proj"):
        return few_values(space_of(t) if t.op in ("app", "proj") else t.args[t.op == "maps"])
    if t.op not in ("ite", "union", *_COMBINE):
        return None
    parts = [few_values(arg) or set() for arg in t.args[t.op == "ite" :]]
    if not all(parts) or math.prod(map(len, parts)) > 256:
        return None
    if t.op in ("ite", "union"):
        return set().union(*parts)
    are_rational = not any(isinstance(value, Term) for part in parts for value in part)
    return set(map(_COMBINE[t.op], itertools.product(*parts))) if are_rational else None
