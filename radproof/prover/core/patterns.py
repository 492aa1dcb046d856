"""Values for a pattern's variables that make it a given term, up to arithmetic and normal forms."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace as changed
from fractions import Fraction
from functools import lru_cache

from radproof.kernel.defined import is_kind, supersets
from radproof.kernel.evident import local, two_values
from radproof.kernel.normal import normal, poly, times
from radproof.kernel.polynomial import Poly, as_term, grouped, minus, plus, product_term, scaled, value_of
from radproof.prover.core.linear import regrouped, with_absolute_values
from radproof.prover.forms import difference, is_relation, means_in, mentioning, negated, quotient, rotations
from radproof.terms import (
    BINDERS,
    UNORDERED,
    Term,
    bind,
    binder,
    build as b,
    carrier,
    envelope,
    factors,
    fresh,
    is_class,
    is_law,
    is_sample,
    ranging,
    replace,
    sort_of,
    space_of,
    substitute,
    subterms,
    widened,
)

EVENTS = b.finite(0, 1)


@dataclass(frozen=True)
class Match:
    """`values` has each variable of the pattern: those that are still `open` stand for themselves."""

    values: dict[Term, Term]
    open: frozenset[Term]
    bound: tuple[Term, ...] = ()  # the variables of the binders that the matching is inside

    @classmethod
    def of(cls, variables: Sequence[Term]) -> Match:
        return cls({x: x for x in variables}, frozenset(variables))

    def put(self, t: Term) -> Term:
        """A function stays where its argument is open, since that may not have the sort that it will."""
        if (t.op == "app" and self.is_open(t.args[1])) or (t.op == "mean" and t.domain in self.open):
            return t
        is_whole = t.op == "var" or not self.is_open(t)
        return substitute(t, self.values) if is_whole else t.with_args(list(map(self.put, t.args)))

    def is_open(self, t: Term) -> bool:
        return not self.open.isdisjoint(t.free)

    def binding(self, x: Term, value: Term) -> Match:
        return Match({**self.values, x: value}, self.open - {x}, self.bound)


Matches = Iterator[Match]


def match(m: Match, pattern: Term, target: Term) -> Matches:
    if not m.is_open(pattern):
        if m.put(pattern) == target or normal(m.put(pattern)) == normal(target):
            yield m
    elif not operations(pattern) <= operations(target) | {"ite"}:
        return
    elif pattern.op == "var":
        yield from _assigned(m, pattern, target) if pattern in m.open else ()
    elif pattern.op == "app" and pattern.args[0] in m.open and _is_any_map(pattern.args[0]):
        yield from _function(m, pattern, target)
    elif pattern.op in ("le", "lt") and _is_event(m, pattern):
        yield from _function(m, pattern.args[1], b.indicator(target))
    elif pattern.op in ("add", "mul") or (pattern.op == "pow" and pattern.args[1].op == "num"):
        if pattern.op == "pow" and b.is_indicator(target) and pattern.args[1].data >= 2:
            yield from match(m, pattern.args[0], target)
        elif sort_of(target) == "number":
            found = list(itertools.islice(_in_shape(m, pattern, target), 12))
            yield from found or _solved(m, poly(m.put(pattern)), poly(target))
    elif pattern.op in ("le", "lt") and target.op in ("le", "lt", "not"):
        target = negated(target.args[0]) if target.op == "not" else target
        if target.op == pattern.op:
            yield from list(_in_shape(m, pattern, target)) or _in_proportion(m, pattern, target)
    else:
        for form in regrouped(pattern, target):
            yield from _in_shape(m, pattern, form)


def each(m: Match, patterns: Sequence[Term], targets: Sequence[Term]) -> Matches:
    if not patterns:
        yield m
        return
    for found in match(m, patterns[0], targets[0]):
        yield from each(found, patterns[1:], targets[1:])


def _is_event(m: Match, pattern: Term) -> bool:
    """`A(x) > 0`, for a map into {0, 1}, stands for any event."""
    zero, value = pattern.args
    is_open = zero == b.ZERO and value.op == "app" and value.args[0] in m.open
    return is_open and pattern.op == "lt" and space_of(value) == EVENTS


def _in_shape(m: Match, pattern: Term, target: Term) -> Matches:
    if pattern.op == "lam" and target.op == "var" and sort_of(target) == "function":
        target = binder("lam", "i", space_of(target).args[0], lambda i: b.app(target, i))
    if pattern.op == "mean" and target.op in ("add", "mul"):
        target = _as_one_mean(target, pattern.domain)
    is_power = pattern.op == target.op == "pow" and not m.bound and m.is_open(pattern.args[1])
    if is_power and target.args[1].op == "num" and target.args[1].data.denominator <= 2:
        return  # z3 knows all about whole powers and square roots.
    if pattern.op != target.op or pattern.data != target.data or len(pattern.args) != len(target.args):
        return
    if pattern.op in BINDERS:
        is_chain = target.op == "mean" == target.args[1].op and not target.args[1].domain.loose
        forms = (
            (target,)
            if not is_chain
            else rotations(target)
            if pattern.args[1].op == "mean"
            else (target, _under_one_law(target))
        )
        for form in forms:
            yield from _inside(m, pattern, form)
    elif pattern.op in UNORDERED and len(pattern.args) <= 3:
        for order in dict.fromkeys(itertools.permutations(target.args)):
            yield from each(m, pattern.args, order)
    else:
        yield from each(m, pattern.args, target.args)


def _as_one_mean(t: Term, like: Term) -> Term:
    """A combination of constants and means under one law, as one mean. The law is `like` one, if any is."""
    means = means_in(poly(t))
    if not means:
        return t
    forms = [own for u, _ in means for own in rotations(u) or [u]]
    first, rest = next((u for u in forms if u.domain.op == like.op != "var"), means[0][0]), poly(t)
    x = fresh(first.name, first.domain)
    for u, c in means:
        if form := next((own for own in rotations(u) or [u] if own.domain == x.domain), None):
            rest = plus((rest, times(c, poly(b.sub(form.at(x), u)))))
    return bind("mean", x, as_term(rest))


@lru_cache(maxsize=1 << 12)
def _under_one_law(t: Term) -> Term:
    """Means under independent laws, each inside the last, as one."""
    if t.args[1].op != "mean" or t.args[1].domain.loose:
        return t
    law = Term("pair", (t.domain, t.args[1].domain))
    return _under_one_law(binder("mean", t.name, law, lambda z: t.at(b.proj(z, 0)).at(b.proj(z, 1))))


@lru_cache(maxsize=1 << 15)
def operations(t: Term) -> frozenset[str]:
    """Those that matching can't make up. A term that fits a pattern has all the pattern's."""
    inner = frozenset().union(*map(operations, () if t.op == "var" else t.args))
    return inner | {"max" if t.op == "abs" else t.op} & {"mean", "sup", "exp", "log", "ite", "dot", "max"}


_at = lru_cache(maxsize=1 << 14)(Term.at)


def _inside(m: Match, pattern: Term, target: Term) -> Matches:
    domain = ranging(target)
    x = local(target.name, target.domain, pattern, target, *m.bound)
    for outer in match(m, pattern.domain, domain):
        for found in match(changed(outer, bound=(*m.bound, x)), _at(pattern, x), _at(target, x)):
            yield changed(found, bound=m.bound)


def _assigned(m: Match, x: Term, value: Term) -> Matches:
    """Give a variable its value, and the variables in its declaration theirs."""
    kind, sort = x.domain, sort_of(value)
    if not value.free.isdisjoint(m.bound):
        return
    m = m.binding(x, value)
    if kind.op == "spaces":
        yield from [m] * (sort == "set" and not is_kind(value))
    elif kind.op == "vector_spaces":
        yield from each(m, kind.args, [b.size_of(value)]) if b.is_vector_space(value) else ()
    elif kind.op == "laws":
        yield from _declared(m, kind.args[0], carrier(value)) if is_law(value) else ()
    elif kind.op == "classes" and kind.args[0] in m.open:
        yield from (
            found
            for outer in supersets(value)[1:2] * (sort == "set")
            for found in _assigned(m, kind.args[0], outer)
        )
    elif kind.op == "classes":
        yield from _declared(m, kind.args[0], envelope(value)) if sort == "set" else ()
    elif kind.op == "power" and is_sample(value):
        yield from match(m, kind, value.domain)
    elif kind.op == "power" and sort == "function" and space_of(value).args[0].op == "indices":
        places, space = space_of(value).args
        yield from match(m, kind, b.draws(Term("push", (b.uniform(places), value, space)), places.args[0]))
    elif value.op == "var" and m.is_open(kind) and (kind.op == "posteriors" or is_class(kind)):
        yield from match(m, kind, value.domain)
    elif sort not in ("claim", "set", "law") and kind.op != "power":
        yield from _declared(m, carrier(kind), space_of(value))


def _declared(m: Match, wanted: Term, actual: Term) -> Matches:
    if wanted in m.open:
        if wanted.domain.op == "spaces":
            yield from _assigned(m, wanted, actual)
        elif wanted.domain.op == "vector_spaces":
            yield from _assigned(m, wanted, widened(actual))
    elif wanted.op in ("product", "maps") and wanted.op == actual.op and len(wanted.args) == len(actual.args):
        found = [m]
        for pair in zip(wanted.args, actual.args, strict=True):
            found = [after for before in found for after in _declared(before, *pair)]
        yield from found
    elif wanted.op == "ball":
        yield from _declared(m, wanted.args[0], actual)
    elif wanted.op == "matrices":
        yield from match(m, wanted, widened(actual))
    elif wanted.op == "indices" and actual == b.NATURALS:
        yield m
    elif wanted.op == "interval" and widened(actual) == b.REALS:
        # Unless they are declared, its ends are found from the value's range.
        is_declared = actual.op == "interval" and all(end.op != "infinity" for end in actual.args)
        yield next(each(m, wanted.args, actual.args), m) if is_declared else m
    elif m.is_open(wanted):
        yield from match(m, wanted, actual)
    elif widened(m.put(wanted)) == widened(actual):
        yield m


def _function(m: Match, pattern: Term, target: Term) -> Matches:
    """A function at bound variables may be any term. Elsewhere it must be a function that is applied."""
    head, point = pattern.args
    slots = point.args if point.op == "tuple" else (point,)
    # Whether the target sees only a prefix is for the instance's normal form to show.
    slots = tuple(
        slot.args[0] if b.is_prefix(slot) and not m.is_open(slot.args[0]) else slot for slot in slots
    )
    if sort_of(target) in ("claim", "set", "law"):
        return
    if any(slot.free.isdisjoint(m.bound) for slot in slots):
        if target.op == "app":
            yield from each(m, (point, head), target.args[::-1])
        return
    unread = next((slot for slot in slots if m.is_open(slot) and slot not in m.bound), None)
    if unread is not None:
        target = with_absolute_values(target) if unread.op == "app" else target
        for part in _fillings(m, unread, slots, target):
            for found in match(m, unread, part):
                yield from _function(found, pattern, replace(target, {part: found.put(unread)}))
        return
    places = [slot if slot in m.bound else m.put(slot) for slot in slots]
    is_named = target.op == "app" and target.args[1] == b.tuple_of(*places) and target.args[0].op == "var"
    if is_named and (named := list(_assigned(m, head, target.args[0]))):
        yield from named
        return
    spaces = [carrier(t.domain) if t.op == "var" else space_of(t) for t in places]
    # The target may read a function on indices at only the first few.
    declared = [m.put(space) for space in factors(head.domain.args[0])]
    for k, space in enumerate(declared if len(declared) == len(spaces) else ()):
        is_wanted = space.op == "indices" or is_kind(spaces[k])
        spaces[k] = space if is_wanted and not m.is_open(space) else spaces[k]
    x = fresh("x", b.product(*spaces))
    parts = [b.proj(x, k) for k in range(len(places))] if len(places) > 1 else [x]
    yield from _assigned(m, head, bind("lam", x, replace(target, dict(zip(places, parts, strict=True)))))


def _fillings(m: Match, slot: Term, slots: Sequence[Term], target: Term) -> list[Term]:
    """The parts that a slot may stand for. That of an open map must hold all that only it may depend on."""
    parts = [t for t in subterms(target) if not t.loose]
    alike = [t for t in parts if t.op == slot.op]
    if slot.op == "app" and slot.args[0] in m.open and target.op == "app" and len(slots) == 1:
        alike.append(target.args[1])
    own = slot.free.intersection(m.bound).difference(*(other.free for other in slots if other != slot))
    if slot.op != "app" or slot.args[0] not in m.open or len(slots) < 2 or not own:
        return alike
    whole = (
        t
        for t in parts[1:]
        if sort_of(t) == sort_of(slot) and own.isdisjoint(replace(target, {t: b.PI}).free)
    )
    return [t for t in whole if not own.isdisjoint(t.free)]


def _in_proportion(m: Match, pattern: Term, target: Term) -> Matches:
    if is_relation(target):
        p, q = difference(m.put(pattern)), difference(target)
        ratios = (p[monomial] / c for monomial, c in q.items() if monomial and monomial in p)
        if (ratio := next(ratios, Fraction(1))) > 0:
            yield from _solved(m, p, scaled(q, ratio))


def _solved(m: Match, p: Poly, q: Poly) -> Matches:
    """Solve p = q for the atoms of p that are open."""
    groups = grouped(p, lambda t: not m.is_open(t))
    rest = minus(q, groups.pop((), {}))
    if not groups:
        yield from [m] * (not rest)
    elif len(groups) == 1:
        ((monomial, c),) = groups.items()
        value = quotient(rest, c) if rest else rest
        if len(monomial) == 1 and (base := root(value, monomial[0][1])) is not None:
            yield from _atom(m, monomial[0][0], base)
        elif m.bound and (parts := _scaled_function(m, monomial, value)):
            yield from each(m, *parts)
        elif len(monomial) == 2 and len(value) == 1:
            yield from _factored(m, monomial, value)
    elif len(groups) <= 3:
        first, c = min(groups.items(), key=lambda pair: not product_term(pair[0]).free.isdisjoint(m.bound))
        for share in _shares(m, product_term(first), rest, len(groups)):
            for found in _solved(m, poly(b.mul(as_term(c), product_term(first))), share):
                yield from _solved(found, poly(found.put(as_term(p))), q)


def _scaled_function(
    m: Match, unknown: Sequence[tuple[Term, int]], p: Poly
) -> tuple[list[Term], list[Term]] | None:
    """For a constant times a function: the factor that all of a polynomial's terms share, and the rest."""
    if len(unknown) != 2 or any(k != 1 for _, k in unknown) or not p:
        return None
    constant, function = sorted((t for t, _ in unknown), key=lambda t: t.op != "var")
    if constant.op != "var" or function.op != "app":
        return None
    groups = grouped(p, lambda t: t.free.isdisjoint(m.bound))
    factor = next(iter(groups.values()))
    rest = quotient(p, factor)
    is_shared = all(
        value_of(c) is not None for c in grouped(rest, lambda t: t.free.isdisjoint(m.bound)).values()
    )
    is_proper = is_shared and value_of(factor) != 1
    return ([constant, function], [as_term(factor), as_term(rest)]) if is_proper else None


