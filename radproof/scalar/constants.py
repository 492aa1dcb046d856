"""The sharpest value of an unknown, and the inverse of a tail. Each is only a suggestion."""

from __future__ import annotations

import itertools
import math
import random
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from flint import arb

from radproof.algebra import exact, polynomials as poly
from radproof.algebra.context import assuming
from radproof.algebra.exact import Ball
from radproof.algebra.polynomials import Poly
from radproof.algebra.rules import leaves, put
from radproof.scalar.numeric import BITS, NAN, Function, Point, is_tie
from radproof.scalar.parts import linked
from radproof.scalar.proving import prove
from radproof.scalar.roots import coefficients, roots
from radproof.scalar.sampling import Region, bisect, plausible
from radproof.scalar.writing import Regrouper, tidy
from radproof.terms import Term, build as b, substitute

# A limit is read off at these sizes. At the second, even the root of a logarithm is huge.
FAR = (arb(2) ** 100, arb((1, 2**120)))
# A supremum above this is taken for infinite. It is below the fourth root of the logarithm of FAR[1].
UNBOUNDED = 1e8
DIGITS = 4
MOST_PROOFS = 6


def sharpest(hypotheses: Sequence[Term], goal: Term, unknown: Term, allowed: Sequence[Term]) -> Term | None:
    """The sharpest non-negative value of `unknown`, in the `allowed` variables, that proves the goal.

    That is the least, or the greatest where a larger value makes the goal stronger.
    """
    if goal.op == "implies" and unknown not in goal.args[0].free:
        return sharpest([*hypotheses, goal.args[0]], goal.args[1], unknown, allowed)
    given = [hypothesis for hypothesis in hypotheses if unknown not in hypothesis.free]

    def at(value: Term) -> tuple[list[Term], Term]:
        *others, claim = (substitute(t, {unknown: value}) for t in (*hypotheses, goal))
        return others, b.conjunction(b.le(0, value), claim)

    try:
        with exact.precision(BITS):
            fresh = (value for value, _ in itertools.groupby(_candidates(hypotheses, goal, unknown, allowed)))
            likely = (value for value in fresh if plausible(*at(value)))
            found = (value for value in itertools.islice(likely, MOST_PROOFS) if prove(*at(value)))
            return next((tidy(value, given) for value in found), None)
    except poly.TooLarge:
        return None


def _candidates(
    hypotheses: Sequence[Term], goal: Term, unknown: Term, allowed: Sequence[Term]
) -> Iterator[Term]:
    given = [hypothesis for hypothesis in hypotheses if unknown not in hypothesis.free]
    if len(given) < len(hypotheses):
        # In a hypothesis, such as m >= C log(1/delta), the unknown is as weak as it can be.
        failing = b.le(*reversed(goal.args)) if goal.op in ("le", "lt") else b.negation(goal)
        for hypothesis in hypotheses if unknown not in goal.free else ():
            if unknown in hypothesis.free and hypothesis.op in ("le", "lt"):
                margin = b.sub(*hypothesis.args)
                yield from _Threshold([*given, failing], margin, unknown, allowed).candidates()
    elif goal.op == "and":
        values = [sharpest(given, part, unknown, allowed) for part in goal.args if unknown in part.free]
        found = [value for value in values if value is not None]
        if found and len(found) == len(values):
            yield from (b.maximum(*found), b.minimum(*found))
    elif goal.op in ("le", "lt", "eq") and unknown in leaves(goal):
        yield from _Threshold(given, b.sub(goal.args[1], goal.args[0]), unknown, allowed).candidates()
    yield b.ZERO


