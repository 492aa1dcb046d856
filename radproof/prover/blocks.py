"""Two samples of a goal as one sample of a premise, laid end to end.

Each point of the long sample holds a point for either block, and each block reads its own half.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from radproof.kernel import Fact, Scope, rules
from radproof.kernel.means import averaged
from radproof.kernel.normal import normal
from radproof.kernel.scope import combine, generalize
from radproof.prover.differences import sensitivity_bound
from radproof.prover.forms import closed_parts, is_average
from radproof.prover.known import restate
from radproof.prover.samples import in_two_parts
from radproof.terms import Term, bind, binder, build as b, carrier, fresh, replace, substitute, subterms


def zipped(group: Sequence[Term], sequence: Term) -> tuple[Term, dict[Term, Term]]:
    """The joint law of the samples' points, and each sample as a view of a sequence of such points."""
    if len(group) == 1:
        return group[0].domain.args[0], {group[0]: sequence}
    i = fresh("i", b.indices(group[0].domain.args[1]))
    views = {x: bind("lam", i, b.proj(b.app(sequence, i), k)) for k, x in enumerate(group)}
    return Term("pair", [x.domain.args[0] for x in group]), views


class Blocks:
    def __init__(self, groups: Sequence[Sequence[Term]], value: Term) -> None:
        self.groups, self.value = groups, value
        self.law = Term("pair", [zipped(group, group[0])[0] for group in groups])
        self.sizes = groups[0][0].domain.args[1], groups[1][0].domain.args[1]
        self.whole = b.draws(self.law, b.add(*self.sizes))

    def function(self, value: Term) -> Term:
        """The value as a function of one half of the long sample and then the other."""
        halves = [fresh("S", b.draws(self.law, length)) for length in self.sizes]
        views: dict[Term, Term] = {}
        for k, (group, half) in enumerate(zip(self.groups, halves, strict=True)):
            i = fresh("i", carrier(half.domain).args[0])
            own = bind("lam", i, b.proj(b.app(half, i), k))
            views |= zipped(group, own)[1]
        return bind("lam", halves[0], bind("lam", halves[1], substitute(value, views)))

    def on(self, sample: Term) -> Term:
        first, second = rules.halves(sample, *self.sizes)
        return self.function(self.value).at(first).at(second)

    def apart(self, scope: Scope, value: Term) -> Fact:
        return rules.split_sample(scope, self.function(value), self.law, *self.sizes)

    def sensitivities(self) -> tuple[Term, Term]:
        return rules.sensitivities_apart(self.function(self.value), self.law, *self.sizes)

    def differences(self, scope: Scope, index: Term) -> Term | None:
        """A bound on the change that the point at an index can make."""
        early, late = (sensitivity_bound(scope, t) for t in self.sensitivities())
        return b.ite(b.le(index, self.sizes[0]), early.value, late.value) if early and late else None

    def summed(self, average: Term) -> Term:
        """An average over the long sample's indices of a term that is constant on each block."""
        i = fresh("i", average.domain)
        test = next(t.args[0] for t in subterms(average.at(i)) if t.op == "ite" and i in t.args[0].free)
        parts = (
            b.mul(n, replace(average.at(i), {test: truth}))
            for n, truth in zip(self.sizes, (b.TRUE, b.FALSE), strict=True)
        )
        return normal(b.div(b.add(*parts), self.whole.args[1]))


@dataclass(frozen=True)
class Joined:
    """An instance at blocks, with its event and level as they read for the long sample."""

    blocks: Blocks
    fails: Term  # it reads the goal's samples, but takes its mean over the long one
    failure: Term

    @property
    def rewrites(self) -> dict[Term, Term]:
        """Each term over the long sample, and the same over the goal's samples."""
        blocks = self.blocks
        samples = [x for group in blocks.groups for x in group]
        sums = {t: blocks.summed(t) for t in closed_parts(self.failure, "mean") if is_average(t)}
        long = normal(binder("mean", "Z", blocks.whole, blocks.on))
        means = (t for t in closed_parts(self.fails, "mean") if normal(t) == long)
        own = [t for t in means if normal(t.domain) == normal(blocks.whole)]
        return dict.fromkeys(own, averaged(samples, blocks.value)) | sums

    def hypothesis(self, scope: Scope, claim: Term) -> Fact | None:
        if claim.op != "forall" or not any(t.op == "sensitivity" for t in subterms(claim)):
            return None
        blocks = self.blocks
        inner, i = scope.fix(claim.name, claim.domain)
        each = [found.prove() for t in blocks.sensitivities() if (found := sensitivity_bound(scope, t))]
        split = rules.split_sensitivity(inner, blocks.function(blocks.value), blocks.law, *blocks.sizes, i)
        return generalize(inner, restate(inner, claim.at(i), split, *each))

    def converted(self, scope: Scope, fact: Fact, put: Callable[[Term], Term]) -> Fact:
        blocks, fails = self.blocks, put(self.fails)
        apart = blocks.apart(scope, fails)
        claim = b.le(apart.claim.args[1], put(self.failure))
        fact = restate(scope, claim, restate(scope, b.le(apart.claim.args[0], claim.args[1]), fact), apart)
        for old, new in self.rewrites.items():
            same = (
                restate(scope, b.eq(old, new), in_two_parts(scope, old))
                if is_average(old)
                else blocks.apart(scope, blocks.value)
            )
            x = fresh("x", b.REALS)
            lifted = rules.congruent(scope, bind("lam", x, replace(b.sub(*claim.args), {old: x})), old, new)
            claim = replace(claim, {old: new})
            fact = combine(
                scope,
                claim,
                [(b.ONE, fact), (b.MINUS_ONE, restate(scope, lifted.claim.args[1], same, lifted))],
            )
        return fact
