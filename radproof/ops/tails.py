"""Claims on the tails of a random number, and the distances between laws."""

from __future__ import annotations

from collections.abc import Callable

from radproof.ops.arithmetic import absolute, add, div, exp, log, mul, power, sub
from radproof.ops.base.duties import Need
from radproof.ops.base.entries import ClaimOp, NumberOp, Sign, bounded, never, unbounded
from radproof.ops.base.sorts import carrier, sort_of, space_of
from radproof.ops.base.surface import Form, Law, Level, Misuse, Number, word
from radproof.ops.base.term import Term, bind, binder, fresh
from radproof.ops.functions import ANY, app, maps
from radproof.ops.logic import conjunction, implies, ite, le, lt
from radproof.ops.sets import REALS, finite
from radproof.ops.sums import existing

TAIL_PROPERTIES = ("sub_gaussian", "sub_exponential")


def _mean(law: Term, function: Term, outer: Callable[[Term], Term] = lambda y: y) -> Term:
    return binder("mean", function.name, law, lambda x: outer(app(function, x)))


def _exponential_moments(t: Term) -> Term:
    law, function, scale, *reach = t.args
    centre, rate = _mean(law, function), fresh("lambda", REALS)
    moment = _mean(law, function, lambda y: exp(mul(rate, sub(y, centre))))
    bound = conjunction(existing(moment), le(moment, exp(div(mul(power(rate, 2), power(scale, 2)), 2))))
    near = implies(lt(mul(absolute(rate), *reach), 1), bound) if reach else bound
    return bind("forall", rate, near)


def _check_tail(t: Term, need: Need) -> None:
    law, function, *_ = t.args
    need.that(function.op == "lam" and sort_of(function.open()[1]) == "number", "{0} mixes sorts", t)
    need.equal((space_of(function).args[0], carrier(law)), "{0} mixes sorts", t)
    need.defined(_mean(law, function))
    for reach in t.args[3:]:
        need.shown(lt(0, reach), "{0} may be zero or negative", reach)


def _tail_property(name: str, meaning: str, takes: str) -> ClaimOp:
    return ClaimOp(
        name,
        meaning,
        takes=takes,
        reads=lambda t, need: list(map(need.defined, (t.args[0], *t.args[2:]))),
        defined=_check_tail,
        definition=_exponential_moments,
        needs=lambda t: (_mean(t.args[0], t.args[1]), *t.args[2:]),
        form=None,
    )


sub_gaussian = _tail_property(
    "sub_gaussian",
    "under a law, a function f has E exp(λ(f - E f)) ≤ exp(λ²σ²/2) for every real λ",
    "lfn",
)
sub_exponential = _tail_property("sub_exponential", "the same with ν for σ, wherever |λ| b < 1", "lfnn")


def _largest_difference(t: Term) -> Term:
    events = maps(carrier(t.args[0]), finite(0, 1), data=ANY)
    return binder("sup", "A", events, lambda event: sub(*(_mean(law, event) for law in t.args)))


total_variation = NumberOp(
    "total_variation",
    "the largest difference between two laws on an event",
    takes="ll",
    defined=lambda t, need: need.equal(list(map(carrier, t.args)), "{0} mixes sorts", t),
    definition=_largest_difference,
    sign=Sign.NONNEGATIVE,
    whole=never,
    growth=bounded,
    form=Form(r"\operatorname{TV}(#1, #2)"),
)


@word
def _total_variation(first: Law, second: Law) -> Term:
    """The largest difference between two distributions on an event."""
    if carrier(first) != carrier(second):
        raise Misuse("{0} and {1} are distributions on different spaces", first, second)
    return total_variation(first, second)


def _check_coins(t: Term, need: Need) -> None:
    q, p = t.args
    need.shown(conjunction(le(0, q), le(q, 1)), "{0} may lie outside [0, 1]", q)
    need.shown(conjunction(lt(0, p), lt(p, 1)), "{0} may lie outside (0, 1)", p)


def _divergence_of_coins(t: Term) -> Term:
    sides = (t.args, [sub(1, x) for x in t.args])
    return add(*(ite(lt(0, q), mul(q, log(div(q, p))), 0) for q, p in sides))


binary_kl = NumberOp(
    "binary_kl",
    "the Kullback-Leibler divergence of a coin of bias q from one of bias p",
    takes="nn",
    defined=_check_coins,
    definition=_divergence_of_coins,
    sign=Sign.NONNEGATIVE,
    whole=never,
    growth=unbounded,
    pole=lambda t: mul(t.args[1], sub(1, t.args[1])),
    form=Form(r"\operatorname{kl}(#1\,\|\,#2)", operands=Level.QUANTIFIED),
)


@word
def _binary_kl(q: Number, p: Number) -> Term:
    """The divergence of two coins, for 0 <= q <= 1 and 0 < p < 1."""
    return binary_kl(q, p)
