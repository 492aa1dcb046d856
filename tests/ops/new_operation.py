"""A product over indices, added as a family and two evaluators would add it, and then used."""

from __future__ import annotations

import math

from radproof.models.batched import binders
from radproof.models.batched.scope import evaluates
from radproof.models.batched.values import lifted
from radproof.models.exact.evaluator import computes
from radproof.models.order import opened as body_of
from radproof.ops.base.duties import BOUNDED, UNBOUNDED
from radproof.ops.base.entries import NumberOp, never
from radproof.ops.base.surface import Count, Lambda, word
from radproof.ops.sets import growth_of_body
from radproof.terms import Form, Level, bind, build as b, opened, sign

NumberOp(
    "multiplied",
    "the product of the body over indices",
    takes="sn",
    defined=lambda t, need: need.that(t.domain.op == "indices", "{0} runs over no indices", t),
    sign=lambda t: sign(opened(t)[1]),
    whole=never,
    growth=lambda t, size: UNBOUNDED if size.of(t.domain) or growth_of_body(t, size) else BOUNDED,
    form=Form(r"\prod_{#1}", Level.OPEN),
    binds=True,
)


@word
def _multiplied(size: Count, function: Lambda):
    """The product over 1, ..., size."""
    return bind("multiplied", *function(b.indices(size), "i"))


@computes("multiplied")
def _exact(evaluator, t, members, body):
    return math.prod(members.visit(body).found)


@evaluates("multiplied")
def _batched(t, scope):
    inner = binders.inside(t, scope).scope
    values = lifted(inner(body_of(t)[1]), inner.ndim)
    return values.prod(axis=0) if len(values) > 1 else values[0] ** scope.size(t.domain.args[0])


def main():
    from sympy import Interval, Symbol

    from radproof import Lemma, Map, by, check, indices, multiplied, printing

    n = Symbol("n", integer=True, positive=True)
    p = Map("p", indices(n), Interval(0, 1))
    product = multiplied(n, lambda j: p(j))
    for claim in (product >= 0, product >= p(1), multiplied(n, lambda j: 1 / p(j)) >= 0):
        statement = Lemma(claim=claim, proof=by())
        print(printing.text(statement.sequent.claim), check(statement).status, sep=": ")


if __name__ == "__main__":
    main()
