"""Sums, series, integrals, products and recursions over a range, which may be empty or infinite."""

from __future__ import annotations

from collections.abc import Sequence

from radproof.ops.arithmetic import ONE, ZERO, add, check_whole, mul, sub
from radproof.ops.base.duties import BOUNDED, UNBOUNDED, Growth, Need, Size
from radproof.ops.base.entries import ANY_VALUE, NumberOp, Sign, ValueOp, never
from radproof.ops.base.sorts import is_continuum, sign, sort_of, space_of, widened
from radproof.ops.base.surface import Form, Lambda, Level, Misuse, Space, word
from radproof.ops.base.term import Term, Value, bind, binder, fresh, opened
from radproof.ops.functions import app
from radproof.ops.logic import ite, le, lt
from radproof.ops.sets import INFINITY, check_range, interval, is_finite_range

NATURALS = interval(1, INFINITY, whole=True)


def integers(lo: Value, hi: Value) -> Term:
    return interval(lo, hi, whole=True)


def interior(span: Term) -> Term:
    return interval(span.args[0], span.args[1], lo_open=True, hi_open=True)


def _check_sum(t: Term, need: Need) -> None:
    check_range(t.domain, need)
    need.exists(t)


def _growth_over_range(t: Term, size: Size) -> Growth:
    return UNBOUNDED if size.of(t.domain) else size.under(t, lambda x: BOUNDED)


def _peeled(t: Term) -> Term:
    """With its last term apart, or a series with its first."""
    (lo, hi), (join, unit) = t.domain.args, (add, ZERO) if t.op == "sum" else (mul, ONE)
    if is_continuum(t.domain):
        return t
    if hi.op == "infinity":
        return join(t.at(lo), t.with_args((integers(add(lo, 1), hi), t.args[1])))
    return ite(lt(hi, lo), unit, join(t.with_args((integers(lo, sub(hi, 1)), t.args[1])), t.at(hi)))


NumberOp(
    "sum",
    "over whole numbers, a sum or an absolutely convergent series; over an open interval, an integral",
    takes="sn",
    defined=_check_sum,
    definition=_peeled,
    sign=lambda t: min(Sign.NONNEGATIVE, sign(opened(t)[1])),
    whole=never,
    growth=_growth_over_range,
    form=None,
    binds=True,
)


@word
def _integral(span: Space, function: Lambda) -> Term:
    """The integral over an interval, whose ends may be open, infinite or equal."""
    if not is_continuum(span):
        raise Misuse("an integral runs over an Interval")
    t, body = function(interior(span), "t")
    if sort_of(body) != "number":
        raise Misuse("{0} is no number, so it has no integral", body)
    return bind("sum", t, body)


def _check_product(t: Term, need: Need) -> None:
    check_range(t.domain, need)
    need.that(is_finite_range(t.domain), "{0} may have infinitely many factors", t)


NumberOp(
    "prod",
    "the product over finitely many whole numbers",
    takes="sn",
    defined=_check_product,
    definition=_peeled,
    sign=lambda t: sign(opened(t)[1]),
    whole=never,
    growth=lambda t, size: UNBOUNDED if _growth_over_range(t, size) else BOUNDED,
    form=Form(r"\prod_{#1}", Level.OPEN),
    binds=True,
)


def _steps(t: Term) -> Term:
    """A recursion's step as a binder over just the steps that it takes."""
    return binder("lam", t.args[1].name, integers(1, t.args[2]), t.args[1].at)


def _read_steps(t: Term, need: Need) -> None:
    start, step, count = t.args
    need.defined(start)
    check_whole([need.defined(count)], 0, need)
    need.that(step.op == "lam" and step.domain == NATURALS, "{0} mixes sorts", t)
    inner, k = need.for_any(step.name, integers(1, count))
    function, values = step.at(k), widened(space_of(start))
    is_step = sort_of(function) == "function" and space_of(function).args[0] == values
    need.that(is_step, "{0} mixes sorts", t)
    inner, previous = inner.for_any(function.name if function.op == "lam" else "x", values)
    inner.member(inner.defined(app(function, previous)), values)


def _growth_of_recursion(t: Term, size: Size) -> Growth:
    """Finitely many steps, each bounded on bounded sets, keep a bounded start bounded."""
    start, _, count = t.args
    is_bounded = not size.of(start, count) and not size.under(_steps(t), lambda k: BOUNDED)
    return BOUNDED if is_bounded else UNBOUNDED


def _last_step(t: Term) -> Term:
    start, step, count = t.args
    return ite(le(count, 0), start, app(step.at(count), iterate(start, step, sub(count, 1))))


iterate: ValueOp = ValueOp(
    "iterate",
    "the value that nested lambdas, of the step's number and the value before, reach from a start in n steps",
    takes=f"{ANY_VALUE}fn",
    reads=_read_steps,
    defined=lambda t, need: need.that(sort_of(t.args[0]) != "function", "{0} mixes sorts", t),
    definition=_last_step,
    needs=lambda t: (t.args[0], _steps(t), t.args[2]),
    space=lambda t: widened(space_of(t.args[0])),
    growth=_growth_of_recursion,
    form=None,
)


def recursion(start: Term, names: Sequence[str]) -> tuple[Term, Term]:
    """New variables for the number of a step, and for the value before it."""
    return fresh(names[0], NATURALS), fresh(names[1], widened(space_of(start)))
