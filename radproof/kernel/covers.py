"""When a covering or a packing number is finite."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from radproof.kernel.bounded import check_bounded
from radproof.kernel.normal import normal
from radproof.kernel.scope import Refused, Scope, require
from radproof.terms import Term, bind_all, build as b, carrier, substitute

_INFINITE = "{0} may be infinite"
Membership = Callable[[Scope, Term, Term], None]


def check_few(scope: Scope, count: Term, is_finite: Callable[[Term], bool], member: Membership) -> None:
    """It is finite by its shape, or the statement mentions it at this radius or a smaller one."""
    with suppress(Refused):
        return _check_shape(scope, count, is_finite, member)
    for variables, stated in scope.setting.covers:
        for own in _instances(scope, variables, stated, count, member) if stated.op == count.op else ():
            if normal(own.args[0]) == normal(count.args[0]):
                with suppress(Refused):
                    radius = scope.admit(own.args[1])
                    scope.demand(
                        b.conjunction(b.lt(0, radius), b.le(radius, count.args[1])), _INFINITE, count
                    )
                    return None
    raise Refused(_INFINITE, count)


def _check_shape(scope: Scope, count: Term, is_finite: Callable[[Term], bool], member: Membership) -> None:
    """The members are finitely many, or lie in a bounded part of a normed space of finite dimension."""
    first, centre, _ = b.member_and_centre(count)
    points = []
    for name in "abc":
        scope, x = scope.fix(name, first.domain)
        points.append(x)
    x, y, z = points
    member(scope, x, centre.domain)

    def apart(u: Term, v: Term) -> Term:
        return b.app(b.app(count.args[0], u), v)

    if is_finite(first.domain):
        if count.op == "cover":
            scope.demand(scope.admit(b.le(apart(x, x), count.args[1])), _INFINITE, count)
        return
    if apart(x, y).op == "distance":
        ends = sorted(apart(x, y).args, key=lambda end: y in end.free)
        require(y not in ends[0].free and substitute(ends[0], {x: y}) == ends[1], _INFINITE, count)
    else:
        require(apart(x, y).op in ("norm", "abs"), _INFINITE, count)
        require(all(order.free.isdisjoint(points) for order in apart(x, y).args[1:]), _INFINITE, count)
        steps = [apart(*pair).args[0] for pair in ((x, y), (y, z), (x, z))]
        join = b.add if apart(x, y).op == "abs" else b.vadd
        require(normal(join(*steps[:2])) == normal(steps[2]), _INFINITE, count)
    check_bounded(scope, bind_all("sup", [x, y], apart(x, y)))


def _instances(
    scope: Scope, variables: Sequence[Term], stated: Term, count: Term, member: Membership
) -> Iterator[Term]:
    """A count that was mentioned under binders, at the values that may make it this one."""
    options = [count.args[1], *(x for x in count.free if x.kind == "fixed")]
    for values in itertools.product(options, repeat=len(variables)):
        put = dict(zip(variables, values, strict=True))
        try:
            for x, value in put.items():
                member(scope, value, scope.admit(carrier(substitute(x.domain, put))))
        except Refused:
            continue
        yield substitute(stated, put)


def wherever_mentioned(variables: Sequence[Term], count: Term) -> Term:
    """A term that is defined only if the count is finite, at each positive radius that it is given."""
    return bind_all("lam", variables, b.ite(b.lt(0, count.args[1]), count, 1))
