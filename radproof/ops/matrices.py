"""Matrices, which are vectors with products besides; and functions applied to each coordinate."""

from __future__ import annotations

from collections.abc import Callable

from radproof.ops.base.duties import UNBOUNDED, Need
from radproof.ops.base.entries import REALS, SetOp, ValueOp, always, bounded, polynomial, unbounded
from radproof.ops.base.sorts import OUTSIDE, sort_of, space_of, widened
from radproof.ops.base.surface import Form, Level
from radproof.ops.base.term import Term
from radproof.ops.vectors import check_spaces, vector_space

matrices = SetOp(
    "matrices",
    "the matrices that take the second space to the first. As vectors, their coordinates go row by row",
    takes="ss",
    defined=check_spaces,
    members="vector",
    inhabited=always,
    contains=lambda x, t, need: need.that(vector_space(x) == t, OUTSIDE, x, t),
    growth=unbounded,
    member_growth=bounded,
    form=Form(r"\operatorname{Mat}(#1, #2)"),
)


def columns_space(matrix: Term) -> Term:
    """The space that a matrix's columns, and its values, lie in."""
    return vector_space(matrix).args[0]


def rows_space(matrix: Term) -> Term:
    return vector_space(matrix).args[1]


def is_matrix(t: Term) -> bool:
    return sort_of(t) == "vector" and vector_space(t).op == "matrices"


def _product(
    name: str,
    meaning: str,
    fits: Callable[..., bool],
    space: Callable[..., Term],
    form: Form,
    takes: str = "vv",
) -> ValueOp:
    return ValueOp(
        name,
        meaning,
        takes=takes,
        defined=lambda t, need: need.that(fits(*t.args), "{0} mixes sorts", t),
        space=lambda t: space(*t.args),
        growth=polynomial,
        form=form,
    )


apply = _product(
    "apply",
    "a matrix times a vector",
    lambda a, v: is_matrix(a) and rows_space(a) == vector_space(v),
    lambda a, v: columns_space(a),
    Form("#1#2", Level.PRODUCT, Level.POWER),
)
compose = _product(
    "compose",
    "a matrix times a matrix",
    lambda a, c: is_matrix(a) and is_matrix(c) and rows_space(a) == columns_space(c),
    lambda a, c: matrices(columns_space(a), rows_space(c)),
    Form("#1#2", Level.PRODUCT, Level.POWER),
)
transpose = _product(
    "transpose",
    "a matrix with its rows as columns",
    is_matrix,
    lambda a: matrices(rows_space(a), columns_space(a)),
    Form(r"#1^{\top}", Level.POWER, Level.ATOM),
    "v",
)
outer = _product(
    "outer",
    "the matrix whose entries are the products of two vectors' coordinates",
    always,
    lambda u, v: matrices(vector_space(u), vector_space(v)),
    Form(r"#1#2^{\top}", Level.PRODUCT, Level.ATOM),
)
identity = ValueOp(
    "identity",
    "the matrix that leaves each vector of a space as it is",
    takes="s",
    defined=check_spaces,
    space=lambda t: matrices(t.args[0], t.args[0]),
    growth=bounded,
    form=Form("I_{#1}"),
)


def _check_entrywise(t: Term, need: Need) -> None:
    domain, codomain = space_of(t.args[0]).args
    need.that(domain == REALS == widened(codomain), "{0} mixes sorts", t)


entrywise = ValueOp(
    "entrywise",
    "a function of real numbers, applied to each coordinate",
    takes="fv",
    defined=_check_entrywise,
    space=lambda t: vector_space(t.args[1]),
    growth=lambda t, size: UNBOUNDED if size.of(t.args[1]) else size.of(t.args[0]),
    form=lambda t: Form("#1(#2)" if t.args[0].op == "var" else "(#1)(#2)", operands=Level.QUANTIFIED),
)
