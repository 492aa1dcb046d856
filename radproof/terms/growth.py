"""Whether what a mean, a sum or a supremum runs over is bounded, in every part.

Under Gaussians a term may grow like a polynomial instead, which leaves it integrable. Each operation's
entry has its `growth`; here are the rules for variables, and for what does not move.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from functools import lru_cache
from typing import NamedTuple, Protocol

from radproof.ops.base.duties import BOUNDED, Growth
from radproof.ops.base.entries import OPERATIONS, SETS, VALUES, Sign
from radproof.ops.base.sorts import carrier, is_class, is_whole, ranging, sign, space_of
from radproof.ops.base.term import BINDERS, Term, fresh, opened
from radproof.terms import build as b

# The growth of a moving variable that has finitely many values.
_FINITE: Growth = frozenset({b.ZERO})


class Hypotheses(Protocol):
    """What the analysis may ask of a proof's scope."""

    def fix(self, name: str, domain: Term) -> tuple[Hypotheses, Term]: ...

    def assume(self, claim: Term) -> Hypotheses: ...

    def away_from_zero(self, t: Term, moving: Collection[Term]) -> None:
        """Raises unless the term has a positive lower bound that does not move."""


def growth_of(t: Term, hypotheses: Hypotheses, everywhere: bool = False) -> Growth:
    """That of a set, a law or a binder's body. A function's is on bounded sets, or `everywhere`."""
    size = _Size(hypotheses, {}, everywhere)
    return OPERATIONS[t.op].growth(t, size) if t.op in BINDERS else size.of(t)


class _NoHypotheses:
    def __init__(self) -> None:
        self.has_poles = False

    def fix(self, name: str, domain: Term) -> tuple[_NoHypotheses, Term]:
        return self, fresh(name, domain)

    def assume(self, claim: Term) -> _NoHypotheses:
        return self

    def away_from_zero(self, t: Term, moving: Collection[Term]) -> None:
        self.has_poles = True


@lru_cache(maxsize=1 << 14)
def is_plainly_bounded(t: Term, but_for_poles: bool = False) -> bool:
    """Whether the declarations alone bound it."""
    nothing = _NoHypotheses()
    return not growth_of(t, nothing) and (but_for_poles or not nothing.has_poles)


def plainly_exists(t: Term, but_for_poles: bool = False) -> bool:
    """Whether the declarations bound a supremum, or each link of a chain of means and sums."""
    while is_plainly_bounded(t, but_for_poles):
        body = opened(t)[1]
        if t.op in ("sup", "inf") or body.op not in ("mean", "vmean", "sum"):
            return True
        t = body
    return False


def _is_plainly_finite(members: Term) -> bool:
    members = carrier(members)
    if members.op in ("maps", "product"):
        return all(map(_is_plainly_finite, members.args))
    return members.op in ("finite", "indices") or b.is_finite_range(members)


class _Size(NamedTuple):
    """The `Size` of `ops/base/duties.py`, which says what each method means."""

    hypotheses: Hypotheses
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
        inner, x = self.hypotheses.fix(binder.name, ranging(binder))
        is_finite = _is_plainly_finite(binder.domain) and self._takes_few_values(carrier(binder.domain))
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
        if not self._takes_few_values(t) and not (is_whole(t) and sign(t) == Sign.POSITIVE):
            self.hypotheses.away_from_zero(t, self.moving)

    def at_rest(self) -> _Size:
        return self._replace(moving={})

    def assuming(self, claim: Term) -> _Size:
        return self._replace(hypotheses=self.hypotheses.assume(claim))

    def for_any(self, name: str, domain: Term) -> tuple[_Size, Term]:
        inner, x = self.hypotheses.fix(name, domain)
        return self._replace(hypotheses=inner), x
