"""Numbers, claims and functions, exactly."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial, reduce

from flint import fmpq

from radproof.models import numbers as n
from radproof.models.exact import measures, sets
from radproof.models.exact.evaluator import COUNTS, Code, Evaluator, Frame, compiles
from radproof.models.exact.sets import Set
from radproof.models.model import Law, Table, Value, Vector
from radproof.models.numbers import ABOVE, BELOW, Truth, Undecided, Undefined
from radproof.models.preparing import prepared
from radproof.terms import Term, space_of, subterms


def _connective(truths: Sequence[Callable[[], Truth]], decisive: bool) -> Truth:
    result: Truth = not decisive
    trouble: Exception | None = None
    for part in truths:
        try:
            truth = part()
        except (Undefined, Undecided) as error:
            trouble = trouble if isinstance(trouble, Undecided) else error
            continue
        if truth is decisive:
            return decisive
        result = None if truth is None else result
    if trouble is not None:
        raise Undecided if result is None else trouble
    return result


def _either(first: Value, second: Value) -> Value:
    """A value that stands for both branches of an undecided choice."""
    if n.is_number(first):
        return n.hull([first, second])
    if type(first) in (tuple, Vector):
        return type(first)(map(_either, first, second))
    if first is None or type(first) is bool:
        return first if first is second else None
    if sets.same(first, second):
        return first
    raise Undecided


def _uniform(members: Set) -> Law:
    found, complete = members.listed()
    kept, most = sets.distinct(found)
    if not complete or most != len(kept):
        raise Undecided
    if not kept:
        raise Undefined("is a mean over an empty set")
    return Law([(member, fmpq(1, most)) for member in kept])


def _gaussian(*space: Set) -> Value:
    raise Undecided


# The operations that are functions of their arguments' values, and of nothing else.
_PLAIN: dict[str, Callable[..., Value]] = {
    "pi": n.pi,
    "true": lambda: True,
    "false": lambda: False,
    "max": lambda *values: n.largest(list(values)),
    "min": lambda *values: n.least(list(values)),
    "pow": n.power,
    "exp": n.exp,
    "log": n.log,
    "abs": n.absolute,
    "floor": n.floor,
    "factorial": n.factorial,
    "binomial": n.binomial,
    "dot": n.dot,
    "vadd": lambda *vectors: reduce(Vector.plus, vectors),
    "scale": lambda factor, v: v.times(factor),
    "tuple": lambda *parts: parts,
    "le": n.at_most,
    "lt": n.below,
    "not": n.negated,
    "finite": lambda *members: sets.Listed(members),
    "product": lambda *factors: sets.Product(factors),
    "union": lambda *parts: sets.Union(parts),
    "indices": lambda size: sets.Interval(n.ONE, size, False, False, True),
    "image": sets.Image,
    "subset": sets.Subset,
    "classes": sets.Classes,
    "laws": sets.Laws,
    "uniform": _uniform,
    "gaussian": _gaussian,
    "gaussian_vector": _gaussian,
    "pair": lambda one, two: Law([((x, y), p * q) for x, p in one.atoms for y, q in two.atoms]),
}


@compiles(*_PLAIN)
def _plain(evaluator: Evaluator, t: Term) -> Code:
    return evaluator.applied(t, _PLAIN[t.op], evaluator.parts(t))


@compiles("eq")
def _equal(evaluator: Evaluator, t: Term) -> Code:
    if t.args[0] != t.args[1]:
        return evaluator.applied(t, sets.same, evaluator.parts(t))

    def itself(x: Value) -> Truth:
        return (n.is_finite(x) or None) if n.is_number(x) else sets.same(x, x)

    return evaluator.applied(t, itself, evaluator.parts(t)[:1])


@compiles("num")
def _num(evaluator: Evaluator, t: Term) -> Code:
    value = n.rational(t.data)
    return lambda frame: value


@compiles("infinity")
def _infinity(evaluator: Evaluator, t: Term) -> Code:
    return lambda frame: ABOVE if t.data > 0 else BELOW


@compiles("var")
def _var(evaluator: Evaluator, t: Term) -> Code:
    if t not in evaluator.model.values:
        return operator.itemgetter(evaluator.slot(t))
    value = evaluator.model.values[t]
    if t.domain.op == "vector_spaces":
        value = sets.Ball(value, evaluator.model.probes)
    elif t.domain.op in ("spaces", "classes"):
        value = sets.Listed(value)
    return lambda frame: value


@compiles("add", "mul")
def _folded(evaluator: Evaluator, t: Term) -> Code:
    (first, *rest), combine = evaluator.parts(t), getattr(operator, t.op)

    def run(frame: Frame) -> Value:
        result = first(frame)
        for part in rest:
            result = combine(result, part(frame))
        return result

    return run


@compiles("proj")
def _proj(evaluator: Evaluator, t: Term) -> Code:
    point = evaluator.part(t.args[0], t)
    return lambda frame: point(frame)[t.data]


@compiles("ite")
def _ite(evaluator: Evaluator, t: Term) -> Code:
    test, then, otherwise = evaluator.parts(t)

    def run(frame: Frame) -> Value:
        truth = test(frame)
        if truth is not None:
            return then(frame) if truth else otherwise(frame)
        try:
            return _either(then(frame), otherwise(frame))
        except Undefined:
            raise Undecided from None

    return run


@compiles("and", "or", "implies")
def _joined(evaluator: Evaluator, t: Term) -> Code:
    claims = [Term("not", t.args[:1]), t.args[1]] if t.op == "implies" else t.args
    parts = [evaluator.part(claim, t) for claim in claims]
    # A count must be finite even in a part that is not needed.
    counting = [
        part for part, x in zip(parts, claims, strict=True) if any(y.op in COUNTS for y in subterms(x))
    ]

    def run(frame: Frame) -> Truth:
        known = {}
        for part in counting:
            with suppress(Undefined, Undecided):
                known[part] = part(frame)
        return _connective(
            [partial(known.get, p) if p in known else partial(p, frame) for p in parts], t.op != "and"
        )

    return run


@compiles("app")
def _app(evaluator: Evaluator, t: Term) -> Code:
    function, point = evaluator.parts(t)
    domain = evaluator.code(prepared(space_of(t.args[0]).args[0]), remember=True)

    def run(frame: Frame) -> Value:
        def check(x: Value) -> None:
            if (inside := domain(frame).contains(x)) is not True:
                raise Undecided if inside is None else Undefined("applies a map outside its domain")

        try:
            f = function(frame)
            return f(point(frame), check) if type(f) is Table else f(point(frame))
        except Undefined as undefined:
            undefined.term = undefined.term or t
            raise

    return run


@compiles("lipschitz")
def _lipschitz(evaluator: Evaluator, t: Term) -> Code:
    function, constant = evaluator.parts(t)
    domain = evaluator.code(prepared(space_of(t.args[0]).args[0]))
    return evaluator.applied(t, measures.lipschitz, [function, domain, constant])
