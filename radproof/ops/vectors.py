"""Vectors, their spaces and their balls."""

from __future__ import annotations

from radproof.ops.arithmetic import ONE, check_sign, check_whole, mul
from radproof.ops.base.duties import Need
from radproof.ops.base.entries import (
    NumberOp,
    SetOp,
    Sign,
    ValueOp,
    always,
    bounded,
    never,
    polynomial,
    unbounded,
)
from radproof.ops.base.sorts import same_sort, sort_of, space_of, widened
from radproof.ops.base.surface import Form, Misuse, Order, Vector, word
from radproof.ops.base.term import Term, Value, binder, num
from radproof.ops.logic import check_one_sort, le
from radproof.ops.sets import check_inside, indices

DUAL: dict[Order, Order] = {1: "oo", 2: 2, "oo": 1}
# For each other norm, one of those three that is never smaller.
INNER_BALL: dict[Order, int] = {"op": 2, "p": 1}

vector_spaces = SetOp(
    "vector_spaces",
    "the real coordinate spaces, of any dimension or of the one given",
    takes="n?",
    defined=lambda t, need: check_whole(t.args, 1, need),
    members="set",
    points="vector",
    inhabited=always,
    standing=always,
    growth=unbounded,
    member_growth=unbounded,
    form=lambda t: Form(r"\{ℝ^{#1}\}" if t.args else r"\{ℝ^n : n\ge 1\}"),
)


def is_vector_space(t: Term) -> bool:
    return t.op == "matrices" or (t.op == "var" and t.domain.op == "vector_spaces")


def vector_space(v: Term) -> Term:
    """The space that a vector lies in."""
    return widened(space_of(v))


def check_spaces(t: Term, need: Need) -> None:
    need.that(all(map(is_vector_space, t.args)), "{0} mixes sorts", t)


dimension = NumberOp(
    "dimension",
    "the number of coordinates in a space of vectors",
    takes="s",
    defined=check_spaces,
    sign=Sign.POSITIVE,
    whole=always,
    growth=bounded,
    form=Form(r"\dim(#1)"),
)


def size_of(space: Term) -> Term:
    """The dimension, as it was declared if it was."""
    if space.op == "matrices":
        return mul(*map(size_of, space.args))
    return space.domain.args[0] if space.domain.args else dimension(space)


def _check_axis(t: Term, need: Need) -> None:
    need.that(is_vector_space(t.args[0]), "{0} mixes sorts", t)
    need.member(t.args[1], indices(size_of(t.args[0])))


basis = ValueOp(
    "basis",
    "the vector whose coordinate at an index is 1, and whose others are 0",
    takes="sn",
    defined=_check_axis,
    space=lambda t: t.args[0],
    growth=bounded,
    form=lambda t: Form(r"\mathbf{e}_{#1}", parts=t.args[1:]),
)
origin = ValueOp(
    "origin",
    "the zero of a space of vectors",
    takes="s",
    defined=check_spaces,
    space=lambda t: t.args[0],
    growth=bounded,
    form=Form("0"),
)


def _check_one_space(t: Term, need: Need) -> None:
    check_one_sort(t, map(space_of, t.args), need)


vadd = ValueOp(
    "vadd",
    "the sum of vectors",
    takes="v+",
    defined=_check_one_space,
    space=lambda t: widened(space_of(t.args[-1])),
    growth=polynomial,
    form=None,
    unordered=True,
    associative=True,
)
_scale = ValueOp(
    "scale",
    "a number times a vector",
    takes="nv",
    defined=always,
    space=lambda t: widened(space_of(t.args[1])),
    growth=polynomial,
    form=None,
)


def scale(factor: Value, v: Term) -> Term:
    return v if num(factor) == ONE else _scale(factor, v)


dot = NumberOp(
    "dot",
    "the inner product",
    takes="vv",
    defined=_check_one_space,
    sign=lambda t: int(t.args[0] == t.args[1]),
    whole=never,
    growth=polynomial,
    form=Form(r"\langle #1, #2\rangle", tall=True),
    unordered=True,
)


@word
def _dot(u: Vector, v: Vector) -> Term:
    """The inner product."""
    if sort_of(u) == sort_of(v) == "vector" and not same_sort(space_of(u), space_of(v)):
        raise Misuse("{0} is a vector of {1}, not of {2}", v, widened(space_of(v)), widened(space_of(u)))
    return dot(u, v)


def order_of(t: Term) -> Order:
    """That of a norm or a ball."""
    order: Order = t.args[-1] if t.data == "p" else t.data
    return order


def _check_order(t: Term, space: Term, count: int, need: Need) -> None:
    is_known = t.data in (*DUAL, "p") or (t.data == "op" and space.op == "matrices")
    need.that(is_known and len(t.args) == count + (t.data == "p"), "{0} mixes sorts", t)
    for p in t.args[count:]:
        need.shown(le(1, p), "the order {0} may be less than 1", p)


_length = NumberOp(
    "norm",
    'the p-norm; `data` is p: 1, 2, "oo", "op" for the spectral norm, or "p" if a second argument gives it',
    takes="vn?",
    defined=lambda t, need: _check_order(t, vector_space(t.args[0]), 1, need),
    sign=Sign.NONNEGATIVE,
    whole=never,
    growth=lambda t, size: size.of(t.args[0]),
    form=Form(r"\lVert #1\rVert_{#2}", tall=True),
)


def norm(v: Term, p: Order = 2) -> Term:
    return _length(v, p, data="p") if isinstance(p, Term) else _length(v, data=p)


def named_order(space: Term, p: Order) -> Order:
    """The order that a user's word for a norm means in this space."""
    if (space.op == "matrices") != (p in ("op", "fro")):
        advice = 'a matrix has no default norm: write "op" or "fro"'
        raise Misuse(
            advice if space.op == "matrices" else f'"{p}" is a norm of matrices, and {{0}} holds none', space
        )
    return 2 if p == "fro" else p


@word
def _norm(v: Vector, p: Order = 2) -> Term:
    """The p-norm, for p >= 1 or oo. Of a matrix, the "op" or the "fro" norm."""
    return norm(v, named_order(vector_space(v), p))


def _check_ball(t: Term, need: Need) -> None:
    need.that(is_vector_space(t.args[0]), "{0} mixes sorts", t)
    _check_order(t, t.args[0], 2, need)


def _in_ball(v: Term, t: Term) -> Term:
    return le(norm(v, order_of(t)), t.args[1])


_ball = SetOp(
    "ball",
    "the vectors of a space whose norm is at most a radius; the rest is as in `norm`",
    takes="snn?",
    defined=_check_ball,
    members="vector",
    widened=lambda t: t.args[0],
    inhabited=lambda t, need: check_sign(t.args[1], Sign.NONNEGATIVE, "the radius {0} may be negative", need),
    inside=_in_ball,
    contains=check_inside,
    growth=lambda t, size: size.of(t.args[1]),
    member_growth=bounded,
    form=lambda t: Form(
        "#1", parts=[binder("subset", "vM"[t.args[0].op == "matrices"], t.args[0], lambda v: _in_ball(v, t))]
    ),
)


def ball(space: Term, radius: Value, data: Order = 2) -> Term:
    return _ball(space, radius, data, data="p") if isinstance(data, Term) else _ball(space, radius, data=data)
