"""Matching a function of whole samples, such as the one in a bounded-differences inequality."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace as changed

from radproof.kernel.normal import normal
from radproof.prover.blocks import Blocks, zipped
from radproof.prover.premises.substitutions import (
    Substitution,
    Substitutions,
    match_number,
    slots_of,
    with_solution,
)
from radproof.terms import (
    Term,
    bind,
    build as b,
    carrier,
    fresh,
    is_sample,
    substitute,
)


def of_whole_samples(g: Substitution, t: Term, value: Term) -> Substitutions:
    """One sample of the pattern may stand for several of the goal, zipped or joined."""
    slots = slots_of(t)
    pool = g.random if slots[0] in g.drawn else sorted(filter(is_sample, value.free), key=lambda x: x.key)
    samples = tuple(x for x in pool if x in value.free and x not in g.hidden)
    splits = [(samples[:k] + samples[k + 1 :], samples[k : k + 1]) for k in range(len(samples))][::-1]
    splits = [pair for pair in splits if pair[0]]
    if len(slots) == 1:
        groupings: list[tuple[tuple[Term, ...], ...]] = [
            (samples,),
            *(((x,),) for x in samples if len(samples) > 1),
        ]
    else:
        groupings = list(splits) if len(slots) == 2 else []
    for groups in groupings:
        if samples and all(len({x.domain.args[1] for x in group}) == 1 for group in groups):
            yield from _zipped(g, t, value, groups)
    if len(slots) == 1 and slots[0] in g.drawn:
        for pair in splits[:1]:
            if all(len({x.domain.args[1] for x in group}) == 1 for group in pair):
                yield from _joined(g, t, value, pair)


def _zipped(g: Substitution, t: Term, value: Term, groups: Sequence[Sequence[Term]]) -> Substitutions:
    parameters, current = [], [g]
    for slot, group in zip(slots_of(t), groups, strict=True):
        law, length = zipped(group, group[0])[0], group[0].domain.args[1]
        parameters.append(fresh(group[0].name, carrier(b.draws(law, length))))
        value = substitute(value, zipped(group, parameters[-1])[1])
        i = fresh("i", b.indices(length))
        together = bind("lam", i, b.tuple_of(*(b.app(x, i) for x in group)))
        current = [k for h in current for k in _drawn_whole(h, slot, law, length, normal(together), group)]
    for h in current:
        yield from with_solution(h, t.args[0], tuple(parameters), value, False)


def _drawn_whole(
    g: Substitution, slot: Term, law: Term, length: Term, sequence: Term, group: Sequence[Term]
) -> Substitutions:
    own = slot.domain.args[0]
    if (h := g.drawing(own, law)) is not None:
        reads = {**h.reads, (own, None): h.points[own]} if own in h.points else h.reads
        h = changed(
            h.bound(slot, sequence), reads=reads, hidden=h.hidden | set(group if slot in g.drawn else ())
        )
        yield from match_number(h, slot.domain.args[1], length)


def _joined(g: Substitution, t: Term, value: Term, groups: Sequence[Sequence[Term]]) -> Substitutions:
    blocks = Blocks(groups, value)
    parameter = fresh("Z", carrier(blocks.whole))
    for h in _drawn_whole(
        g, slots_of(t)[0], blocks.law, blocks.whole.args[1], parameter, [x for group in groups for x in group]
    ):
        h = changed(h, blocks=blocks)
        yield from with_solution(h, t.args[0], (parameter,), blocks.on(parameter), False)
