"""Boundedness, with the floors that a scope's hypotheses give. `terms/growth.py` has the analysis."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from radproof.kernel.scope import Refused, Scope, require
from radproof.terms import Term, build as b, growth_of


def check_bounded(scope: Scope, t: Term, everywhere: bool = False) -> None:
    """A set, a law or a binder's body is bounded. A function is so on bounded sets, or `everywhere`."""
    require(not growth_of(t, _Hypotheses(scope), everywhere), "{0} may be unbounded", t)


def is_bounded(scope: Scope, t: Term) -> bool:
    try:
        check_bounded(scope, t)
    except Refused:
        return False
    return True


class _Hypotheses(NamedTuple):
    scope: Scope

    def fix(self, name: str, domain: Term) -> tuple[_Hypotheses, Term]:
        inner, x = self.scope.fix(name, domain)
        return _Hypotheses(inner), x

    def assume(self, claim: Term) -> _Hypotheses:
        return _Hypotheses(self.scope.assume(claim)[0])

    def away_from_zero(self, t: Term, moving: Collection[Term]) -> None:
        cause = "{0} may come arbitrarily close to zero"
        floor = self.scope.setting.prover.floor(self.scope, t, frozenset(moving)) or b.ZERO
        require(floor != b.ZERO and floor.free.isdisjoint(moving), cause, t)
        floor = self.scope.admit(floor)
        self.scope.demand(b.conjunction(b.lt(0, floor), b.le(floor, t)), cause, t)
