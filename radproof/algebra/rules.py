"""Rules that reduce a problem to others: it holds if they all do."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from radproof.algebra.exact import ARITHMETIC
from radproof.terms import OPERATIONS, Relation, Term, build as b, conjuncts, sort_of

CONNECTIVES = frozenset({"true", "false", "le", "lt", "not", "and", "or", "implies", "ite"})


class Problem(NamedTuple):
    """Whether the hypotheses imply the goal."""

    hypotheses: tuple[Term, ...]
    goal: Term

    def given(self, *claims: Term, goal: Term | None = None) -> Problem:
        parts = conjuncts(*claims)
        return Problem(tuple(dict.fromkeys((*self.hypotheses, *parts))), self.goal if goal is None else goal)

    def admit(self, sort: str, *args: object) -> None:
        """Refuse a term of another sort, or one with a new variable whose domain would be a hypothesis."""
        known = frozenset().union(self.goal.free, *(claim.free for claim in self.hypotheses))
        for t in (t for t in args if isinstance(t, Term)):
            if t.loose or sort_of(t) != sort or not _is_well_sorted(t):
                raise Inapplicable
            if any(x.domain != b.REALS for x in t.free - known):
                raise Inapplicable


class Inapplicable(Exception):
    """The problem has not the form that a rule needs."""


def opposite(claim: Term) -> Term:
    """The negation of a claim, as a comparison if the claim is one."""
    if claim.op in ("le", "lt"):
        return (b.lt if claim.op == "le" else b.le)(*reversed(claim.args))
    return b.negation(claim)


def is_open(t: Term) -> bool:
    """Whether the prover looks inside this term or claim."""
    return t.op in ARITHMETIC or t.op in CONNECTIVES or bool(Relation.of(t))


@lru_cache(maxsize=1 << 15)
def _is_well_sorted(t: Term) -> bool:
    if not is_open(t):
        return sort_of(t) in ("number", "claim")
    sorts = "".join(sort_of(arg)[0] for arg in t.args)
    return bool(re.fullmatch(OPERATIONS[t.op].takes or "", sorts)) and all(map(_is_well_sorted, t.args))


@lru_cache(maxsize=1 << 15)
def leaves(t: Term) -> tuple[Term, ...]:
    """The variables and the opaque terms and claims, in order of appearance."""
    return tuple(dict.fromkeys(leaf for arg in t.args for leaf in leaves(arg))) if is_open(t) else (t,)


def put(t: Term, old: Term, new: Term) -> Term:
    """Replace a subterm, outside the leaves alone."""
    if t == old:
        return new
    if not t.args or not is_open(t):
        return t
    args = [put(arg, old, new) for arg in t.args]
    return t if all(x is y for x, y in zip(args, t.args, strict=True)) else t.with_args(args)


def unpack(problem: Problem) -> list[Problem]:
    goal = problem.goal
    if goal.op == "and":
        return [problem.given(goal=part) for part in goal.args]
    if goal.op == "implies":
        return [problem.given(goal.args[0], goal=goal.args[1])]
    if goal.op == "or":
        return [problem.given(*map(opposite, goal.args[:-1]), goal=goal.args[-1])]
    if goal.op == "not" and goal.args[0].op in ("le", "lt"):
        return [problem.given(goal=opposite(goal.args[0]))]
    if goal.op == "eq" and is_open(goal):
        return [problem.given(goal=b.le(*sides)) for sides in (goal.args, goal.args[::-1])]
    raise Inapplicable


def keep(problem: Problem, kept: Collection[Term]) -> list[Problem]:
    return [Problem(tuple(claim for claim in problem.hypotheses if claim in kept), problem.goal)]


def cut(problem: Problem, claim: Term) -> list[Problem]:
    problem.admit("claim", claim)
    return [problem.given(goal=claim), problem.given(claim)]


def cases(problem: Problem, claim: Term) -> list[Problem]:
    problem.admit("claim", claim)
    return [problem.given(claim), problem.given(opposite(claim))]


def lift(problem: Problem, squares: bool) -> list[Problem]:
    """Compare two positive sides by their squares, or else by their logarithms."""
    if problem.goal.op not in ("le", "lt"):
        raise Inapplicable
    smaller, larger = problem.goal.args
    positive = b.le(0, larger) if squares and problem.goal.op == "le" else b.lt(0, larger)
    lifted = problem.goal.with_args(
        [b.power(side, 2) if squares else b.log(side) for side in (smaller, larger)]
    )
    known = [] if squares else [positive, b.lt(0, smaller)]
    return [problem.given(goal=positive), problem.given(*known, goal=lifted)]


def rewrite(problem: Problem, old: Term, new: Term) -> list[Problem]:
    """Put one number for another that equals it."""
    problem.admit("number", old, new)
    changed = Problem((), put(problem.goal, old, new)).given(*(put(h, old, new) for h in problem.hypotheses))
    return [problem.given(goal=b.eq(old, new)), changed]


def slope(problem: Problem, x: Term, anchor: Term, t: Term) -> list[Problem]:
    """f(x) >= 0 if f(anchor) >= 0 and f grows from the anchor to x, by the mean value theorem.

    For f(x) > 0, it must grow strictly and x must not be the anchor, or else f(anchor) > 0.
    """
    problem.admit("number", x, anchor)
    terms = (*problem.hypotheses, problem.goal, anchor, x)
    if t.op != "var" or t.domain != b.REALS or any(t in term.free for term in terms):
        raise Inapplicable
    if problem.goal.op not in ("le", "lt"):
        raise Inapplicable
    order = b.le if problem.goal.op == "le" else b.lt
    f = put(b.sub(problem.goal.args[1], problem.goal.args[0]), x, t)
    rate, start = derivative(f, t), put(f, t, anchor)
    continuous, smooth = (b.conjunction(*dict.fromkeys(_regular(f, t, inner))) for inner in (False, True))
    needed = [problem.given(goal=b.le(0, start))]
    if order is b.lt:
        needed.append(problem.given(b.eq(x, anchor), goal=b.lt(0, start)))
    for lo, hi, grows in ((anchor, x, order(0, rate)), (x, anchor, order(rate, 0))):
        needed.append(problem.given(b.lt(lo, hi), b.le(lo, t), b.le(t, hi), goal=continuous))
        needed.append(problem.given(b.lt(lo, t), b.lt(t, hi), goal=b.conjunction(smooth, grows)))
    return needed


def _regular(f: Term, t: Term, smooth: bool) -> Iterator[Term]:
    """Conditions under which f is continuous in t or, if `smooth`, differentiable."""
    if t not in f.free or f == t:
        return
    for arg in f.args:
        yield from _regular(arg, t, smooth)
    if f.op == "log":
        yield b.lt(0, f.args[0])
    elif f.op == "pow":
        base, exponent = f.args
        if exponent.op != "num" or exponent.data.denominator > 1:
            root = exponent.op == "num" and exponent.data > 0
            yield (b.le if root and not smooth else b.lt)(0, base)
        elif exponent.data <= 0:
            yield b.negation(b.eq(base, 0))


def derivative(f: Term, x: Term, otherwise: Callable[[Term], Term] | None = None) -> Term:
    """The derivative in x through sums, products, powers, exp and log, wherever those are differentiable.

    `otherwise` gives that of any other term in which the variable x is free, and may call this again.
    Without it, x is a leaf, the other leaves are held still, and any other operation on x is `Inapplicable`.
    """

    def moves(t: Term) -> bool:
        return x in (t.free if otherwise else leaves(t))

    if f == x or not moves(f):
        return b.ONE if f == x else b.ZERO
    if f.op not in ("add", "mul", "exp", "log", "pow"):
        if otherwise is None:
            raise Inapplicable
        return otherwise(f)
    args = f.args
    moving = [(i, derivative(arg, x, otherwise)) for i, arg in enumerate(args) if moves(arg)]
    match f.op:
        case "add":
            return b.add(*(rate for _, rate in moving))
        case "mul":
            return b.add(*(b.mul(*args[:i], rate, *args[i + 1 :]) for i, rate in moving))
        case "exp":
            return b.mul(f, moving[0][1])
        case "log":
            return b.div(moving[0][1], args[0])
    base, exponent = args
    lowered = b.num(exponent.data - 1) if exponent.op == "num" else b.sub(exponent, 1)
    partials = (b.mul(exponent, b.power(base, lowered)), b.mul(f, b.log(base)))
    return b.add(*(b.mul(partials[i], rate) for i, rate in moving))


# Stored derivations name these rules, and give their arguments in order.
RULES: dict[str, Callable[..., list[Problem]]] = {
    rule.__name__: rule for rule in (unpack, keep, cut, cases, lift, rewrite, slope)
}
