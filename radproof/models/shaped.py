"""Claims on a map at all pairs of numbers, which its table's rows decide: monotone, convex and Hölder.

Between its rows a table is linear. So it is monotone or convex if its rows are. For 0 < α ≤ 1, the excess of
|f(x) - f(y)| over L |x - y|^α is convex while x and y each stay between two rows, so it is largest at rows.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from radproof.models.model import is_continuous
from radproof.terms import Term, build as b, envelope, factors, is_class, is_continuum, subterms

CURVED = ("convex", "concave")


def _is_tabulated(f: Term) -> bool:
    is_declared = f.op == "var" and (f.domain.op == "maps" or is_class(f.domain))
    return is_declared and is_continuous(f.domain) and is_continuum(factors(envelope(f.domain).args[0])[-1])


def _shapes(f: Term, head: tuple[Term, ...], rest: list[Term], claim: Term) -> Iterator[Term]:
    def at(x: Term) -> Term:
        return b.app(f, b.tuple_of(*head, x))

    for x, y, *share in itertools.permutations(rest):
        if not x.domain == y.domain == factors(envelope(f.domain).args[0])[-1]:
            continue
        if share and share[0].domain == b.interval(0, 1):
            s, other = share[0], b.sub(1, share[0])
            sides = at(b.add(b.mul(s, x), b.mul(other, y))), b.add(b.mul(s, at(x)), b.mul(other, at(y)))
            yield from (
                Term("shaped", (f,), CURVED[k]) for k in (0, 1) if claim == b.le(sides[k], sides[1 - k])
            )
        elif share:
            continue
        elif claim.op == "implies" and claim.args[0] in (b.le(x, y), b.lt(x, y)):
            ways = {b.le(at(x), at(y)): "increasing", b.le(at(y), at(x)): "decreasing"}
            yield from [Term("shaped", (f,), ways[claim.args[1]])] if claim.args[1] in ways else []
        elif claim.op == "le" and claim.args[0] == b.absolute(b.sub(at(x), at(y))):
            parts = claim.args[1].args if claim.args[1].op == "mul" else claim.args[1:]
            for k, part in enumerate(parts):
                base, exponent = part.args if part.op == "pow" else (part, b.ONE)
                constant = b.mul(*parts[:k], *parts[k + 1 :])
                is_fixed = (constant.free | exponent.free).isdisjoint([*head, *rest])
                if is_fixed and base in (b.absolute(b.sub(x, y)), b.absolute(b.sub(y, x))):
                    yield Term("shaped", (f, constant, exponent), "holder")


def recognised(t: Term) -> Term:
    """A quantified claim as the operation `shaped`, if it is one of these. `data` says which."""
    variables, claim = list[Term](), t
    while claim.op == "forall":
        x, claim = claim.open()
        variables.append(x)
    for read in subterms(claim):
        if read.op != "app" or read.loose or read.args[0] in variables or not _is_tabulated(read.args[0]):
            continue
        f, point = read.args
        head = point.args[:-1] if point.op == "tuple" else ()
        rest = [x for x in variables if x not in head]
        spans = [x.domain for x in head if x in variables] == [*factors(envelope(f.domain).args[0])[:-1]]
        if spans and len(rest) + len(head) == len(variables) and len(rest) in (2, 3):
            return next(_shapes(f, head, rest, claim), t)
    return t
