"""The inequality that a claim is about, and all that stands between the two."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

from radproof.language.lowering import is_parameter
from radproof.terms import Probability, Relation, Term, bind, build as b, var


class Frame(NamedTuple):
    """An argument of `node`. A binder's body is opened at `variable`."""

    node: Term
    position: int
    variable: Term | None = None


@dataclass(frozen=True)
class Inequality:
    """The claim gives `relation` where all the `conditions` hold: its antecedents, the negations of its other
    disjuncts, and what defines the subsets that it ranges over.

    `path` leads from the relation out to the claim. Inside a probability, `confidence` is that probability's
    lower bound. It is `one_of_several` if another conjunct has another larger side.
    """

    relation: Term
    conditions: tuple[Term, ...] = ()
    path: tuple[Frame, ...] = ()
    confidence: Term | None = None
    one_of_several: bool = False

    @property
    def opened(self) -> frozenset[Term]:
        """The samples and members that the claim binds around the relation."""
        return frozenset(frame.variable for frame in self.path if frame.variable)

    def claim_with(self, larger: Term) -> Term:
        """The whole claim, with another larger side."""
        t = self.relation.with_args((self.relation.args[0], larger))
        for node, k, variable in self.path:
            if variable is not None:
                t = bind(node.op, variable, t)
            elif node.op != "notation":
                t = node.with_args((*node.args[:k], t, *node.args[k + 1 :]))
        return t


def inequality_in(claim: Term, taken: frozenset[str] = frozenset()) -> Inequality | None:
    """The claim's first inequality, or its first on more than parameters. No opened variable has a name that
    is `taken`, or that is free in the claim."""
    taken |= {x.name for x in claim.free}
    match claim.op:
        case "forall" | "exists":
            x = _opened(claim, taken)
            defining = [x.domain.at(x)] if x.domain.op == "subset" else []
            return _within(inequality_in(claim.at(x), taken | {x.name}), Frame(claim, 1, x), *defining)
        case "notation" if claim.data != b.FINITE:
            return _within(inequality_in(claim.args[0], taken), Frame(claim, 0))
        case "implies":
            return _within(inequality_in(claim.args[1], taken), Frame(claim, 1), claim.args[0])
        case "and" | "or":
            return _among(claim, taken)
        case "le" | "lt" if (likely := _in_confidence(claim, taken)) and not likely.confidence:
            return _within(replace(likely, confidence=claim.args[0]), Frame(claim, 1))
        case _ if Relation.of(claim):
            return Inequality(claim)
    return None


def _opened(binder: Term, taken: frozenset[str]) -> Term:
    name = binder.name
    while name in taken:
        name += "'"
    return var(name, binder.domain, "fixed")


def _within(inner: Inequality | None, frame: Frame, *conditions: Term) -> Inequality | None:
    return inner and replace(inner, conditions=(*conditions, *inner.conditions), path=(*inner.path, frame))


def _in_confidence(claim: Term, taken: frozenset[str]) -> Inequality | None:
    """A probability over single draws, such as an error rate, is a confidence only if it is to be near 1."""
    level, chance = claim.args
    is_near_one = level.op == "add" and b.ONE in level.args
    return _in_probability(chance, taken) if Probability.of(chance, any_law=is_near_one) else None


def _in_probability(t: Term, taken: frozenset[str]) -> Inequality | None:
    if not Probability.of(t, any_law=True):
        return None
    x = _opened(t, taken)
    body, taken = t.at(x), taken | {x.name}
    if b.is_indicator(body):
        return _within(_within(inequality_in(body.args[0], taken), Frame(body, 0)), Frame(t, 1, x))
    return _within(_in_probability(body, taken), Frame(t, 1, x))


def _among(claim: Term, taken: frozenset[str]) -> Inequality | None:
    found = {k: part for k, arg in enumerate(claim.args) if (part := inequality_in(arg, taken))}
    if not found:
        return None
    k = min(found, key=lambda k: all(map(is_parameter, found[k].relation.free)))
    if claim.op == "or":
        return _within(found[k], Frame(claim, k), *map(b.negation, (*claim.args[:k], *claim.args[k + 1 :])))
    several = found[k].one_of_several or len({part.relation.args[1] for part in found.values()}) > 1
    return _within(replace(found[k], one_of_several=several), Frame(claim, k))
