"""How the least constant grows, for an Unknown that has no value and that no one model rules out."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction

from radproof.models.exact import Evaluator
from radproof.models.model import Model
from radproof.models.numbers import rational
from radproof.search.findings import Bracket, Growth
from radproof.search.problem import is_scalar
from radproof.terms import Sequent, Term, build as b

_STRIDE, _POINTS, _MOST_SYMBOLS = 4, 4, 5
# Each stride must raise the constant by this factor.
_RISES = 1.08


def _along(
    sequent: Sequent, x: Term, way: int, least: Callable[[Sequent], Bracket | None]
) -> Iterator[tuple[Fraction, Bracket]]:
    last = Fraction(0)
    for k in range(1, _POINTS + 1):
        value = Fraction(_STRIDE) ** (way * k)
        if x.domain.free or not Evaluator(Model({x: rational(value)})).admits(x):
            return
        found = least(Sequent((*sequent.given, b.eq(x, value)), sequent.claim, sequent.unknowns))
        if found is None and not last:
            continue
        if found is None or found.at_least < _RISES * last:
            return
        yield value, found
        last = found.at_least


def _leads_to(best: Bracket, x: Term, way: int, last: tuple[Fraction, Bracket]) -> bool:
    """Whether the best model of all is no better than the last on this line, or is further along it."""
    with suppress(KeyError, ValueError):
        if way * (Fraction(dict(best.counterexample.symbols)[x]) - last[0]) > 0:
            return True
    return best.at_least < _RISES * last[1].at_least


def growth_of(
    sequent: Sequent, best: Bracket, least: Callable[[Sequent], Bracket | None], highest: float
) -> Growth | None:
    """Along the symbol on which it grows fastest. `least` brackets the constant, up to `highest`."""
    found = []
    for x in [x for x in sequent.variables if is_scalar(x) and x.kind != "unknown"][:_MOST_SYMBOLS]:
        for way in (1, -1):
            points = tuple(
                point for point in _along(sequent, x, way, least) if point[1].at_least < highest * 0.99
            )
            # A constant that levels off rises less and less. A logarithm rises by the same amount each time.
            rises = [
                float(c.at_least - a.at_least) for (_, a), (_, c) in zip(points, points[1:], strict=False)
            ]
            if len(rises) >= 2 and rises[-1] >= 0.9 * rises[-2] and _leads_to(best, x, way, points[-1]):
                power = math.log(points[-1][1].at_least / points[-2][1].at_least, _STRIDE)
                is_power = rises[-1] > 1.25 * rises[-2]
                found.append(
                    Growth(
                        x, way * Fraction(max(round(power * 4), 1), 4) if is_power else Fraction(0), points
                    )
                )
    return max(found, key=lambda growth: abs(growth.exponent), default=None)