class _Threshold:
    """The values of an unknown at which a margin is non-negative wherever the hypotheses hold."""

    def __init__(
        self, hypotheses: Sequence[Term], margin: Term, unknown: Term, allowed: Sequence[Term]
    ) -> None:
        self.hypotheses, self.margin, self.unknown, self.allowed = hypotheses, margin, unknown, set(allowed)
        self.context = assuming(hypotheses)
        self.regrouper = Regrouper(self.context)

    def is_allowed(self, atom: int) -> bool:
        return self.allowed.issuperset(leaves(self.context.atoms[atom].term))

    def candidates(self) -> Iterator[Term]:
        p = self.context.value(self.margin)
        thresholds = roots(self.context, p, self.unknown)
        varying = [root for root in thresholds if not all(map(self.is_allowed, poly.atoms_of(root)))]
        yield from (self.regrouper.write(root) for root in thresholds if root not in varying)
        if varying or not thresholds:
            yield from self._extremes(varying)
        for root in thresholds:
            if root not in varying:
                yield b.maximum(self.regrouper.write(root), 0)
        # The value that cancels one kind of term serves where that term may have either sign.
        named = {*self.allowed, self.unknown}
        groups = coefficients(p, lambda atom: not named.issuperset(leaves(self.context.atoms[atom].term)))
        for coefficient in groups.values():
            yield from map(self.regrouper.write, roots(self.context, coefficient, self.unknown))

    def _extremes(self, thresholds: Sequence[Poly]) -> Iterator[Term]:
        region = Region(linked([self.margin], self.hypotheses), [self.margin])
        points = list(region.points(0, 24, (0.5, 1)))
        margin, place = region.function(self.margin), region.places[self.unknown]

        def margin_at(point: Point, value: Ball) -> Ball:
            return margin([*point[:place], value, *point[place + 1 :]])

        def crossing(point: Point) -> Ball:
            ends = [arb(2) ** -40, arb(2) ** 40][::-way]
            if not margin_at(point, ends[0]) > 0:
                return ends[0] if margin_at(point, ends[0]) < 0 else NAN
            return bisect(lambda value: bool(margin_at(point, value) > 0), ends[0], ends[1], False, "eq")[0]

        rises = [margin_at(point, arb(7)) - margin_at(point, arb(3)) for point in points]
        way = -1 if sum(rise < 0 for rise in rises) > sum(rise > 0 for rise in rises) else 1
        fixed = {region.places[x] for x in self.allowed if x in region.places}
        for root in thresholds:
            threshold = region.function(self.context.term(root))
            found = []
            for start in _starts(points, fixed, threshold):
                peak = _peak(region, _scaled(threshold, way), start, {place, *fixed})
                if not way * threshold(peak) < UNBOUNDED:
                    break
                found.append(self._exactly(root, region, peak, way))
                yield from found[-1:] if way * threshold(peak) > 0 or way < 0 else [b.ZERO]
            else:
                if found:
                    yield (b.maximum if way > 0 else b.minimum)(*dict.fromkeys(found))
                    yield from self._term_by_term(root, region, points, {place, *fixed}, way)
                    yield from (
                        b.mul(_rounded(1 + way * arb(slack), way), found[0]) for slack in (1e-3, 0.05)
                    )
        for start in _starts(points, fixed, crossing)[:1] if not thresholds else ():
            value = crossing(_peak(region, _scaled(crossing, way), start, {place, *fixed}, steps=40))
            if value < UNBOUNDED:
                yield from (_recognised(value, way), _rounded(value * (1 + way / 100), way))

    def _term_by_term(
        self, root: Poly, region: Region, points: list[Point], fixed: set[int], way: int
    ) -> Iterator[Term]:
        """A bound in which each multiple of the allowed variables is at its own extreme."""
        parts = []
        for term, coefficient in coefficients(root, self.is_allowed).items():
            side = way if not self.context.evident({term: -1}) else -way
            function = region.function(self.context.term(coefficient))
            for start in _starts(points, (), function)[:1]:
                value = function(_peak(region, _scaled(function, side), start, fixed))
                if not abs(value) < UNBOUNDED:
                    return
                parts.append(b.mul(self.context.term({term: 1}), _recognised(value, side)))
        yield b.add(*parts)

    def _exactly(self, root: Poly, region: Region, peak: Point, way: int) -> Term:
        """The threshold at its peak, in the allowed variables."""
        context, term = self.context, self.context.term(root)
        for condition in region.conditions:
            if condition.op in ("le", "eq") and is_tie(condition.margin(peak)):
                free = (x for x in leaves(condition.claim) if x in leaves(term) and x not in self.allowed)
                equation = context.value(b.sub(*condition.claim.args))
                values = ((x, context.term(value)) for x in free for value in roots(context, equation, x))
                for x, value in values:
                    if is_tie(region.function(b.sub(x, value))(peak)):
                        term = put(term, x, value)
                        break
        for x, axis, value in zip(region.leaves, region.axes, peak, strict=True):
            if x not in self.allowed:
                count = [Fraction(int(value.unique_fmpz()))] if axis.whole and abs(value) < 1e6 else []
                for end in (*axis.span.finite_ends, *count):
                    if (value - exact.ball(end)).contains(0):
                        term = put(term, x, b.num(end))
        p = context.value(term)

        def read_off(kept: Callable[[int], bool]) -> list[tuple[Term, Ball]]:
            groups = coefficients(p, kept).items()
            return [(context.term({x: 1}), region.function(context.term(rest))(peak)) for x, rest in groups]

        parts = read_off(self.is_allowed)
        if any(_simple(value) is None for _, value in parts):
            parts = read_off(lambda atom: self.is_allowed(atom) and bool(context.atoms[atom].term.free))
        return self.regrouper.write(context.value(b.add(*(b.mul(x, _recognised(c, way)) for x, c in parts))))