def _shares(m: Match, summand: Term, total: Poly, count: int) -> Iterator[Poly]:
    """The parts of a polynomial that one of several summands may be. A fixed one takes all that is fixed."""
    if summand.op == "var" and m.bound:
        yield minus(total, mentioning(total, m.bound))
    elif count <= len(total) <= 4:
        for size in range(1, 2 + (len(total) - count) // 2):
            yield from map(dict, itertools.combinations(total.items(), size))


def _atom(m: Match, pattern: Term, target: Term) -> Matches:
    return _in_shape(m, pattern, target) if pattern.op == "pow" else match(m, pattern, target)


def _factored(m: Match, unknown: Sequence[tuple[Term, int]], value: Poly) -> Matches:
    """Share a product's factors between two open atoms."""
    ((monomial, c),) = value.items()
    numbers = [k for k, (t, n) in enumerate(unknown) if t.op == "var" and n == 1]
    if len(monomial) == 1 and len(numbers) == 1 and unknown[1 - numbers[0]][0].op == "exp":
        factor, rest = unknown[numbers[0]][0], unknown[1 - numbers[0] :][:1]
        for found in match(m, factor, b.num(c)):
            yield from _solved(found, {tuple(rest): Fraction(1)}, {monomial: Fraction(1)})
    for count in range(1, min(len(monomial), 4)):
        for own in itertools.combinations(monomial, count):
            parts = {own: c}, {tuple(factor for factor in monomial if factor not in own): Fraction(1)}
            bases = [root(part, k) for part, (_, k) in zip(parts, unknown, strict=True)]
            if bases[0] and bases[1]:
                yield from (
                    last
                    for first in _atom(m, unknown[0][0], bases[0])
                    for last in _atom(first, unknown[1][0], bases[1])
                )


def root(p: Poly, k: int) -> Term | None:
    """A term whose k-th power is the polynomial, if its shape shows one."""
    if k == 1 or (k == -1 and len(p) == 1 and any(n < 0 or t.op == "pow" for t, n in next(iter(p)))):
        return normal(b.power(as_term(p), k))
    if len(p) != 1:
        return None
    ((monomial, c),) = p.items()
    number = Fraction(*(round(abs(n) ** (1 / abs(k))) for n in (c.numerator, c.denominator)))
    if not math.isclose(number ** abs(k), c) or number ** abs(k) != c:
        return None
    factors = [b.power(number, k // abs(k))]
    for t, n in monomial:
        if n % k == 0 or b.is_indicator(t) or two_values(t) == [0, 1]:
            factors.append(b.power(t, n // k if n % k == 0 else 1))
        else:
            return None
    return normal(b.mul(*factors))


def _is_any_map(x: Term) -> bool:
    """A map of a statement, as against a member of a class, or a sample that a claim ranges over."""
    return x.domain.op == "maps" and not x.data.label.startswith("instance ")
