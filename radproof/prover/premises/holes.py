"""Seeing a term as a function of one of its parts, as a loss is of a prediction."""

from __future__ import annotations

from radproof.kernel.evident import is_parametric
from radproof.kernel.normal import normal, poly
from radproof.kernel.polynomial import (
    Monomial,
    Poly,
    as_term,
    atom,
    minus,
    scaled,
)
from radproof.prover.forms import (
    closed_parts,
    mentioning,
    quantities,
    quotient,
    size,
    sole,
)
from radproof.prover.premises.substitutions import (
    Substitution,
)
from radproof.terms import (
    Term,
    build as b,
    replace,
    sort_of,
    subterms,
)


def holes(g: Substitution, slot: Term, value: Term) -> list[Term]:
    """The parts of the value through which it may depend on the slot's member."""
    choices = set(g.members.get(slot.args[0], ())) or g.hidden
    applied = [
        u
        for op in ("app", "dot")
        for u in closed_parts(value, op)
        if not choices.isdisjoint(u.args[0].free if op == "app" else u.free)
    ]
    inside = [
        as_term(mentioning(poly(arg), choices))
        for u in subterms(value)
        if u.op in ("max", "exp", "log", "pow", "app", "tuple") and not u.loose
        for arg in u.args
        if sort_of(arg) == "number" and not choices.isdisjoint(arg.free)
    ]
    # A square of a sum has been multiplied out.
    sums = (
        [normal(b.add(applied[0], b.mul(s, applied[1]))) for s in (1, -1)]
        if len(applied) == 2 and not inside
        else []
    )
    return list(dict.fromkeys([*(applied if len(applied) == 1 else sums), *sorted(inside, key=size), value]))[
        :3
    ]


def without(value: Term, term: Term, parameter: Term) -> Term | None:
    if term.op in ("add", "mul"):
        # Solve for one of its atoms, since the value may hold the sum multiplied out.
        p = poly(term)
        lone = next((m for m in p if sole(m) and not is_parametric(m[0][0])), None)
        if lone is None:
            moving = [m for m in p if quantities({m: p[m]})]
            return (
                replace(value, {term: parameter})
                if len(moving) != 1
                else _without_product(value, moving[0], p, parameter)
            )
        solved = scaled(minus(atom(parameter), minus(p, {lone: p[lone]})), 1 / p[lone])
        return normal(replace(value, {lone[0][0]: as_term(solved)}))
    return value if term.op == "num" else replace(value, {term: parameter})


def _without_product(value: Term, monomial: Monomial, p: Poly, parameter: Term) -> Term | None:
    last = next(t for t, _ in monomial if not is_parametric(t))
    others = tuple(factor for factor in monomial if factor[0] != last)
    solved = quotient(minus(atom(parameter), minus(p, {monomial: p[monomial]})), {others: p[monomial]})
    return normal(replace(value, {last: as_term(solved)}))
