"""Which samples a term sees only as counts, so that a sum over sequences can run over count vectors.

An index is anonymous if it is used only to read samples of its own size. Samples read at one anonymous
index are paired. A term is unchanged when a sample is permuted along with all that is paired with it,
unless one of them is used in any other way.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from radproof.terms import BINDERS, OPERATIONS, Term, carrier, is_sample


class _Uses(NamedTuple):
    pairings: frozenset[frozenset[Term]] = frozenset()
    exposed: frozenset[Term] = frozenset()


def opened(binder: Term) -> tuple[Term, Term]:
    """A binder's variable and body, the same each time."""
    if binder not in _OPENED:
        _OPENED[binder] = binder.open()
    return _OPENED[binder]


# Never evicted: what is known of a body is stated in terms of its one variable.
_OPENED: dict[Term, tuple[Term, Term]] = {}


def lambdas(function: Term) -> tuple[list[Term], Term]:
    """The samples and the body of a sensitivity's nested lambdas."""
    samples = []
    while function.op == "lam":
        sample, function = opened(function)
        samples.append(sample)
    return samples, function


def _parts(t: Term) -> tuple[Term, ...]:
    return () if t.op == "var" else (t.domain, opened(t)[1]) if t.op in BINDERS else t.args


@lru_cache(maxsize=1 << 14)
def read_at(binder: Term) -> frozenset[Term] | None:
    """The samples that a binder reads, if its variable is an anonymous index."""
    members = carrier(binder.domain)
    if members.op != "indices" or binder.domain not in (members, Term("uniform", (members,))):
        return None
    index, body = opened(binder)
    found: set[Term] = set()

    def anonymous(t: Term) -> bool:
        if index not in t.free:
            return True
        if t.op == "app" and t.args[1] == index and is_sample(t.args[0]):
            found.add(t.args[0])
            return t.args[0].domain.args[1] == members.args[0] and t.args[0] in binder.free
        return t != index and all(map(anonymous, _parts(t)))

    return frozenset(found) if anonymous(body) else None


def counted_sequence(t: Term) -> Term | None:
    """The lambda of `card` or `covering` over an image of sequences, whose order then doesn't matter."""
    if t.op in ("card", "covering") and t.args[0].op == "image":
        sequence = opened(t.args[0])[1]
        return sequence if sequence.op == "lam" and read_at(sequence) is not None else None
    return None


def _ignores_order(t: Term) -> bool:
    """Whether this is a binder whose value depends only on how often its body takes each value."""
    return t.op in BINDERS and bool(OPERATIONS[t.op].averages or OPERATIONS[t.op].over_union)


def _joined(uses: Iterable[_Uses]) -> _Uses:
    pairings, exposed = zip(_Uses(), *uses, strict=True)
    return _Uses(frozenset().union(*pairings), frozenset().union(*exposed))


@lru_cache(maxsize=1 << 14)
def _uses(t: Term, anonymous: frozenset[Term]) -> _Uses:
    if t.op == "var":
        return _Uses(exposed=frozenset([t] if is_sample(t) else []))
    if t.op == "app" and t.args[1] in anonymous:
        return _Uses()

    def within(parts: Iterable[Term], *more: _Uses) -> _Uses:
        return _joined([*(_uses(part, anonymous & part.free) for part in parts), *more])

    def counted(binder: Term, samples: frozenset[Term]) -> _Uses:
        index, body = opened(binder)
        return within([binder.domain], _uses(body, anonymous | {index}), _Uses(frozenset([samples])))

    if (sequence := counted_sequence(t)) is not None:
        return within([t.args[0].domain, *t.args[1:]], counted(sequence, read_at(sequence) or frozenset()))
    if t.op == "sensitivity" and len(t.args) == 1:
        samples, body = lambdas(t.args[0])
        # Samples that are replaced at one index are tied by it, as if read there.
        tied = _Uses(frozenset([frozenset(samples[: t.data])]))
        return within([*(sample.domain for sample in samples), body], tied)
    if _ignores_order(t) and (samples_read := read_at(t)) is not None:
        return counted(t, samples_read)
    if t.op in BINDERS and not _ignores_order(t):
        return within(_parts(t), _uses(opened(t)[0], frozenset()))
    return within(_parts(t))


@lru_cache(maxsize=1 << 14)
def partners(sample: Term, body: Term, later: frozenset[Term] = frozenset()) -> frozenset[Term] | None:
    """The body's free samples that are paired with this one, or None if its order matters.

    The body is then unchanged by any permutation of the sample that leaves those partners as they are.
    `later` are free samples that range over all their values too, after this one.
    """
    uses = _uses(body, frozenset())
    moving, fixed, waiting = {sample}, set(), [sample]
    while waiting:
        current = waiting.pop()
        if current in uses.exposed:
            return None
        for other in frozenset().union(*(group for group in uses.pairings if current in group)) - moving:
            if other in body.free and other not in later:
                fixed.add(other)
            else:
                moving.add(other)
                waiting.append(other)
    return frozenset(fixed)
