"""Vectors, their spaces and their balls."""

from __future__ import annotations

from radproof.ops.arithmetic import ONE, check_sign, check_whole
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
from radproof.ops.sets import check_inside

DUAL: dict[Order, Order] = {1: "oo", 2: 2, "oo": 1}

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


_length = NumberOp(
    "norm",
    'the p-norm; `data` is p: 1, 2 or "oo"',
    takes="v",
    defined=always,
    sign=Sign.NONNEGATIVE,
    whole=never,
    growth=polynomial,
    form=Form(r"\lVert #1\rVert_{#2}", tall=True),
)


@word
def norm(v: Vector, p: Order = 2) -> Term:
    """The 1-, 2- or oo-norm."""
    return _length(v, data=p)


def _ball_form(t: Term) -> Form:
    return Form("#1", parts=[binder("subset", "v", t.args[0], lambda v: le(norm(v, t.data), t.args[1]))])


ball = SetOp(
    "ball",
    "the vectors of a space whose norm is at most a radius; `data` is as in `norm`",
    takes="sn",
    defined=lambda t, need: need.that(
        t.args[0].op == "var" and t.args[0].domain.op == "vector_spaces", "{0} mixes sorts", t
    ),
    members="vector",
    widened=lambda t: t.args[0],
    inhabited=lambda t, need: check_sign(t.args[1], Sign.NONNEGATIVE, "the radius {0} may be negative", need),
    inside=lambda v, t: le(norm(v, t.data), t.args[1]),
    contains=check_inside,
    growth=lambda t, size: size.of(t.args[1]),
    member_growth=bounded,
    form=_ball_form,
)
