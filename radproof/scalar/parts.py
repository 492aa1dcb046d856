"""Small questions about the arithmetic in a term. Untrusted."""

from __future__ import annotations

from collections.abc import Iterable

from radproof.algebra.lemmas import declared
from radproof.algebra.rules import is_open, leaves
from radproof.terms import Term, build as b


def arithmetic_subterms(terms: Iterable[Term]) -> list[Term]:
    """The distinct subterms down to the leaves, each of the outer ones before those inside it."""
    done: dict[Term, None] = {}

    def visit(t: Term) -> None:
        if t not in done:
            for arg in reversed(t.args) if is_open(t) else ():
                visit(arg)
            done[t] = None

    for term in reversed(list(terms)):
        visit(term)
    return list(reversed(done))


def with_declarations(terms: Iterable[Term]) -> tuple[list[Term], list[Term]]:
    """The leaves of the terms and of their variables' domains, and what those domains say."""
    found = list(dict.fromkeys(leaf for t in terms for leaf in leaves(t)))
    claims: list[Term] = []
    for leaf in found:
        for claim in declared(leaf) if leaf.op == "var" else ():
            claims.append(claim)
            found += [other for other in leaves(claim) if other is not leaf and other not in found]
    return found, claims


def linked(terms: Iterable[Term], hypotheses: Iterable[Term]) -> list[Term]:
    """The hypotheses that a chain of shared leaves joins to the terms, and those with no leaf."""
    mentioned = [(h, with_declarations([h])[0]) for h in hypotheses]
    reached, size = set(with_declarations(terms)[0]), 0
    while size < len(reached):
        size = len(reached)
        reached.update(*[under for _, under in mentioned if not reached.isdisjoint(under)])
    return [h for h, under in mentioned if reached.issuperset(under)]


def guard(t: Term) -> Term | None:
    """A condition under which a logarithm or a power is defined."""
    if t.op not in ("log", "pow"):
        return None
    exponent = t.args[1].data if t.op == "pow" and t.args[1].op == "num" else None
    if exponent is not None and exponent.denominator == 1:
        return b.negation(b.eq(t.args[0], 0)) if exponent < 0 else None
    return (b.ge if exponent is not None and exponent > 0 else b.gt)(t.args[0], 0)
