"""A closed form in one variable, on a piece of the line: its sign, its integral and its series."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from flint import arb, fmpq

from radproof.models import closed_forms as forms, numbers as n
from radproof.models.closed_forms import ClosedForm, Part, is_zero, strict_sign, value_at
from radproof.models.numbers import ABOVE, BELOW, NoClosedForm, Number, Piece, Split

Curve = Sequence[Part]
_MOST_INTERVALS, _DOUBLINGS, _HIGHEST_TANGENCY, _TAYLOR = 600, 48, 8, 3


class ChangesSign(NoClosedForm):
    """It has different signs at these points."""

    def __init__(self, *points: Number) -> None:
        self.points = points


class OnPiece(forms.Range):
    """One variable, at every point of a piece. A piece is split where a sign changes at a rational."""

    def __init__(self, piece: Piece, whole: bool) -> None:
        self.piece, self.whole, self.x = piece, whole, forms.Variable(self, 0)

    def sign(self, form: ClosedForm) -> int:
        if (linear := form.linear()) and all(type(c) is fmpq for c in form.terms.values()):
            return n.signs(n.Line(linear[1], linear[0][self.x], self.piece))[0]
        if (found := forms.quadratic(form)) and all(type(root) is fmpq for root in found[2]):
            x, leading, roots = found
            return math.prod(map(strict_sign, [leading, *(x + -root for root in roots)]))
        (lo, hi), curve = self.piece, list(forms.parts(form, self.x))
        if lo < 0 < hi:
            raise Split(self.piece, n.ZERO)
        if lo >= 0:
            return _sign_between(curve, lo, hi)
        mirrored = [Part(c * fmpq(-1) ** a, a, -b, q) for c, a, b, q in curve]
        try:
            return _sign_between(mirrored, -hi, -lo)
        except ChangesSign as changes:
            raise ChangesSign(*(-x for x in changes.points)) from None


def ball(x: Number) -> Any:
    lo, hi = n.ends(x)
    if lo is BELOW or hi is ABOVE:
        raise NoClosedForm
    return arb(lo).union(arb(hi))


def _derivative(curve: Curve) -> Curve:
    found: dict[tuple[int, Number, Number], Number] = {}
    for c, a, b, q in curve:
        for power, factor in ((a - 1, fmpq(a)), (a, b), (a + 1, q * fmpq(2))):
            if not is_zero(factor):
                found[power, b, q] = found.get((power, b, q), n.ZERO) + c * factor
    return [Part(c, *rest) for rest, c in found.items() if not is_zero(c)]


def _at(balls: Sequence[tuple[Any, int, Any, Any]], x: Any) -> Any:
    def raised(a: int) -> Any:
        product = math.prod([x] * abs(a), start=arb(1))
        return product if a >= 0 else 1 / product

    return sum((c * raised(a) * (x * (b + q * x)).exp() for c, a, b, q in balls), arb(0))


def _settled_from(curve: Curve, start: Number) -> tuple[Number, int]:
    """A point past which the first term outweighs those of the other sign, and its sign."""
    (c, a, _, _), far = curve[0], max(start * 2, n.ONE)
    sign = strict_sign(c)
    rivals = [(ball(p.factor) / ball(c), p.power - a, ball(p.rate), ball(p.curvature)) for p in curve[1:]]
    rivals = [rival for rival in rivals if not rival[0] > 0]
    for _ in range(_DOUBLINGS):
        x = arb(far)
        fall = all(q <= 0 and max(k, 0) / x + b + 2 * q * x <= 0 for _, k, b, q in rivals)
        if fall and sum((abs(_at([rival], x)) for rival in rivals), arb(0)) < 1:
            return far, sign
        far = far * 2
    raise NoClosedForm


def _sign_between(curve: Curve, lo: Number, hi: Number) -> int:
    """The sign on an open interval of positive numbers, by Taylor's theorem on ever smaller parts."""
    curve = sorted(curve, key=lambda p: (n.ends(p.curvature)[0], n.ends(p.rate)[0], p.power), reverse=True)
    _, _, rate, curvature = curve[0]
    lowest = min(0, *(part.power for part in curve))

    def less(x: Number, y: Number) -> Number:
        return n.ZERO if x is y else x + -y

    # Dividing by a positive function keeps the sign, and leaves no pole and nothing that grows fast.
    derivatives = [[Part(c, a - lowest, less(b, rate), less(q, curvature)) for c, a, b, q in curve]]
    if hi is ABOVE:
        hi, sign = _settled_from(derivatives[0], lo)
        known, ends = hi, [lo]
    else:
        known, ends = (lo + hi) / 2, [lo, hi]
        sign = strict_sign(sum((value_at(part, known) for part in derivatives[0]), n.ZERO))

    def derivative(order: int) -> Curve:
        while len(derivatives) <= order:
            derivatives.append(list(_derivative(derivatives[-1])))
        return derivatives[order]

    def tangency(x: Number) -> int:
        values = (sum((value_at(p, x) for p in derivative(k)), n.ZERO) for k in range(_HIGHEST_TANGENCY))
        return next((k for k, value in enumerate(values) if not is_zero(value)), 0)

    # At an end where it vanishes, it has the sign of its first derivative that doesn't.
    orders = {x: tangency(x) for x in ends}
    balls = [
        [(ball(c), a, ball(b), ball(q)) for c, a, b, q in derivative(k)]
        for k in range(max(orders.values()) + _TAYLOR + 1)
    ]
    waiting = [(lo, hi)]
    for _ in range(_MOST_INTERVALS):
        if not waiting:
            return sign
        left, right = waiting.pop(0)
        middle, whole = (left + right) / 2, ball(n.Span(left, right))
        order = orders.get(left, 0) or orders.get(right, 0)
        way = sign if orders.get(left) else sign * (-1) ** order
        value = _at(balls[order + _TAYLOR], whole)
        for k in reversed(range(_TAYLOR)):
            value = _at(balls[order + k], arb(middle)) + value * (whole - middle) / (k + 1)
        if not (way * value > 0 or way * _at(balls[order], whole) > 0):
            if sign * _at(balls[0], arb(middle)) < 0:
                raise ChangesSign(middle, known)
            waiting += [(left, middle), (middle, right)]
    raise NoClosedForm


