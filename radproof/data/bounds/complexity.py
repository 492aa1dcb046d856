"""Upper bounds on a Rademacher average that hold for every sample: closed forms, and sampled signs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from radproof.data.arrays import Array
from radproof.data.averages import AFFORDABLE, Progress, batches, generator
from radproof.data.bounds.interpretation import (
    Inapplicable,
    Interpretation,
    Quantity,
    confidence_of,
    is_any_space,
    need,
    opened,
    rademacher_of,
)
from radproof.data.bounds.library import Library, NumericBound
from radproof.data.classes.balls import NormBall
from radproof.data.classes.base import HypothesisClass
from radproof.data.signs import draw_signs
from radproof.errors import InputError
from radproof.terms import Sequent, Term, bare, binder, build as b, carrier, is_sample, unfold

if TYPE_CHECKING:
    from radproof.language import Statement


def average_bound_of(claim: Term) -> tuple[Term, Term, Term, Term]:
    """For a claim that a Rademacher average is at most something: its sample, and its f, i and g."""
    need(bare(claim).op == "le")
    member, index, value = rademacher_of(unfold(bare(claim).args[0]))
    samples = [x for x in value.free if is_sample(x)]
    need(len(samples) == 1 and samples[0].domain.args[0].op == "var")
    need(index.domain == b.uniform(b.indices(samples[0].domain.args[1])))
    return samples[0], member, index, value


def sampled_bound_of(claim: Term) -> tuple[Term, Term, Term]:
    """For such a claim that is likely over draws of whole vectors of signs: its delta, draws and event."""
    level, drawn, event = confidence_of(claim)
    length = average_bound_of(event)[0].domain.args[1]
    need([x.domain.args[0] for x in drawn] == [b.draws(b.SIGN, length)])
    return level, drawn[0], event


class ClosedForm(Interpretation):
    """A bound on the average of a ball of linear functions, by the lengths of the points.

    For a kernel, the points are the features of the sample, in the space that they span.
    """

    def __init__(self, sequent: Sequent, ball: NormBall) -> None:
        self.ball, (self.sample, weights, index, value) = ball, average_bound_of(sequent.claim)
        need(weights.domain.op == "ball" and weights.domain.data == ball.order)
        (space, radius), (law, self.length) = weights.domain.args, self.sample.domain.args
        need(value == b.dot(weights, b.app(self.sample, index)) and carrier(law) == space)
        super().__init__({self.length: ball.size})
        self.assign(radius, ball.radius)
        for dimension in space.domain.args:
            self.assign(dimension, ball.width)
        self.settle(sequent.unfolded.given, sequent.variables, (space, law, self.sample))
        self.add_up([bare(sequent.claim).args[1]])

    def columns(self, index: Term) -> Mapping[Term, Array]:
        x, lengths = b.app(self.sample, index), self.ball.lengths
        if self.ball.order == 1:
            return {b.norm(x, "oo"): lengths}
        return {b.norm(x): lengths, b.dot(x, x): lengths**2}


def _closed_forms(ball: NormBall, library: Library) -> list[NumericBound]:
    ball.check_definite()
    found = library.interpret(average_bound_of, lambda sequent: ClosedForm(sequent, ball))
    return sorted((NumericBound.of(*pair) for pair in found), key=lambda bound: bound.value)


def closed_form(ball: NormBall, *, statements: Sequence[Statement] = (), cache: bool = False) -> NumericBound:
    """The least closed-form bound on the Rademacher average of a ball, from a proved or cited statement."""
    if not isinstance(ball, NormBall):
        raise InputError("closed forms are for L1Ball, L2Ball and KernelBall")
    for bound in _closed_forms(ball, Library(statements, cache, ("proved", "cited"))):
        return bound
    raise InputError(f"no statement bounds the average of {ball.description}")


class SampledBound(Interpretation):
    """A bound on the average of a class by the mean spread of its correlations, over draws of the signs.

    The claim is for each sample, so its space may be the sample's own points, and its range theirs.
    """

    def __init__(self, sequent: Sequent, average: UpperAverage, delta: Fraction) -> None:
        self.average, (level, self.draws, event) = average, sampled_bound_of(sequent.claim)
        self.sample, member, index, value = average_bound_of(event)
        self.members, (law, self.length) = member.domain, self.sample.domain.args
        need(value == b.app(member, b.app(self.sample, index)))
        need(self.members.op == "var" and self.members.domain.args[0].op == "maps")
        space, values = self.members.domain.args[0].args
        need(is_any_space(space) and carrier(law) == space)
        super().__init__({self.length: average.functions.size, level: delta})
        self.assign(self.draws.domain.args[1], average.draws)
        self.contain(values, average.functions.extent)
        self.settle(sequent.unfolded.given, sequent.variables, (space, law, self.sample, self.members))
        self.add_up([event.args[1]])

    def measure(self, atom: Term) -> Quantity:
        need(atom.op == "mean" and atom.domain == b.uniform(b.indices(self.draws.domain.args[1])))
        draw, spread = opened(atom)

        def lead(f: Term, g: Term) -> Term:
            def term(i: Term) -> Term:
                x = b.app(self.sample, i)
                return b.mul(b.app(b.app(self.draws, draw), i), b.sub(b.app(f, x), b.app(g, x)))

            return b.absolute(binder("mean", "i", b.uniform(b.indices(self.length)), term))

        members = self.members
        need(
            spread == binder("sup", "f", members, lambda f: binder("sup", "g", members, lambda g: lead(f, g)))
        )
        return Quantity(self.average.mean_spread)


class UpperAverage:
    """Upper bounds on the Rademacher average of a class. Each part is computed at most once."""

    def __init__(
        self, functions: HypothesisClass, library: Library, draws: int, seed: int, progress: Progress | None
    ) -> None:
        self.functions, self.library, self.draws = functions, library, draws
        self.seed, self.progress = seed, progress

    @cached_property
    def one_draw(self) -> Quantity:
        signs = draw_signs(generator(self.seed, "one draw"), self.functions.size, 1)
        return Quantity(float(self.functions.suprema(signs)[0]), note=f"one draw, seed {self.seed}")

    @cached_property
    def mean_spread(self) -> float:
        """The largest correlation less the smallest, on average over the draws."""
        functions, rng, total = self.functions, generator(self.seed, "bound"), 0.0
        for count in batches(functions, self.draws, self.progress):
            signs = draw_signs(rng, functions.size, count)
            largest = functions.suprema(signs)
            total += np.sum(largest + (largest if functions.symmetric else functions.suprema(-signs)))
        return float(total / self.draws)

    def at(self, delta: Fraction) -> Quantity:
        """A value that the average exceeds with probability at most delta, whatever the sample."""
        if (exact := self.functions.exact_rademacher(AFFORDABLE)) is not None:
            return Quantity(exact, note="exact")
        found, cache = [], self.library.cache
        if isinstance(self.functions, NormBall):
            for bound in _closed_forms(self.functions, Library(self.library.own, cache)):
                note = f"by the closed form {bound.statement}"
                found.append(Quantity(bound.value, note=note, rests_on=bound.rests_on))
        # Only one statement is tried, since the least of two would need a share of delta for each.
        for verdict, read in Library(cache=cache).interpret(
            sampled_bound_of, lambda sequent: SampledBound(sequent, self, delta)
        ):
            mean = self.mean_spread / 2
            paid = f"plus {float(read.value) - mean:.2g} by {verdict.name} at δ = {float(delta):.2g}"
            note = f"{mean:.4g} from {self.draws:,} draws, {paid}"
            found.append(Quantity(read.value, note=note, rests_on=tuple(verdict.rests_on)))
            break
        if not found:
            raise Inapplicable
        return min(found, key=lambda quantity: quantity.value)
