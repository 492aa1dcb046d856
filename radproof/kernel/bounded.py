"""The duty to show that what a mean or a supremum runs over is bounded, in every part.

Under Gaussians a term may grow like a polynomial instead, which leaves it integrable. Each operation's
entry has its `growth`; here are the rules for variables, and for what does not move.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

from radproof.kernel.scope import Refused, Scope, require
from radproof.ops.base.duties import BOUNDED, Growth
from radproof.ops.base.entries import SETS, VALUES
from radproof.terms import (
    BINDERS,
    OPERATIONS,
    Sign,
    Term,
    build as b,
    carrier,
    is_class,
    is_whole,
    sign,
    space_of,
)

# The growth of a moving variable that has finitely many values.
_FINITE: Growth = frozenset({b.ZERO})


def check_bounded(scope: Scope, t: Term, everywhere: bool = False) -> None:
    """A set, a law or a binder's body is bounded. A function is so on bounded sets, or `everywhere`."""
    size = _Size(scope, {}, everywhere)
    growth = OPERATIONS[t.op].growth(t, size) if t.op in BINDERS else size.of(t)
    require(not growth, "{0} may be unbounded", t)


def is_bounded(scope: Scope, t: Term) -> bool:
    try:
        check_bounded(scope, t)
    except Refused:
        return False
    return True


def _is_plainly_finite(members: Term) -> bool:
    members = carrier(members)
    if members.op in ("maps", "product"):
        return all(map(_is_plainly_finite, members.args))
    return members.op in ("finite", "indices")


class _Size(NamedTuple):
    """The `Size` of `ops/base/duties.py`, which says what each method means."""

    scope: Scope
    moving: Mapping[Term, Growth]
    everywhere: bool

    def of(self, *terms: Term) -> Growth:
        return BOUNDED.union(*map(self._of, terms))

    def _of(self, t: Term) -> Growth:
        if t.op == "var":
            return self.moving[t] - _FINITE if t in self.moving else self._one_of(t.domain)
        is_value = t.op in VALUES and t.op not in ("lam", "infinity")
        if is_value and self._takes_few_values(t) and not b.holds_functions(space_of(t)):
            return BOUNDED
        return OPERATIONS[t.op].growth(t, self)

    def _takes_few_values(self, t: Term) -> bool:
        return all(self.moving.get(x, _FINITE) == _FINITE for x in t.free)

    def under(self, binder: Term, variable: Callable[[Term], Growth]) -> Growth:
        inner, x = self.scope.fix(binder.name, binder.domain)
        is_finite = _is_plainly_finite(binder.domain) and binder.domain.free.isdisjoint(self.moving)
        moving = {**self.moving, x: _FINITE if is_finite else variable(x)}
        return _Size(inner, moving, self.everywhere)._of(binder.at(x)) - {x}

    def one_of(self, *sets: Term) -> Growth:
        return BOUNDED.union(*map(self._one_of, sets))

    def _one_of(self, members: Term) -> Growth:
        members = carrier(members)
        if members.op in SETS:
            return SETS[members.op].member_growth(members, self)
        return self._one_of(members.domain) if is_class(members) else BOUNDED

    def away_from_zero(self, t: Term) -> None:
        if self._takes_few_values(t) or (is_whole(t) and sign(t) == Sign.POSITIVE):
            return
        cause = "{0} may come arbitrarily close to zero"
        floor = self.scope.setting.prover.floor(self.scope, t, frozenset(self.moving)) or b.ZERO
        require(floor != b.ZERO and floor.free.isdisjoint(self.moving), cause, t)
        floor = self.scope.admit(floor)
        self.scope.demand(b.conjunction(b.lt(0, floor), b.le(floor, t)), cause, t)

    def at_rest(self) -> _Size:
        return self._replace(moving={})

    def assuming(self, claim: Term) -> _Size:
        return self._replace(scope=self.scope.assume(claim)[0])

    def for_any(self, name: str, domain: Term) -> tuple[_Size, Term]:
        inner, x = self.scope.fix(name, domain)
        return self._replace(scope=inner), x
