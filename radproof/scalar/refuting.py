"""An exact point at which a claim on numbers fails. Balls search for it, and `exact` confirms it."""

from __future__ import annotations

import itertools
import math
import random
from collections.abc import Iterator, Sequence
from fractions import Fraction

from radproof.algebra import exact, polynomials as poly
from radproof.algebra.exact import Ball
from radproof.algebra.rules import leaves
from radproof.scalar.numeric import BITS, ONE, Condition, Function, Point
from radproof.scalar.parts import with_declarations
from radproof.scalar.sampling import SPREADS, Region
from radproof.terms import Term, build as b, sort_of

Witness = dict[Term, Fraction]

ROUNDS, DRAWS, CLIMBS, STEPS = 3, 80, 3, 200
# Points far beyond floats are drawn too.
WIDE_SPREADS = (*SPREADS, 12, 40, 1, 2, 300, 3000)
ROUND_VALUES = tuple(map(Fraction, ("1", "0", "2", "1/2", "-1", "3", "1/4", "4", "-2", "10", "1/10", "100")))


def refute(hypotheses: Sequence[Term], goal: Term, seed: int = 0) -> Witness | None:
    """Rational values, as round as may be, that meet the hypotheses and their domains but not the goal."""
    variables, _ = with_declarations([*hypotheses, goal])
    if any(x.op != "var" or sort_of(x) != "number" for x in variables):
        return None
    with exact.precision(BITS):
        failure = _Failure(Region(hypotheses, [goal]), goal)
        witness = failure.find(seed, ROUNDS)
        return None if witness is None else failure.rounded(witness)


def fails_somewhere(hypotheses: Sequence[Term], goal: Term) -> bool:
    """Whether a short search finds values of the variables and opaque terms at which the goal fails."""
    with exact.precision(BITS):
        return _Failure(Region(hypotheses, [goal]), goal).find(0, 1) is not None


def _failures(region: Region, goal: Term, seed: int, rounds: int) -> Iterator[Point]:
    """Points at which the goal seems to fail."""
    failure = region.condition(goal, holds=False)
    room, rng = _room(region, failure), random.Random(seed)
    for _ in range(rounds if region.leaves else 1):
        starts = []
        for point in region.points(rng.getrandbits(32), DRAWS if region.leaves else 1, WIDE_SPREADS):
            if failure.holds(point):
                yield point
            elif (left := room(point)).is_finite():
                starts.append((float(left), point))
        # The closest points are often mere limits, so a climb also starts from ordinary ones.
        chosen = [*sorted(starts, key=lambda start: start[0])[:1], *starts[: CLIMBS - 1]]
        for _, start in chosen:
            yield from (point for point, _ in region.climb(room, start, rng, STEPS) if failure.holds(point))


def _room(region: Region, failure: Condition) -> Function:
    """How far a point is from meeting a condition, relative to the size of the terms compared."""
    if failure.op in ("and", "or"):
        parts = [_room(region, part) for part in failure.parts]
        pick = max if failure.op == "and" else min
        return lambda point: pick((part(point) for part in parts), default=ONE)
    sides = failure.claim.args
    summands = [t for side in sides for t in (side.args if side.op == "add" and b.ZERO in sides else (side,))]
    size = region.function(b.add(*map(b.absolute, summands)))
    if failure.op == "eq":
        return lambda point: abs(failure.margin(point)) / size(point)
    return lambda point: -failure.margin(point) / size(point)


def _digits(value: Fraction, count: int) -> list[Fraction]:
    """The decimals with so many digits on each side of a value, the nearer first."""
    sides = {exact.rounded(value, count, way) for way in (math.floor, math.ceil)}
    return sorted(sides, key=lambda x: abs(x - value))


class _Failure:
    def __init__(self, region: Region, goal: Term) -> None:
        self.region, self.goal = region, goal
        self.claim = b.conjunction(*region.claims, b.negation(goal))
        self.equations = [claim for claim in region.claims if claim.op == "eq"]

    def find(self, seed: int, rounds: int) -> Witness | None:
        points = itertools.islice(_failures(self.region, self.goal, seed, rounds), 20)
        return next((witness for witness in map(self.near, points) if witness is not None), None)

    def confirmed(self, witness: Witness) -> Witness | None:
        """The witness, with its linear equations solved again, if it is one."""
        witness = dict(witness)
        try:
            for equation in self.equations:
                self._solve(equation, witness)
            axes = zip(self.region.leaves, self.region.axes, strict=True)
            whole = all(witness[x].denominator == 1 for x, axis in axes if axis.whole)
            return witness if whole and exact.decide(self.claim, witness) else None
        except ArithmeticError:
            return None

    def _solve(self, equation: Term, witness: Witness) -> None:
        gap = b.sub(*equation.args)
        for x in sorted(leaves(equation), key=lambda x: x not in equation.args):
            here, there = (exact.evaluate(gap, {**witness, x: witness[x] + k}) for k in (0, 1))
            if isinstance(here, Fraction) and isinstance(there, Fraction) and here != there:
                root = witness[x] - here / (there - here)
                if exact.evaluate(gap, {**witness, x: root}) == 0:
                    witness[x] = root
                    return

    def near(self, point: Sequence[Ball]) -> Witness | None:
        try:
            values = [Fraction(poly.writable(exact.ends(value.mid())[0])) for value in point]
        except (exact.Undecided, poly.TooLarge):
            return None
        rng = random.Random(0)
        for count in (1, 2, 3, 6, 12, 30, 80):
            options = [_digits(value, count) for value in values]
            simple = [value.limit_denominator(10**count) for value in values]
            tries = [[x[0] for x in options], simple, *([rng.choice(x) for x in options] for _ in range(4))]
            for chosen in tries:
                if (found := self.confirmed(dict(zip(self.region.leaves, chosen, strict=True)))) is not None:
                    return found
        return None

    def rounded(self, witness: Witness) -> Witness:
        for x in [*witness] * 2:
            value = witness[x]
            powers = [Fraction(10) ** (way * 10**k) for k in range(4) for way in (1, -1)]
            nearby = (near for count in (1, 2, 3, 6) for near in _digits(value, count))
            for candidate in itertools.chain(
                ROUND_VALUES, powers if not 1e-6 < abs(value) < 1e6 else (), nearby
            ):
                if candidate == value:
                    break
                if (found := self.confirmed({**witness, x: candidate})) is not None:
                    witness = found
                    break
        return witness
