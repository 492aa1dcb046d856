"""The form in which both evaluators take a term."""

from __future__ import annotations

from functools import lru_cache

from radproof.models.balls import solved
from radproof.terms import BINDERS, Term, bind, build as b, carrier, fresh, subterms, unfold

_SPLIT = "split"


def prepared(term: Term) -> Term:
    """The term without notation, with suprema over balls solved and split samples drawn apart."""
    return _separated(solved(unfold(term)))


def unguarded(t: Term) -> Term:
    """A prepared term, taking it that the parts of each split sample add up. For floats alone."""
    if t.op == "ite" and t.data == _SPLIT:
        return unguarded(t.args[1])
    return t if t.op == "var" else t.with_args([unguarded(arg) for arg in t.args])


@lru_cache(maxsize=1 << 14)
def _separated(t: Term) -> Term:
    """The two parts of a split sample are independent samples, each of which may be summed by counts."""
    if not any(part.op == "app" and part.args[1].op == "add" for part in subterms(t)):
        return t
    if t.op not in BINDERS:
        return t.with_args([_separated(arg) for arg in t.args])
    sample, body = t.open()
    body, blocks = _separated(body), dict[tuple[Term, Term], Term]()
    whole = bind(t.op, sample, body)
    if t.op not in ("mean", "vmean") or t.domain.op != "power":
        return whole
    apart = _read_in_blocks(body, sample, blocks)
    if sample in apart.free or len(blocks) != 2:
        return whole
    (start, first), (offset, second) = sorted(blocks, key=lambda block: block[0] != b.ZERO)
    if start != b.ZERO or offset != first or not first.free | second.free <= t.free:
        return whole
    for part in blocks.values():
        apart = bind(t.op, part, apart)
    fits = b.conjunction(b.le(1, first), b.le(1, second), b.eq(b.add(first, second), t.domain.args[1]))
    return b.ite(fits, apart, whole, data=_SPLIT)


def _read_in_blocks(t: Term, sample: Term, blocks: dict[tuple[Term, Term], Term]) -> Term:
    """Read each point at offset + i, for i over indices(size), from a sample for that offset and size."""
    if sample not in t.free or t.op == "var":
        return t
    if t.op == "app" and t.args[0] == sample:
        *offset, index = t.args[1].args if t.args[1].op == "add" else t.args[1:]
        if index.op != "var" or carrier(index.domain).op != "indices":
            return t
        size = carrier(index.domain).args[0]
        block = fresh(sample.name, b.draws(sample.domain.args[0], size))
        return b.app(blocks.setdefault((b.add(*offset), size), block), index)
    if t.op in BINDERS:
        variable = fresh(t.name, _read_in_blocks(t.domain, sample, blocks))
        return bind(t.op, variable, _read_in_blocks(t.at(variable), sample, blocks))
    return t.with_args([_read_in_blocks(arg, sample, blocks) for arg in t.args])
