"""A vector or an inner product, regrouped by linearity so that it has a pattern's outermost operation."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from fractions import Fraction

from radproof.kernel.normal import normal, poly, times
from radproof.kernel.polynomial import Poly, as_term, grouped, plus, product_term
from radproof.kernel.vectors import gradient
from radproof.prover.forms import size
from radproof.terms import Term, bind, build as b, sort_of

MOST_SPLIT = 4
LINEAR = ("vadd", "scale", "apply", "compose", "outer", "transpose", "vmean")
# A number and a word of matrices, as in `kernel/vectors.py`.
Summand = tuple[Term, Term]


def regrouped(pattern: Term, target: Term) -> Iterator[Term]:
    if pattern.op == "norm" and target.op == "norm" and pattern.data == "p" and target.data in (1, 2):
        yield b.norm(target.args[0], b.num(target.data))
    elif pattern.op == "abs" and (inner := absolute_of(target)) is not None:
        yield from (b.absolute(x) for x in (inner, normal(b.neg(inner))))
    elif pattern.op == target.op == "max" and len(pattern.args) == 2 < len(target.args):
        yield Term("max", (target.args[0], Term("max", target.args[1:])))
    elif pattern.op == "dot" and sort_of(target) == "number":
        yield from dict.fromkeys([target, *_inner_products(target)])
    elif pattern.op in LINEAR and sort_of(target) == "vector":
        yield from dict.fromkeys([target, *_vectors(pattern, target)])
    else:
        yield target


def absolute_of(t: Term) -> Term | None:
    """What a term is the absolute value of, as it is written or in its normal form."""
    is_absolute = t.op == "max" and len(t.args) == 2 and not poly(b.add(*t.args))
    return t.args[0] if is_absolute or t.op == "abs" else None


def with_absolute_values(t: Term) -> Term:
    """Each as it is written, so that it has its argument once."""
    if t.op == "max" and not t.loose and (inner := absolute_of(t)) is not None:
        return b.absolute(with_absolute_values(inner))
    return t.with_args(list(map(with_absolute_values, t.args))) if t.op in ("add", "mul", "max", "pow") else t


def summands_of(v: Term) -> list[Summand]:
    v = normal(v)
    return [
        (t.args[0], t.args[1]) if t.op == "scale" else (b.ONE, t) for t in (v.args if v.op == "vadd" else [v])
    ]


def _total(parts: Sequence[Summand]) -> Term:
    return normal(b.vadd(*itertools.starmap(b.scale, parts)))


def _vectors(pattern: Term, target: Term) -> Iterator[Term]:
    parts = summands_of(target)
    if pattern.op == "vadd":
        yield from (Term("vadd", list(map(_total, groups))) for groups in _splits(parts))
    elif pattern.op == "scale":
        factor = pattern.args[0] if pattern.args[0].op == "num" else parts[0][0]
        yield Term("scale", (factor, normal(b.scale(b.power(factor, -1), target))))
    elif pattern.op == "vmean":
        if (
            len({word.domain if word.op == "vmean" else None for _, word in parts}) == 1
            and parts[0][1].op == "vmean"
        ):
            x = parts[0][1].open()[0]
            yield bind("vmean", x, _total([(c, word.at(x)) for c, word in parts]))
    elif pattern.op == "transpose":
        if all(word.op == "transpose" for _, word in parts):
            yield Term("transpose", (_total([(c, word.args[0]) for c, word in parts]),))
    elif pattern.op == "outer":
        for k in (0, 1) if parts[1:] and all(word.op == "outer" for _, word in parts) else ():
            if len(shared := {word.args[k] for _, word in parts}) == 1:
                other = _total([(c, word.args[1 - k]) for c, word in parts])
                yield Term("outer", (other, *shared) if k else (*shared, other))
    else:
        yield from _products(pattern.op, parts)


def _splits(parts: Sequence[Summand]) -> Iterator[tuple[list[Summand], list[Summand]]]:
    """Into two groups. The first has two terms of opposite signs, or one term, or else any two of a few."""
    pairs = [own for own in itertools.combinations(parts, 2) if len(parts) > MOST_SPLIT or parts[0] in own]
    pairs = pairs if len(parts) >= MOST_SPLIT else []
    opposite = [own for own in pairs if not poly(b.add(own[0][0], own[1][0]))]
    opposite.sort(key=lambda own: own[0][1].op != own[1][1].op)
    single = [(part,) for part in parts[: len(parts) if parts[2:] else len(parts) - 1]]
    products = [tuple(terms) for _, terms in _by_matrix(parts).values()] if _has_a_matrix(parts) else []
    whole = [terms for terms in products if 2 < len(terms) < len(parts)]
    for chosen in dict.fromkeys((*whole, *opposite, *single, *pairs * (len(parts) == MOST_SPLIT))):
        yield list(chosen), [part for part in parts if part not in chosen]


def _cuts(word: Term, op: str) -> dict[Term, Term]:
    """Each way to write a word as a product, by its right factor."""
    found, left = {}, None
    while word.op == op:
        left = word.args[0] if left is None else b.compose(left, word.args[0])
        word = word.args[1]
        found[word] = left
    return found


def _products(op: str, parts: Sequence[Summand]) -> Iterator[Term]:
    """With a left or a right factor that all the terms share taken out."""
    if parts[1:] and all(word.op == op and word.args[0] == parts[0][1].args[0] for _, word in parts):
        yield Term(op, (parts[0][1].args[0], _total([(c, word.args[1]) for c, word in parts])))
    cuts = [_cuts(word, op) for _, word in parts]
    for right in dict.fromkeys(right for own in cuts for right in own):
        unit = b.identity(b.vector_space(right) if op == "apply" else b.columns_space(right))
        lefts = [
            unit if word == right else own.get(right) for own, (_, word) in zip(cuts, parts, strict=True)
        ]
        if None not in lefts:
            yield Term(
                op, (_total([(c, left) for (c, _), left in zip(parts, lefts, strict=True) if left]), right)
            )
    if op == "apply" and _has_a_matrix(parts) and len(products := _by_matrix(parts)) == 1:
        yield from (Term(op, (matrix, _total(vectors))) for matrix, (vectors, _) in products.items())


def _has_a_matrix(parts: Sequence[Summand]) -> bool:
    return any(word.op == "apply" for _, word in parts)


def _by_matrix(parts: Sequence[Summand]) -> dict[Term, tuple[list[Summand], list[Summand]]]:
    """A vector as a sum of matrices times vectors: for each matrix, the vector's terms and the product's."""
    by_vector: dict[Term, list[tuple[Summand, Term]]] = {}
    for c, word in parts:
        cuts = _cuts(word, "apply") or {word: b.identity(b.vector_space(word))}
        by_vector.setdefault([*cuts][-1], []).append(((c, word), [*cuts.values()][-1]))
    found: dict[Term, tuple[list[Summand], list[Summand]]] = {}
    for vector, own in by_vector.items():
        lead = min(own, key=lambda pair: (size(pair[0][1]), pair[1].key))[0][0]
        matrix = _total([(b.div(c, lead), left) for (c, _), left in own])
        vectors, terms = found.setdefault(matrix, ([], []))
        vectors.append((lead, vector))
        terms += (part for part, _ in own)
    return found


def stationary(p: Poly, x: Term) -> Term | None:
    """Where the inner products with a vector are least or greatest, if their square part is c |x|^2."""
    groups = grouped(p, lambda t: t.op != "dot" or x not in t.free)
    c = groups.pop(((b.dot(x, x), 1),), None)
    linear = plus(times(own, {monomial: Fraction(1)}) for monomial, own in groups.items() if monomial)
    slope = gradient(linear, x) if c and x not in as_term(c).free else None
    return normal(b.scale(b.div(-1, b.mul(2, as_term(c))), slope)) if c and slope else None


def of_a_mean(t: Term) -> Term | None:
    """A mean of inner products with one vector, as the inner product with a mean."""
    if t.op != "mean" or t.args[1].op != "dot":
        return None
    x, body = t.open()
    fixed, moving = sorted(body.args, key=lambda side: x in side.free)
    return None if x in fixed.free else b.dot(fixed, bind("vmean", x, moving))


def along(x: Term, readings: Sequence[Term]) -> Iterator[Term]:
    """Linear functions of a vector or of a matrix, made with these vectors."""
    spaces = (b.rows_space(x), b.columns_space(x)) if b.is_matrix(x) else (x.domain,)
    for chosen in itertools.product(*([v for v in readings if b.vector_space(v) == own] for own in spaces)):
        yield b.dot(chosen[0], b.apply(x, chosen[1]) if chosen[1:] else x)


def inner_sides(t: Term) -> dict[Term, Term]:
    """Each way to write an inner product of words as one, as a map from either side to the other."""
    found: dict[Term, Term] = {}
    for own, other in (t.args, t.args[::-1]):
        found |= {own: other}
        while own.op in ("apply", "compose"):
            own, other = own.args[1], normal(Term(own.op, (b.transpose(own.args[0]), other)))
            found |= {own: other, other: own}
    return found


def _inner_products(target: Term) -> Iterator[Term]:
    """A sum of multiples of inner products that share a side, as one."""
    terms = []
    for monomial, c in poly(target).items():
        inner = next((t for t, k in monomial if t.op == "dot" and k == 1), None)
        if inner is None:
            return
        terms.append(
            (b.mul(c, product_term(tuple(x for x in monomial if x[0] != inner))), inner_sides(inner))
        )
    for side in terms[0][1] if terms else ():
        if all(side in sides for _, sides in terms):
            yield b.dot(side, _total([(c, sides[side]) for c, sides in terms]))
