"""Special cases of a statement, in which an object is built from a plainer one of the same name.

A model of a special case is a model of the statement, since each term here lies in its variable's domain.
"""

from __future__ import annotations

from collections.abc import Mapping

from radproof.models.model import is_sequences
from radproof.models.preparing import prepared
from radproof.terms import (
    BINDERS,
    Sequent,
    Term,
    binder,
    build as b,
    carrier,
    factors,
    substitute,
    unfold,
    var,
)


def _plainer(x: Term, domain: Term) -> Term:
    return var(x.name, domain, label=f"{x.data.label} plainer")


def _undeclaring(sequent: Sequent) -> list[Term]:
    """The variables that no other's domain mentions."""
    declaring = frozenset().union(*(x.domain.free for x in sequent.variables))
    return [x for x in sequent.variables if x not in declaring]


def by_parameters(sequent: Sequent) -> dict[Term, Term]:
    """A class within an image is the image of a set of parameters."""
    found = {}
    for x in _undeclaring(sequent):
        if x.domain.op == "classes" and (whole := prepared(x.domain.args[0])).op == "image":
            found[x] = whole.with_args((_plainer(x, b.classes(whole.domain)), whole.args[1]))
    return found


def _reads_inside(t: Term, x: Term, places: Term) -> bool:
    """Whether a map is plainly read only at its own indices. Its special case would not notice another."""
    if t.op == "var" or x not in t.free:
        return True
    if t.op == "app" and t.args[0] == x:
        index = t.args[1].args[0] if t.args[1].op == "tuple" else t.args[1]
        if index not in (b.ONE, places.args[0]) and not (
            index.op == "var" and carrier(index.domain) == places
        ):
            return False
    return all(
        _reads_inside(part, x, places) for part in ((t.domain, t.open()[1]) if t.op in BINDERS else t.args)
    )


def alike(sequent: Sequent) -> dict[Term, Term]:
    """Each map whose first argument is an index ignores it, and each random sequence is a sample."""
    found = {}
    for x in _undeclaring(sequent):
        domain = unfold(x.domain)
        if domain.op == "laws" and is_sequences(domain.args[0]):
            places, values = domain.args[0].args
            found[x] = b.draws(_plainer(x, b.laws(values, data=b.ANY)), places.args[0])
        if (
            domain.op != "maps"
            or factors(domain.args[0])[0].op != "indices"
            or len(factors(domain.args[0])) > 2
        ):
            continue
        places, *others = factors(domain.args[0])
        if not all(_reads_inside(unfold(claim), x, places) for claim in (*sequent.given, sequent.claim)):
            continue
        if not others:
            found[x] = binder("lam", "i", domain.args[0], lambda i: _plainer(x, domain.args[1]))  # noqa: B023
        elif others[0].op == "var":
            f = _plainer(x, domain.with_args((others[0], domain.args[1])))
            found[x] = binder("lam", "z", domain.args[0], lambda z: b.app(f, b.proj(z, 1)))  # noqa: B023
    return found


def special_case(sequent: Sequent, definitions: Mapping[Term, Term]) -> Sequent:
    if not definitions:
        return sequent
    given = tuple(substitute(claim, definitions) for claim in sequent.given)
    return Sequent(given, substitute(sequent.claim, definitions), sequent.unknowns)
