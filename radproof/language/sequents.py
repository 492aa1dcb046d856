"""From what a statement's author wrote to sequents: its own, and one for each line of a guided proof."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace as changed
from typing import Any

import sympy

from radproof.errors import suggestion
from radproof.language.errors import IllFormed, Place
from radproof.language.lowering import as_claim, as_number, is_parameter, lower
from radproof.language.nodes import Faulty
from radproof.language.objects import Declared, as_space, components, default_names, parameter_names, surface
from radproof.language.proofs import Auto, By, Cases, Cited, Instance, Line, Steps, Trigger, as_value
from radproof.terms import (
    Sequent,
    Term,
    bind,
    build as b,
    fresh,
    replace,
    substitute,
    subterms,
    var,
    variables,
)

STATUSES = ("proved", "cited", "refuted", "gap", "open", "error")
_RELATIONS: dict[str, Callable[[Term, Term], Term]] = {"=": b.eq, "<=": b.le, ">=": b.ge}
Naming = Callable[[Term], Term]


class Collapsed(IllFormed):
    """Python has decided a claim by itself. This is the statement's verdict, so it is never raised early."""


def as_conclusion(value: Any) -> Term:
    if value is sympy.true or value is sympy.false or isinstance(value, bool):
        raise Collapsed(
            f"the claim arrived as a bare {value}, decided before radproof saw it: write Eq(a, b) for `==`, "
            "Ne(a, b) for `!=`, and Le(a, b) between Python's numbers"
        )
    return as_claim(value)


def check_expect(expect: object) -> None:
    if expect is not None and expect not in STATUSES:
        advice = suggestion(str(expect).lower(), STATUSES)
        raise IllFormed(f"expect={expect!r} is none of {', '.join(STATUSES)}.{advice}")


def check_proof(proof: Any, statement: type[Any]) -> None:
    for part in (proof, *getattr(proof, "premises", ())):
        if isinstance(part, Faulty):
            raise part.slip
    if isinstance(proof, str):
        raise IllFormed(f"a proof is not text: write by(...), steps(...), auto, or cited({proof[:40]!r})")
    if isinstance(proof, statement):
        raise IllFormed(f"write proof=by({proof.name})")
    if not isinstance(proof, By | Auto | Cited | Steps | Cases | None):
        raise IllFormed('write the proof as by(first, second), by(), steps(...), auto or cited("source")')
    if isinstance(proof, By) and not all(
        isinstance(premise, statement | Instance) for premise in proof.premises
    ):
        raise IllFormed("by takes the statements themselves, as in by(first_lemma, second_lemma)")


def sequent_of(given: Sequence[Term], claim: Term, beside: Sequence[Term] = ()) -> tuple[Sequent, Naming]:
    """Give each object its name as its identity, and make each Unknown a variable, as the function does."""
    terms = [*given, claim, *beside]
    found = dict.fromkeys(t for term in terms for t in subterms(term) if t.op == "unknown")
    unknowns = {t: var(t.data, b.NONNEGATIVE, "unknown") for t in found}
    objects = variables(terms)
    names = [x.name for x in (*objects, *unknowns.values())]
    for name in names:
        if names.count(name) > 1:
            raise IllFormed(
                f"two different things in this statement are named {name} (symbols differ if their "
                "assumptions do, and each declaration makes a new object): use one, or rename the other"
            )
    renamed: dict[Term, Term] = {}
    for x in objects:
        if not is_parameter(x):
            renamed[x] = var(x.name, substitute(x.domain, renamed))

    def named(t: Term) -> Term:
        return substitute(replace(t, unknowns), renamed)

    *given, claim = map(named, (*given, claim))
    mentioned = claim.free.union(*(hypothesis.free for hypothesis in given))
    own = tuple((x, t.args) for t, x in unknowns.items() if x in mentioned)
    return Sequent(tuple(given), claim, own), named


def triggers_of(law: Any, sequent: Sequent, named: Naming) -> tuple[Trigger, ...]:
    found = []
    for trigger in law if isinstance(law, list | tuple) else [law]:
        if isinstance(trigger, Faulty):
            raise trigger.slip
        if not isinstance(trigger, Trigger):
            raise IllFormed("write law=when(term, ...), with the terms at which to use it")
        found.append(Trigger(tuple(map(named, trigger.terms)), trigger.effort))
        shown = frozenset().union(*(t.free for t in found[-1].terms))
        if trigger.terms and (hidden := [x.name for x in sequent.variables if x not in shown]):
            raise IllFormed(f"the terms in `when` must show every variable of the law, and lack {hidden[0]}")
    return tuple(found)


