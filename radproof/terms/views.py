"""What a term says, where several operations say it together. Each `of` gives None for any other term."""

from __future__ import annotations

from typing import NamedTuple

from radproof.ops.base.sorts import bare, is_continuum, sort_of
from radproof.ops.base.term import Term
from radproof.terms import build as b


def conjuncts(*claims: Term) -> list[Term]:
    """The claims, with each conjunction taken apart and without `true`."""
    parts = (part for claim in claims for part in (conjuncts(*claim.args) if claim.op == "and" else [claim]))
    return [part for part in parts if part != b.TRUE]


def summands(t: Term) -> list[Term]:
    """The terms of a sum, with those of each sum that it adds or subtracts."""
    if t.op == "mul" and len(t.args) == 2 and t.args[0] == b.MINUS_ONE:
        return [b.neg(part) for part in summands(t.args[1])]
    return [part for arg in t.args for part in summands(arg)] if t.op == "add" else [t]


class Relation(NamedTuple):
    """A comparison of two numbers: `op` is "le", "lt" or "eq"."""

    op: str
    smaller: Term
    larger: Term

    @classmethod
    def of(cls, claim: Term) -> Relation | None:
        compares = claim.op in ("le", "lt") or (claim.op == "eq" and sort_of(claim.args[0]) == "number")
        return cls(claim.op, *claim.args) if compares else None


class Sum(NamedTuple):
    """A mean that is a sum over `indices`, or an integral over an interval, divided by its `size`."""

    mean: Term
    over: Term

    @classmethod
    def of(cls, t: Term) -> Sum | None:
        if t.op not in ("mean", "vmean") or t.domain.op != "uniform":
            return None
        (over,) = t.domain.args
        return cls(t, over) if over.op == "indices" or is_continuum(over) else None

    @classmethod
    def of_terms(cls, t: Term) -> Sum | None:
        """One over `indices`. A mean over an interval is written as the expectation that it is."""
        return found if (found := cls.of(t)) and not found.is_integral else None

    @property
    def is_integral(self) -> bool:
        return self.over.op == "interval"

    @property
    def size(self) -> Term:
        if not self.is_integral:
            return self.over.args[0]
        low, high = self.over.args
        return b.num(high.data - low.data) if low.op == high.op == "num" else b.sub(high, low)


class Probability(NamedTuple):
    """Means of an indicator, under `laws`, outermost first. Their variables are loose in the `event`."""

    term: Term
    laws: tuple[Term, ...]
    event: Term

    @classmethod
    def of(cls, t: Term, any_law: bool = False) -> Probability | None:
        """One over samples; with `any_law`, one over single draws too. A sum of terms is none."""
        laws, body = [], t
        while body.op == "mean" and (body.domain.op == "power" or (any_law and not Sum.of_terms(body))):
            laws.append(body.domain)
            body = body.args[1]
        return cls(t, tuple(laws), body.args[0]) if laws and b.is_indicator(body) else None

    @property
    def complement(self) -> Term:
        """The probability that the event fails."""

        def failing(t: Term) -> Term:
            if t.op == "mean":
                return t.with_args((t.domain, failing(t.args[1])))
            return b.indicator(b.negation(self.event))

        return failing(self.term)


class ProbabilityBound(NamedTuple):
    """The claim that a probability is at most a `bound` or, if its event is `likely`, at least that."""

    probability: Probability
    bound: Term
    likely: bool
    strict: bool

    @classmethod
    def of(cls, claim: Term, any_law: bool = False) -> ProbabilityBound | None:
        """It looks through notation. With a probability on each side, it is a bound on the smaller."""
        claim = bare(claim)
        for k in (0, 1) if claim.op in ("le", "lt") else ():
            if probability := Probability.of(bare(claim.args[k]), any_law):
                return cls(probability, claim.args[1 - k], likely=k == 1, strict=claim.op == "lt")
        return None

    @property
    def level(self) -> Term:
        """The bound on the chance of failure: δ, for P(bad) ≤ δ and for P(good) ≥ 1 − δ."""
        if not self.likely:
            return self.bound
        parts = summands(self.bound)
        rest = 1 - sum(part.data for part in parts if part.op == "num")
        return b.add(rest, *(_negated(part) for part in parts if part.op != "num"))


def _negated(t: Term) -> Term:
    return b.mul(-t.args[0].data, *t.args[1:]) if t.op == "mul" and t.args[0].op == "num" else b.neg(t)
