"""How much room a stated bound has: in each of its constants, and in its hypotheses."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Literal

from radproof.errors import InputError
from radproof.search import search
from radproof.search.brackets import largest_refuted
from radproof.search.climbing import Budget
from radproof.search.findings import Bracket, Counterexample
from radproof.search.inequalities import inequalities
from radproof.terms import Sequent, Term, build as b, replace, var
from radproof.threads import in_turn

if TYPE_CHECKING:
    from radproof.language import Statement

_FACTOR = var("factor", b.NONNEGATIVE, "unknown")

Part = Literal["term", "exponent"]


@dataclass(frozen=True)
class Room:
    """A term of the bound, or an exponent in it, and how far the search lets it move.

    The claim is refuted with a term multiplied by `bracket.at_least`, or an exponent divided by it.
    """

    term: Term
    kind: Part
    bracket: Bracket | None

    @property
    def factor(self) -> Fraction | None:
        """What the term or the exponent is multiplied by in the claim that is refuted."""
        if self.bracket is None:
            return None
        return self.bracket.at_least if self.kind == "term" else 1 / self.bracket.at_least


@dataclass(frozen=True)
class Need:
    """A hypothesis, and a model that shows what happens without it."""

    hypothesis: Term
    without: Literal["false", "undefined", "not refuted"]
    instance: Counterexample | None


@dataclass(frozen=True)
class Sharpening:
    """If the statement is false as it stands, `counterexample` shows it, and `needs` is empty."""

    rooms: tuple[Room, ...]
    needs: tuple[Need, ...]
    counterexample: Counterexample | None


def _variants(claim: Term) -> Iterator[tuple[Term, Part, Term]]:
    """Each part of each bound, with the claim in which the factor acts on that part."""
    for found in inequalities(claim):
        larger = found.relation.args[1]
        summands = larger.args if larger.op == "add" else (larger,)
        # A term of the quantified function, such as its empirical risk, is no part of the bound proper.
        for part in [x for x in summands if x.free.isdisjoint(found.quantified)] or summands:
            if part == b.ZERO:
                continue
            variants: list[tuple[Term, Part, Term]] = [(part, "term", b.mul(_FACTOR, part))]
            factors = part.args if part.op == "mul" else (part,)
            for power in (x for x in factors if x.op == "exp" and x.free):
                rate = power.args[0]
                if rate.op == "mul" and any(x.op == "num" and x.data < 0 for x in rate.args):
                    variants.append((rate, "exponent", replace(part, {power: b.exp(b.div(rate, _FACTOR))})))
            for shown, kind, changed in variants:
                bound = b.add(*(changed if x is part else x for x in summands))
                yield shown, kind, found.rebuilt(found.relation.with_args((found.relation.args[0], bound)))


def _need(sequent: Sequent, position: int, seed: int, budget: float | None) -> Need:
    rest = Sequent(sequent.given[:position] + sequent.given[position + 1 :], sequent.claim)
    finding, hypothesis = search(rest, seed=seed, budget=budget), sequent.given[position]
    if finding.counterexample is not None:
        return Need(hypothesis, "false", finding.counterexample)
    if finding.undefined is not None:
        return Need(hypothesis, "undefined", finding.undefined.instance)
    return Need(hypothesis, "not refuted", None)


@in_turn
def sharpen(
    statement: Statement,
    *,
    constants: Mapping[str, Term] | None = None,
    seed: int = 0,
    budget: float | None = None,
) -> Sharpening:
    """Bracket each constant of a bound, and drop each hypothesis in turn.

    `constants` are values for the statement's unknowns. `budget` is in seconds for each of the searches.
    """
    sequent = statement.sequent.solved(constants or {})
    if sequent.unknowns:
        names = ", ".join(unknown.name for unknown, _ in sequent.unknowns)
        raise InputError(f"{statement.name} has no value for {names}: `radproof check` brackets an Unknown")
    rooms = []
    for term, kind, claim in _variants(sequent.claim):
        scaled = Sequent(sequent.given, claim, ((_FACTOR, ()),))
        rooms.append(
            Room(term, kind, largest_refuted(scaled, _FACTOR, seed, Budget.of("heavy", budget), "heavy"))
        )
    refuted = search(sequent, seed=seed, budget=budget).counterexample
    needs = [] if refuted else [_need(sequent, k, seed, budget) for k in range(len(sequent.given))]
    return Sharpening(tuple(rooms), tuple(needs), refuted)