def resolved(proof: By, given: Sequence[Term], claim: Term) -> By:
    """The same proof, with its values in the terms of the sequent that it proves."""
    instances = [premise for premise in proof.premises if isinstance(premise, Instance)]
    pins = [(own.statement, _pinned(own, variables([*given, claim]))) for own in instances]
    named = sequent_of(given, claim, [*proof.values, *(t for _, values in pins for t in values.values())])[1]
    return By(
        tuple(premise.statement if isinstance(premise, Instance) else premise for premise in proof.premises),
        tuple(map(named, proof.values)),
        tuple((premise, tuple((name, named(t)) for name, t in values.items())) for premise, values in pins),
    )


def _pinned(instance: Instance, objects: Sequence[Term]) -> dict[str, Term]:
    """A lambda's domain is its variable's, with the spaces that were given, or else the statement's own."""
    own = {x.name: x for x in instance.statement.sequent.variables}
    for name in instance.values.keys() - own.keys():
        advice = suggestion(name, own) or f" It has {', '.join(own)}."
        raise IllFormed(f"{instance.statement.name} has nothing named {name}.{advice}", instance.place)
    values: dict[Term, Term] = {}
    for name, x in own.items():
        value = instance.values.get(name)
        if value is None:
            alike = [y for y in objects if y.name == name] or [y for y in objects if y.domain == x.domain]
            values |= {x: alike[0]} if len(alike) == 1 else {}
        elif x.domain.op == "maps" and callable(value) and not isinstance(value, Declared):
            if unsettled := [y.name for y in x.domain.args[0].free - values.keys()]:
                raise IllFormed(
                    f"the lambda for {name} needs its domain: give {unsettled[0]}= too", instance.place
                )
            point = fresh("x", substitute(x.domain.args[0], values))
            names = parameter_names(value, default_names(len(components(point))), name)
            values[x] = bind("lam", point, lower(value(*map(surface, components(point, names)))))
        else:
            values[x] = (
                as_space(value) if x.domain == b.SPACES and not hasattr(value, "term") else as_value(value)
            )
    return {x.name: value for x, value in values.items() if x.name in instance.values}


def lines_of(
    proof: Steps | Cases, given: Sequence[Term], claim: Term, statement: type[Any], place: Place
) -> Iterator[tuple[Line, Sequent]]:
    """The lines in order, each with `by` or `auto` as its reason, and what is assumed in its claim."""
    beside: list[Term] = [claim]

    def block(
        proof: Any, goal: Term, assumed: tuple[Term, ...], fixed: frozenset[Term]
    ) -> Iterator[tuple[Line, Sequent]]:
        if isinstance(proof, Cases):
            for condition, own in proof.options:
                yield from line(Line(None, None, own, place=place), goal, (*assumed, condition), fixed)
            return
        assumed, fixed, last = (*assumed, *proof.assumed), fixed.union(proof.fixed), None
        for item in proof.items:
            if isinstance(item, list | tuple):
                raise IllFormed("steps takes its lines one by one: for a list of them, write steps(*lines)")
            if isinstance(item, Steps | Cases):
                yield from block(item, goal, assumed, fixed)
            elif isinstance(item, By | Auto):
                yield from line(Line(None, None, item, place=place), goal, assumed, fixed)
            elif not isinstance(item, Line):
                last = as_number(item)
            else:
                try:
                    if item.relation is None:
                        says = as_conclusion(item.value)
                    elif last is None:
                        raise IllFormed("a calculation starts with a term: steps(start, at_most(...), ...)")
                    else:
                        previous, last = last, as_number(item.value)
                        says = _RELATIONS[item.relation](previous, last)
                    yield from line(item, says, assumed, fixed)
                except IllFormed as slip:
                    raise (IllFormed(slip.cause, item.place) if slip.place == place else slip) from None

    def line(
        item: Line, says: Term, assumed: tuple[Term, ...], fixed: frozenset[Term]
    ) -> Iterator[tuple[Line, Sequent]]:
        reason = item.reason or By(())
        if isinstance(reason, str):
            raise IllFormed(f"a line's reason is by(...) or auto; for words, write note={reason!r}")
        check_proof(reason, statement)
        check_expect(item.expect)
        if isinstance(reason, Cited):
            raise IllFormed("a line can't be cited: make it a statement of its own")
        if isinstance(reason, Steps | Cases):
            yield from block(reason, says, assumed, fixed)
            reason = By(())
        condition = b.conjunction(*assumed)
        whole = says if condition == b.TRUE else b.implies(condition, says)
        reason = resolved(reason, given, whole) if isinstance(reason, By) else reason
        relation = item.relation if whole is says else None
        yield changed(item, value=None, reason=reason, relation=relation), sequent_of(given, whole, beside)[0]
        beside.extend(x for x in variables([whole]) if x.free.isdisjoint(fixed))

    found = list(block(proof, claim, (), frozenset()))
    if not found:
        raise IllFormed("steps needs a line: steps(start, at_most(...), ...)")
    return iter(found)