def _normal_mass(lo: Number, hi: Number) -> Number:
    def beyond(z: Number) -> Number:
        if type(z) is n.Infinity:
            return fmpq(z is BELOW)
        if n.ends(z)[1] < 0:
            return n.ONE + -beyond(-z)
        # Far out, the exact ends of the enclosure would fill the memory.
        if n.ends(z)[0] > 400:
            return n.Span(n.ZERO, n.ends(beyond(fmpq(400)))[1])
        return n.enclosed((ball(z) / arb(2).sqrt()).erfc() / 2)

    return beyond(lo) + -beyond(hi)


def integral(part: Part, lo: Number, hi: Number, precision: Number = None) -> Number:
    """Against length, or against the centred normal law whose variance is 1 / `precision`."""
    factor, power, rate, curvature = part
    half, root = fmpq(1, 2), n.power(n.pi() * fmpq(2), fmpq(1, 2))
    if precision is not None:
        curvature = curvature + -precision * half

    def across(a: int) -> Number:
        """Each caller has seen to it that this vanishes at an infinite end."""
        ends = (
            n.ZERO if type(x) is n.Infinity else value_at(Part(n.ONE, a, rate, curvature), x)
            for x in (hi, lo)
        )
        return next(ends) + -next(ends)

    if is_zero(rate) and is_zero(curvature):
        if (power >= -1 and (lo is BELOW or hi is ABOVE)) or (power < 0 and lo <= 0 <= hi):
            raise NoClosedForm
        return factor * (n.log(hi / lo) if power == -1 else across(power + 1) * fmpq(1, power + 1))
    if power < 0 or type(curvature) is ClosedForm:
        raise NoClosedForm
    if is_zero(curvature):
        if hi is ABOVE if strict_sign(rate) > 0 else lo is BELOW:
            raise NoClosedForm
        moment = n.ZERO
        for a in range(power + 1):
            moment = (across(a) + moment * fmpq(-a)) * n.power(rate, -n.ONE)
        return factor * moment
    if strict_sign(curvature) > 0:
        raise NoClosedForm
    # Completing the square leaves a normal law with this variance and this mean.
    variance = n.power(curvature * fmpq(-2), -n.ONE)
    centre, scale = rate * variance, n.power(variance, -half)
    standard = (x if type(x) is n.Infinity else (x + -centre) * scale for x in (lo, hi))
    if precision is None:
        density, mass = n.ONE, root * n.power(variance, half)
    else:
        density, mass = n.power(precision, half) * n.power(root, -n.ONE), n.power(precision * variance, half)
    before, moment = n.ZERO, mass * n.exp(rate * centre * half) * _normal_mass(*standard)
    for a in range(power):
        before, moment = moment, centre * moment + variance * (before * fmpq(a) + -(density * across(a)))
    return factor * moment


def series(part: Part, start: Number) -> Number:
    """The sum over the whole numbers from a positive one on."""
    factor, power, rate, curvature = part
    if is_zero(curvature) and is_zero(rate) and power < -1:
        return factor * n.enclosed(arb(-power).zeta(arb(start)))
    if not is_zero(curvature) or power < 0 or strict_sign(rate) > 0:
        raise NoClosedForm
    ratio, sums = n.exp(rate), list[Number]()
    for a in range(power + 1):
        lower = sum((s * fmpq(math.comb(a, j)) for j, s in enumerate(sums)), n.ZERO)
        sums.append((n.exp(rate * start) * start**a + ratio * lower) * n.power(n.ONE + -ratio, -n.ONE))
    return factor * sums[-1]
