"""What the author supplies: premises, instances at given values, and the earlier lines of a proof."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from radproof.kernel import Fact, Refused, Scope
from radproof.kernel.defined import is_kind
from radproof.kernel.evident import is_parametric
from radproof.kernel.scope import generalize
from radproof.prover.core.laws import Law, with_ranges
from radproof.prover.core.patterns import Match, match
from radproof.prover.forms import conjuncts
from radproof.prover.known import hypotheses, per_scope, restate
from radproof.prover.premise import Premise
from radproof.terms import Term, substitute, unfold

Obstacles = list[tuple[Premise | None, Refused]]


@dataclass(frozen=True, eq=False)
class Guidance:
    premises: Sequence[Premise] = ()
    instances: Sequence[tuple[Premise, dict[str, Term]]] = ()
    lines: Sequence[Premise] = ()
    values: Sequence[Term] = ()
    laws: Sequence[Law] = ()
    is_auto: bool = False


def stated(scope: Scope, guidance: Guidance, lines: bool, obstacles: Obstacles) -> list[Fact]:
    """The instances, and the lines if they are wanted, as facts."""
    facts = []
    for premise, values in guidance.instances:
        try:
            facts.append(_instance(scope, premise, tuple(values.items())))
        except Refused as refusal:
            obstacles.append((premise, refusal))
    return facts + [fact for line in guidance.lines if lines for fact in _line(scope, line)]


@per_scope
def _instance(scope: Scope, premise: Premise, pinned: Sequence[tuple[str, Term]]) -> Fact:
    """A variable that has no value takes its namesake in the scope, or else the only one that fits."""
    metas = {x.name: meta for x, meta in premise.metas.items()}
    m = Match.of(list(metas.values()))
    for name, value in sorted(pinned, key=lambda pair: not is_parametric(metas[pair[0]])):
        m = next(match(m, metas[name], unfold(value)), None) or m.binding(metas[name], unfold(value))
    m = with_ranges(scope, m)
    for name, x in reversed(metas.items()):
        fits = {y: found for y in scope.variables if x in m.open for found in match(m, x, y)}
        chosen = [y for y in fits if y.name == name] or list(fits)
        m = fits[chosen[0]] if len(chosen) == 1 else m
    for name, x in metas.items():
        if x in m.open:
            raise Refused(f"give a value for {name.replace('{', '').replace('}', '')} too")
    implication = premise.instantiated(scope, m.values)
    given = [
        scope.demand(c, "its hypothesis {0} is not shown", c) for c in conjuncts(implication.claim.args[0])
    ]
    return restate(scope, implication.claim.args[1], *given, implication)


@per_scope
def _line(scope: Scope, line: Premise) -> list[Fact]:
    """A line as it stands, and for every value of each sample or point that no hypothesis mentions."""
    plain = line.sequent.unfolded
    held = frozenset().union(*(t.free for t in plain.given))
    absent = [x for x in plain.variables if x not in scope.variables]
    moving = [x for x in plain.variables if x not in held and not is_kind(x.domain) and x.kind == "named"]
    facts = []
    for general in dict.fromkeys(
        (tuple(absent), tuple(x for x in plain.variables if x in absent or x in moving))
    ):
        with suppress(Refused):
            facts.append(_generally(scope, line, iter(general), {x: x for x in plain.variables}))
    return facts


def _generally(scope: Scope, line: Premise, general: Iterator[Term], values: dict[Term, Term]) -> Fact:
    if (x := next(general, None)) is not None:
        inner, own = scope.fix(x.name, substitute(x.domain, values))
        return generalize(inner, _generally(inner, line, general, values | {x: own}))
    fact = line.instantiated(scope, {meta: values[x] for x, meta in line.metas.items()})
    given = [known.prove() for known in hypotheses(scope) if known.claim in conjuncts(fact.claim.args[0])]
    with suppress(Refused):
        return restate(scope, fact.claim.args[1], *given, fact)
    return fact