def _scaled(function: Function, way: int) -> Function:
    def accurate(point: Point) -> Ball:
        value = function(point)
        return way * value if value.rel_one_accuracy_bits() > 45 else NAN

    return accurate


def _starts(points: list[Point], fixed: Sequence[int] | set[int], function: Function) -> list[Point]:
    """Points to start from. The allowed variables keep their values, so those should be unremarkable."""
    defined = [point for point in points if function(point).is_finite()]
    plain = [point for point in defined if not any(point[place] in (0, 1) for place in fixed)]
    return (plain or defined)[: 4 if fixed else 2]


def _peak(region: Region, height: Function, start: Point, fixed: set[int], steps: int = 150) -> Point:
    """A point of greatest height, which may be near a limit."""
    rng = random.Random(0)
    best, highest = start, height(start)

    def corners() -> None:
        nonlocal best, highest
        for place, axis in enumerate(region.axes):
            sizes = [size**way for size in FAR for way in (1, -1)] if place not in fixed else []
            values = [axis.at(size, upper) for size in sizes for upper in (False, True)]
            for value in [*(axis.ends if sizes else ()), *values]:
                point = [*best[:place], value, *best[place + 1 :]]
                if value is None or height(point) <= highest - 1:
                    continue
                for kept in ({place, *fixed}, set(range(len(point))) - {place}):
                    moved = list(point)
                    if region.repair(moved, rng, True, kept) and (value := height(moved)) > highest:
                        best, highest = moved, value

    def climb() -> None:
        nonlocal best, highest
        for point, cost in region.climb(lambda point: -height(point), best, rng, steps, fixed):
            best, highest = point, -cost

    for stage in (climb, corners, corners, climb, corners):
        if not highest > UNBOUNDED:
            stage()
    return best


def _rounded(value: Ball, way: int) -> Term:
    """A short decimal beyond the value."""
    x = float(value) if abs(value) < 1e300 else 0
    return b.num(exact.rounded(x, DIGITS, math.ceil if way > 0 else math.floor))


def _recognised(value: Ball, way: int) -> Term:
    return _simple(value) or _rounded(value, way)


def _simple(value: Ball) -> Term | None:
    """The simple constant that a value is very near."""
    x = float(value)
    if not abs(x) < UNBOUNDED:
        return None
    for unit in (b.ONE, b.exp(1), b.exp(-1), b.log(2), b.div(1, b.log(2)), b.PI, b.div(1, b.PI)):
        size = float(exact.ball(exact.evaluate(unit, {})))
        for power in (1, 2):
            target = abs(x) ** power / size
            near = Fraction(target).limit_denominator(1000 if unit == b.ONE else 24)
            if abs(target - near) <= 1e-9 * target or abs(x) < 1e-12:
                return b.mul(-1 if x < 0 else 1, b.power(b.mul(near, unit), Fraction(1, power)))
    return None


def invert(hypotheses: Sequence[Term], tail: Term, x: Term, level: Term) -> Term | None:
    """The least x at which a falling tail is at most `level`, or a closed form that is not much larger."""
    given = [hypothesis for hypothesis in hypotheses if x not in hypothesis.free]
    try:
        context = assuming(given)
        p = context.value(tail)
        regrouper = Regrouper(context)
        values = [regrouper.write(root) for root in roots(context, poly.minus(context.value(level), p), x)]
        parts = coefficients(p, lambda atom: x in leaves(context.atoms[atom].term))
    except poly.TooLarge:
        return None
    values = [
        value for value in values if not plausible(given, b.le(value, 0), total=False) or value == b.ZERO
    ]
    for value in [*values, *([b.maximum(*values)] if len(values) > 1 else [])]:
        if plausible(given, b.le(put(tail, x, value), level), total=False):
            return value
    rest = b.sub(level, context.term(parts.pop((), {})))
    if len(parts) < 2:
        return None
    summands = [context.term(context.times({term: 1}, c)) for term, c in parts.items()]
    each = [invert(given, summand, x, b.div(rest, len(summands))) for summand in summands]
    found = [value for value in each if value is not None]
    return tidy(b.maximum(*found), given) if len(found) == len(each) else None
