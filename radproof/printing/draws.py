"""The random variables behind a term's hidden draws.

In a term, a random variable is a map of a draw whose law has no name of its own. In print, a plain variable
stands in for the two, and a `mark` tells the draws of one law apart: X for the first, X' for a copy.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from radproof.terms import (
    BINDERS,
    Term,
    bind,
    build as b,
    carrier,
    factors,
    fresh,
    replace,
    substitute,
    subterms,
    summands,
    var,
    variables,
)

CONDITIONAL = ("given", "rest")


def is_own(x: Term) -> bool:
    """Whether this is the law that came with a `Random`, an `Independent` or a `Process`."""
    return x.op == "var" and x.domain.op == "laws" and x.domain.data == b.OWN


def is_process(law: Term) -> bool:
    return carrier(law).op == "maps"


def own_law(domain: Term) -> Term | None:
    """The law behind a hidden draw from this domain."""
    while domain.op in CONDITIONAL:
        domain = domain.args[0]
    if domain.op == "power" and not is_process(domain.args[0]):
        domain = domain.args[0]
    return domain if is_own(domain) else None


def offset(first: Term, second: Term) -> Fraction | None:
    """One index less another, if that is plainly a number."""
    sides = [summands(t) for t in (first, second)]
    numbers = [sum((x.data for x in side if x.op == "num"), Fraction(0)) for side in sides]
    rests = [b.add(*(x for x in side if x.op != "num")) for side in sides]
    return numbers[0] - numbers[1] if rests[0] == rests[1] else None


def is_at_most(index: Term, count: Term) -> bool:
    if (apart := offset(index, count)) is not None:
        return apart <= 0
    members = carrier(index.domain) if index.op == "var" else b.REALS
    return b.has_only_whole_numbers(members) and is_at_most(members.args[-1], count)


def _reads_only_first(t: Term, sequence: Term, count: Term) -> bool:
    if sequence not in t.free or t.op == "var":
        return t != sequence
    if (t.op == "app" or b.is_prefix(t)) and t.args[0] == sequence:
        return is_at_most(t.args[-1], count)
    parts = (t.domain, t.open()[1]) if t.op in BINDERS else t.args
    return all(_reads_only_first(part, sequence, count) for part in parts)


class Conditional(NamedTuple):
    """A mean that draws again the part of a `draw` that is not known, with its body in terms of that draw.

    What is `known` is a value or, for a sequence, a number of points. `of_another` is that mean of a term.
    """

    draw: Term
    law: Term
    body: Term
    known: Term
    of_another: Callable[[Term], Term]

    @classmethod
    def of(cls, t: Term) -> Conditional | None:
        if t.op not in ("mean", "vmean") or t.domain.op not in (*CONDITIONAL, "power"):
            return None
        return cls._on_value(t) if t.domain.op == "given" else cls._on_past(t)

    @classmethod
    def _on_value(cls, t: Term) -> Conditional | None:
        law, reading, value = t.domain.args
        body = t.at(again := fresh(t.name, law))
        draws = (x for x in value.free if carrier(x.domain) == carrier(law) and b.app(reading, x) == value)
        draw = next(draws, None)
        if draw is None or draw in replace(body, {value: fresh("y", b.REALS)}).free:
            return None

        def of_another(u: Term) -> Term:
            new = fresh(t.name, t.domain)
            return bind(t.op, new, replace(substitute(u, {draw: new}), {b.app(reading, new): value}))

        return cls(draw, law, substitute(body, {again: draw}), value, of_another)

    @classmethod
    def _on_past(cls, t: Term) -> Conditional | None:
        (again, body), is_sample = t.open(), t.domain.op == "power"
        if is_sample:
            spliced = next((u for u in subterms(body) if u.op == "splice" and u.args[1] == again), None)
            if spliced is None or spliced.loose:
                return None
            law, (draw, _, count) = t.domain, spliced.args
        else:
            law, count, draw = t.domain.args
            draw = draw.args[0] if b.is_prefix(draw) and is_at_most(count, draw.args[2]) else draw
            spliced = b.splice(draw, again, count)
        whole = fresh(draw.name, law)
        body = replace(body, {spliced: whole})
        if draw.op != "var" or (is_sample and again in body.free) or not _reads_only_first(body, draw, count):
            return None

        def of_another(u: Term) -> Term:
            new = fresh(again.name, t.domain)
            return bind(t.op, new, substitute(u, {draw: b.splice(draw, new, count)}))

        return cls(draw, law, substitute(body, {whole: draw, again: draw}), count, of_another)


class Determined(NamedTuple):
    """An `Adapted` sequence, whose `lag` is 0, or a `Predictable` one, and the sequence that it follows."""

    lag: Fraction
    past: Term

    @classmethod
    def of(cls, t: Term) -> Determined | None:
        """For one of its variables."""
        parts = t.args[1].args if t.op == "app" and t.args[0].op == "var" and t.args[1].op == "tuple" else ()
        if len(parts) != 2 or not b.is_prefix(parts[1]):
            return None
        lag = offset(parts[0], parts[1].args[2])
        return cls(lag, parts[1].args[0]) if lag is not None and lag in (0, 1) else None


def _opened(t: Term) -> Iterator[Term]:
    """The subterms and the bound variables, with each conditional mean in terms of its own draw."""
    yield t
    if conditional := Conditional.of(t):
        yield from _opened(conditional.body)
    elif t.op != "var":
        for part in (t.domain, *t.open()) if t.op in BINDERS else t.args:
            yield from _opened(part)


def _first_mark(law: Term) -> str:
    return law.name.removeprefix("P_")


def _as_named(draw: Term) -> str:
    return draw.name.removeprefix("omega_")


class Draws:
    """The hidden draws of one statement and its proof.

    `maps` are each law's random variables, but for a process. `copies` has each stand-in that has been used
    for a copy, with its original, by the law and the mark. An `exposed` draw prints as any variable does.
    """

    def __init__(self) -> None:
        self.maps: dict[Term, list[Term]] = {}
        self.determined: dict[Term, Determined] = {}
        self.copies: dict[tuple[Term, str], dict[Term, Term]] = {}
        self.exposed: set[Term] = set()
        self._marks: dict[Term, str] = {}
        self._named: set[tuple[Term, str]] = set()
        self._single: set[Term] = set()
        self._in_view: list[Term] = []

    def name_copies(self, written: Iterable[Term]) -> None:
        """Keep the names that the user gave. A bound name in any other term may be a premise's."""
        for t in written:
            for x in _opened(t) if any(map(is_own, t.free)) else ():
                if x.op == "var" and (law := own_law(x.domain)):
                    self._named.add((law, _as_named(x)))

    def introduce(self, terms: list[Term], standing: Iterable[Term]) -> None:
        """Learn what these terms' variables are. Their free draws, and the statement's, all differ."""
        free = variables(terms)
        for law in filter(is_own, free):
            self.maps.setdefault(law, [])
        for x in free:
            if (own := self.law_of(x)) and x not in self.maps[own]:
                self.maps[own].append(x)
        self._in_view = [x for x in standing if x in self._marks]
        for x in filter(self.is_hidden, free):
            self._show(x)
        for t in terms:
            for use in _opened(t) if any(map(b.is_prefix, subterms(t))) else ():
                if (found := Determined.of(use)) and use.args[0] not in self.determined:
                    self.determined[use.args[0]] = found._replace(past=self._sequence(found.past))

    def _sequence(self, past: Term) -> Term:
        """The stand-in for a sequence, whose draw may have been bound."""
        draw = next(filter(self.is_hidden, past.free), None)
        if draw is None or (law := own_law(draw.domain)) is None:
            return past
        return self._variables(law, self._marks.get(draw) or self._new_mark(draw, ()))[0]

    def law_of(self, x: Term) -> Term | None:
        """The law of the draw that this map is a random variable of."""
        source = factors(x.domain.args[0])[-1] if x.op == "var" and x.domain.op == "maps" else None
        return next((law for law in self.maps if carrier(law) == source and not is_process(law)), None)

    def is_hidden(self, x: Term) -> bool:
        return x.op == "var" and own_law(x.domain) is not None and x not in self.exposed

    def _new_mark(self, draw: Term, beside: Iterable[Term]) -> str:
        law = own_law(draw.domain) or draw
        used = {
            self._marks.get(x) for x in beside if x != draw and x.op == "var" and own_law(x.domain) == law
        }
        wishes = [_as_named(draw)] * ((law, _as_named(draw)) in self._named)
        primed = (_first_mark(law) + "'" * k for k in itertools.count())
        return next(mark for mark in itertools.chain(wishes, primed) if mark not in used)

    def _show(self, draw: Term) -> None:
        if draw in self._in_view:
            return
        law = own_law(draw.domain) or draw
        if draw.kind in ("fresh", "named") and (is_process(law) or draw.name.startswith("omega_")):
            self._named.add((law, _as_named(draw)))
        rivals = [x for x in self._in_view if own_law(x.domain) == law]
        if draw not in self._marks or self._marks[draw] in map(self._marks.get, rivals):
            self._marks[draw] = self._new_mark(draw, rivals)
        self._in_view.append(draw)

    def mark(self, draw: Term) -> str:
        if draw not in self._marks:
            self._show(draw)
        return self._marks[draw]

    def opened(self, binder: Term) -> tuple[Term, Term] | None:
        """A binder's draw and its body, if the draw can stay hidden. It hides any that its body lacks."""
        if own_law(binder.domain) is None:
            return None
        draw, body = binder.open()
        # One point of the sample behind an `Independent` is one of its variables only at a single index.
        places = {t.args[0] for t in subterms(body) if t.op == "tuple" and t.args[1] == draw}
        if len(places) > 1 or any(place.loose for place in places):
            return None
        self._single.add(draw)
        for other in filter(self.is_hidden, binder.free):
            self.mark(other)
        self._marks[draw] = self._new_mark(draw, binder.free)
        return draw, body

    def _stand_in(self, x: Term, law: Term, mark: str) -> Term:
        """For a random variable's map, or for the law itself."""
        first = _first_mark(law)
        own = first if x == law else x.name
        domain = carrier(law) if x == law else _values(x)
        name = own + mark.removeprefix(first) if mark.rstrip("'") == first else mark
        made = var(name, domain, label=f"{mark} {x.key.hex()}")
        if mark != first:
            self.copies.setdefault((law, mark), {})[made] = self._stand_in(x, law, first)
        return made

    def _variables(self, law: Term, mark: str) -> list[Term]:
        return [self._stand_in(x, law, mark) for x in self.maps.get(law) or [law]]

    def variables(self, x: Term) -> list[Term]:
        """The stand-ins for all the random variables of a hidden draw, or for those of a law's first."""
        law = x if is_own(x) else own_law(x.domain) or x
        return self._variables(law, _first_mark(law) if x == law else self.mark(x))

    def stand_in(self, x: Term) -> Term:
        """The variable whose name this one goes by."""
        if x in self.determined:
            return var(x.name, _values(x), label=x.key.hex())
        if law := self.law_of(x):
            return self._stand_in(x, law, _first_mark(law))
        if not self.is_hidden(x) or (law := own_law(x.domain)) is None:
            return x
        if is_process(law):
            return self.variables(x)[0]
        return var(f"omega_{self.mark(x)}", b.REALS, label=f"{self.mark(x)} {law.key.hex()} draw")

    def plain(self, t: Term) -> Term:
        """A random variable, or a point or part of one, in terms of its stand-in."""
        if t.op == "app" and (law := self.law_of(t.args[0])):
            function, point = t.args
            *index, draw = point.args if point.op == "tuple" else (point,)
            is_read = draw.op == "app" and [draw.args[1]] == index
            draw = draw.args[0] if is_read else draw
            if self.is_hidden(draw) and (is_read or not index or draw in self._single):
                whole = self._stand_in(function, law, self.mark(draw))
                return b.app(whole, index[0], t.hint) if index else whole
        elif t.op in ("app", "proj"):
            return t.with_args((self.plain(t.args[0]), *t.args[1:]))
        return self.stand_in(t) if self.is_hidden(t) and is_process(own_law(t.domain) or t) else t


def _values(function: Term) -> Term:
    """The set of a random variable's values, or of a random sequence's, from its map."""
    source, space = function.domain.args
    return b.maps(source.args[0], space) if source.op == "product" else space
