"""What the author supplies: premises, instances at given values, and the earlier lines of a proof."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from radproof.kernel import Fact, Refused, Scope
from radproof.kernel.defined import is_kind
from radproof.kernel.evident import is_parametric
from radproof.kernel.normal import normal
from radproof.kernel.scope import generalize
from radproof.prover.core.laws import Law, with_ranges
from radproof.prover.core.patterns import Match, match
from radproof.prover.forms import conjuncts, is_existence
from radproof.prover.known import hypotheses, per_scope, restate
from radproof.prover.premise import Premise
from radproof.terms import Term, build as b, carrier, is_sample, substitute, unfold, variables

Obstacles = list[tuple[Premise | None, Refused]]


@dataclass(frozen=True, eq=False)
class Guidance:
    premises: Sequence[Premise] = ()
    instances: Sequence[tuple[Premise, dict[str, Term]]] = ()
    lines: Sequence[Premise] = ()
    values: Sequence[Term] = ()
    laws: Sequence[Law] = ()
    is_auto: bool = False
    is_induction: bool = False


def lines_as_facts(scope: Scope, guidance: Guidance) -> list[Fact]:
    return [fact for line in guidance.lines for fact in _line(scope, line)]


def instances_as_facts(scope: Scope, guidance: Guidance, obstacles: Obstacles) -> list[Fact]:
    facts = []
    for premise, values in guidance.instances:
        try:
            fact, general = _instance(scope, premise, tuple(values.items()))
            facts.append(fact)
            obstacles += ((premise, _no_value(x)) for x in general)
        except Refused as refusal:
            obstacles.append((premise, refusal))
    return facts


def _no_value(x: Term) -> Refused:
    return Refused(f"give a value for {x.name.replace('{', '').replace('}', '')} too")


@per_scope
def _instance(scope: Scope, premise: Premise, pinned: Sequence[tuple[str, Term]]) -> tuple[Fact, list[Term]]:
    """A variable that has no value takes its namesake in the scope, or else the only one of its kind.

    The fact holds for every value of the numbers, points and samples that are left, which come with it.
    """
    metas = {x.name: meta for x, meta in premise.metas.items()}
    m = Match.of(list(metas.values()))
    for name, value in sorted(pinned, key=lambda pair: not is_parametric(metas[pair[0]])):
        m = next(match(m, metas[name], unfold(value)), None) or m.binding(metas[name], unfold(value))
    m = with_ranges(scope, m)
    for name, x in reversed(metas.items()):
        fits = {y: found for y in scope.variables if x in m.open for found in match(m, x, y)}
        alike = [y for y in fits if y.domain == x.domain or not is_parametric(x)]
        chosen = [y for y in fits if y.name == name] or alike
        m = fits[chosen[0]] if len(chosen) == 1 else m
    left = [x for x in metas.values() if x in m.open]
    values = {x: x if x in left else m.values[x] for x in metas.values()}
    absent = [x for x in variables(values.values()) if x not in scope.variables and x not in values]
    for x in (x for x in (*absent, *left) if _is_standing(x)):
        name = x.name.replace("{", "").replace("}", "")
        raise _no_value(x) if x in left else Refused(f"its values mention {name}, and the claim does not")
    if absent or left:
        return _generally(scope, premise, (*absent, *left), values), [x for x in left if not is_sample(x)]
    return premise.applied(scope, values), []


@per_scope
def _line(scope: Scope, line: Premise) -> list[Fact]:
    """A line as it stands, and for every value of each sample or point that no hypothesis mentions."""
    plain = line.sequent.unfolded
    held = frozenset().union(*(t.free for t in plain.given))
    absent = [x for x in plain.variables if x not in scope.variables]
    moving = [x for x in plain.variables if x not in held and not _is_standing(x) and x.kind == "named"]
    facts: list[Fact] = []
    for general in dict.fromkeys(
        (tuple(absent), tuple(x for x in plain.variables if x in absent or x in moving))
    ):
        with suppress(Refused):
            values = {meta: x for x, meta in line.metas.items()}
            facts += (_generally(scope, line, general, values, part) for part in _parts(line))
    return facts


def _parts(premise: Premise) -> list[Callable[[Term], bool]]:
    """What a claim shows to exist goes apart from the rest, which is then as plain as it was written."""
    return [is_existence] * bool(premise.sequent.duties) + [
        lambda t: not premise.sequent.duties or not is_existence(t)
    ]


def _is_standing(x: Term) -> bool:
    return is_kind(x.domain) or (x.domain.op == "maps" and bool(x.domain.data))


def _generally(
    scope: Scope,
    premise: Premise,
    general: Sequence[Term],
    values: dict[Term, Term],
    is_kept: Callable[[Term], bool] = bool,
    fixed: Mapping[Term, Term] = {},
) -> Fact:
    """The premise at these values, for every value of the `general` variables in them."""
    if len(fixed) < len(general):
        x = general[len(fixed)]
        inner, own = scope.fix(x.name, carrier(substitute(substitute(x.domain, values), fixed)))
        return generalize(inner, _generally(inner, premise, general, values, is_kept, {**fixed, x: own}))
    fact = premise.instantiated(scope, {x: substitute(value, fixed) for x, value in values.items()})
    wanted = set(map(normal, conjuncts(fact.claim.args[0])))
    given = [known.prove() for known in hypotheses(scope) if normal(known.claim) in wanted]
    with suppress(Refused):
        whole = restate(scope, fact.claim.args[1], *given, fact)
        parts = whole.claim.args if whole.claim.op == "and" else (whole.claim,)
        return restate(scope, b.conjunction(*filter(is_kept, parts)), whole)
    return fact
