"""From what a statement's author wrote to sequents: its own, and one for each line of a guided proof."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace as changed
from inspect import signature
from itertools import count
from typing import Any, NamedTuple

import sympy

from radproof.errors import suggestion
from radproof.language.errors import IllFormed, deferred, here
from radproof.language.expectations import free_draws, jointly
from radproof.language.lambdas import default_names, parameter_names
from radproof.language.lowering import as_claim, as_number, is_parameter, lower, node
from radproof.language.nodes import Faulty
from radproof.language.objects import Function, Points, components, surface
from radproof.language.proofs import (
    CHAINED,
    Auto,
    By,
    Cited,
    Context,
    Instance,
    Line,
    Steps,
    Trigger,
    as_value,
)
from radproof.language.spaces import Declared, as_space
from radproof.language.unknowns import ORDER
from radproof.terms import (
    Sequent,
    Term,
    bind,
    build as b,
    conjuncts,
    factors,
    fresh,
    is_sample,
    replace,
    sort_of,
    space_of,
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
    if isinstance(proof, Instance):
        raise IllFormed(f"write by({proof.statement.name}.at(...))")
    if isinstance(proof, Line):
        raise IllFormed("a line is no proof by itself: put it in steps(...)")
    if not isinstance(proof, By | Auto | Cited | Steps | None):
        raise IllFormed('write the proof as by(first, second), by(), steps(...), auto or cited("source")')
    if isinstance(proof, By) and not all(
        isinstance(premise, statement | Instance) for premise in proof.premises
    ):
        raise IllFormed("by takes the statements themselves, as in by(first_lemma, second_lemma)")


def sequent_of(
    given: Sequence[Term], claim: Term, beside: Sequence[Term] = (), called: Mapping[Term, str] = {}
) -> tuple[Sequent, Naming]:
    """Give each object its name as its identity, and make each Unknown a variable, as the function does.

    Some objects are `called` by another name than their own.
    """
    terms = [*given, claim, *beside]
    # A line's constants have the names that they have in its statement, which is the first thing beside it.
    found = dict.fromkeys(t for term in (*given, *beside, claim) for t in subterms(term) if t.op == "unknown")
    objects = variables(terms)
    taken = {*(x.name for x in objects), *(t.data for t in found)}
    spare = (name for k in count(1) if (name := f"C_{k}" if k > 1 else "C") not in taken)
    unknowns = {
        t: var(next(spare) if t.data.startswith(ORDER) else t.data, b.NONNEGATIVE, "unknown") for t in found
    }
    names = [called.get(x, x.name) for x in (*objects, *unknowns.values())]
    for name in names:
        if names.count(name) > 1:
            # A random variable's hidden parts are named after it.
            name = (
                re.sub("^(Omega|omega|P)_", "", name)
                if any(x.domain.data == b.OWN for x in objects)
                else name
            )
            raise IllFormed(
                f"two different things in this statement are named {name} (symbols differ if their "
                "assumptions do, and each declaration makes a new object): use one, or rename the other"
            )
    renamed: dict[Term, Term] = {}
    for x in objects:
        if not is_parameter(x):
            renamed[x] = var(called.get(x, x.name), substitute(x.domain, renamed))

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
        if trigger.effort >= CHAINED:
            if {part.op for part in conjuncts(sequent.unfolded.claim)} - {"le", "eq", "exists_absolutely"}:
                raise IllFormed("a chained law claims `term <= bound` or an equation, or several in an And")
            found.append(Trigger((sequent.claim,), trigger.effort))
            continue
        found.append(Trigger(tuple(map(named, trigger.terms)), trigger.effort))
        shown = frozenset().union(*(t.free for t in found[-1].terms))
        if strange := sorted(x.name for x in shown.difference(sequent.variables)):
            raise IllFormed(f"the terms in `when` mention {strange[0]}, and the law does not")
        claim = sequent.unfolded.claim
        if claim.op == "le" and claim.args[0].op == "sum":
            shown |= claim.args[1].free  # The prover works out the bound on a series or an integral.
        if trigger.terms and (hidden := [x.name for x in sequent.variables if x not in shown]):
            raise IllFormed(f"the terms in `when` must show every variable of the law, and lack {hidden[0]}")
    return tuple(found)


def resolved(proof: By, given: Sequence[Term], claim: Term, called: Mapping[Term, str] = {}) -> By:
    """The same proof, with its values in the terms of the sequent that it proves."""
    instances = [premise for premise in proof.premises if isinstance(premise, Instance)]
    pins = [(own.statement, _pinned(own, variables([*given, claim]))) for own in instances]
    terms = [*proof.values, *(t for _, values in pins for t in values.values())]
    named = sequent_of(given, claim, terms, called)[1] if terms else lambda t: t
    return By(
        tuple(premise.statement if isinstance(premise, Instance) else premise for premise in proof.premises),
        tuple(map(named, proof.values)),
        tuple((premise, tuple((name, named(t)) for name, t in values.items())) for premise, values in pins),
        proof.is_induction,
    )


def _pinned(instance: Instance, objects: Sequence[Term]) -> dict[str, Term]:
    """A lambda's domain is its variable's, with the spaces that were given, or else the statement's own."""
    statement = instance.statement
    if statement.slip is not None:
        raise IllFormed(f"{statement.name} is ill-formed, so it has no instance", instance.place)
    own = {x.name: x for x in statement.sequent.variables}
    # `lambda_` is how Python can spell `lambda`.
    typed = {name if name in own else name.removesuffix("_"): x for name, x in instance.values.items()}
    for name in sorted(typed.keys() - own.keys()):
        advice = suggestion(name, own) or f" It has {', '.join(own)}."
        raise IllFormed(f"{statement.name} has nothing named {name}.{advice}", instance.place)
    values, shown = dict[Term, Term](), set[Term]()
    for name, x in own.items():
        if name in typed:
            try:
                is_map = x.domain.op == "maps"
                random = _random_value(x, typed[name], list(own.values()), values) if is_map else {}
                values |= random or {x: _value(x, typed[name], values)}
                shown.update(random)
            except IllFormed as slip:
                if slip in (deferred.get() or ()):
                    raise
                raise IllFormed(f"in {statement.name}.at({name}=...): {slip.cause}", instance.place) from None
        else:
            alike = [y for y in objects if y.name == name] or [y for y in objects if y.domain == x.domain]
            values |= {x: alike[0]} if len(alike) == 1 else {}
    return {x.name: t for x, t in values.items() if x.name in typed or x in shown}


def _random_value(x: Term, value: Any, own: Sequence[Term], values: dict[Term, Term]) -> dict[Term, Term]:
    """A term in the draws, or for a sequence or a family a lambda of the index. Each shows the law too."""
    *index, space = factors(x.domain.args[0])
    law = next(
        (y for y in own if y.domain.op == "laws" and y.domain.data and y.domain.args[0] == space), None
    )
    is_sequence = callable(value) and not isinstance(value, Function | sympy.Basic)
    is_random = is_sequence or (isinstance(value, sympy.Basic) and free_draws(lower(value)))
    if law is None or len(index) != is_sequence or not is_random:
        return {}
    if is_sequence and not isinstance(value, Points) and len(signature(value).parameters) != 1:
        return {}
    if not is_sequence:
        drawn, function = jointly(free_draws(lower(value)), lower(value))
        return {law: drawn, x: function}
    if index[0].op == "var" and index[0].domain == b.SPACES:
        return _random_family(x, law, value, substitute(index[0], values))
    draw = next(iter(free_draws(lower(value(node(fresh("i", b.NATURALS)))))), None)
    if draw is None or space_of(draw).op != "maps":
        raise IllFormed("give a term in a random sequence, as in lambda i: X(i) ** 2")
    places, points = space_of(draw).args
    i = fresh("i", places)
    body, is_whole = lower(value(node(i))), space.op == "maps"
    point = fresh("x", b.product(places, space_of(draw) if is_whole else points))
    body = replace(body, {draw if is_whole else b.app(draw, i): b.proj(point, 1)})
    function = bind("lam", point, substitute(body, {i: b.proj(point, 0)}))
    return {law: draw.domain if is_whole else draw.domain.args[0], x: function}


def _random_family(x: Term, law: Term, value: Any, members: Term) -> dict[Term, Term]:
    member = fresh("t", members)
    body = lower(value(surface(member)))
    if not free_draws(body):
        raise IllFormed("give a random term for each member, as in lambda t: mean(S, lambda x: g(t, x))")
    drawn, function = jointly(free_draws(body), body)
    point = fresh("x", b.product(members, function.domain))
    each = substitute(function.at(b.proj(point, 1)), {member: b.proj(point, 0)})
    return {law: drawn, x: bind("lam", point, each)}


def _value(x: Term, value: Any, values: dict[Term, Term]) -> Term:
    if x.domain.op == "maps" and callable(value) and not isinstance(value, Declared | sympy.Basic):
        if unsettled := sorted(y.name for y in x.domain.args[0].free - values.keys()):
            raise IllFormed(f"the lambda needs its domain: give {unsettled[0]}= too")
        point = fresh("x", substitute(x.domain.args[0], values))
        names = parameter_names(value, default_names(len(components(point))), x.name)
        return bind("lam", point, lower(value(*map(_handed, components(point, names)))))
    is_space = x.domain == b.SPACES and (isinstance(value, Points) or not hasattr(value, "term"))
    term = as_space(value) if is_space else as_value(value)
    if sort_of(term) != sort_of(x) and sort_of(x) != "point":
        raise IllFormed(f"it takes {_sort(x)}, and this is {_sort(term)}")
    return term


def _handed(t: Term) -> Any:
    """What a lambda is handed for a point of its domain, which may be a whole sample."""
    space = space_of(t)
    is_sequence = space.op == "maps" and space.args[0].op == "indices"
    return Points(t, space.args[0].args[0]) if is_sequence else surface(t)


def _sort(t: Term) -> str:
    return "a sample" if is_sample(t) else "a distribution" if sort_of(t) == "law" else f"a {sort_of(t)}"


class Written(NamedTuple):
    """A line with `by` or `auto` as its reason. Its claim is what it `says`, under its `contexts`."""

    line: Line
    sequent: Sequent
    says: Term
    contexts: tuple[Context, ...]


def lines_of(proof: Steps, given: Sequence[Term], claim: Term, statement: type[Any]) -> list[Written]:
    """The lines of a guided proof, in order."""
    return list(_Lines(given, claim, statement).of(proof, claim, ()))


class _Lines:
    def __init__(self, given: Sequence[Term], claim: Term, statement: type[Any]) -> None:
        self.given, self.statement, self.numbers = given, statement, count(1)
        self.beside = [claim]
        self.called: dict[Term, str] = {}

    def of(self, proof: Steps, goal: Term, contexts: tuple[Context, ...]) -> Iterator[Written]:
        if proof.context is not None:
            contexts = (*contexts, changed(proof.context, number=next(self.numbers)))
            self._name(contexts)
        last, is_started = None, False
        for item in proof.items:
            try:
                if isinstance(item, Steps):
                    yield from self.of(item, goal, contexts)
                elif isinstance(item, By | Auto | Cited):
                    yield from self._line(Line(None, None, item, place=proof.place), goal, contexts)
                elif isinstance(item, Line) and item.relation is None:
                    yield from self._line(item, as_conclusion(item.value), contexts)
                elif isinstance(item, Line):
                    if last is None:
                        raise IllFormed("a calculation starts with a term: steps(start, at_most(...), ...)")
                    previous, last, is_started = last, as_number(item.value), False
                    yield from self._line(item, _RELATIONS[item.relation or ""](previous, last), contexts)
                elif is_started:
                    break
                else:
                    last, is_started = self._start(item), True
            except IllFormed as slip:
                # A slip that is found only now has the place of the statement's first line.
                place = item.place if isinstance(item, Line | Steps) else proof.place
                raise (IllFormed(slip.cause, place) if slip.place == here() else slip) from None
        if is_started or not proof.items:
            word = proof.context.word if proof.context else "steps"
            after = " after each term that starts a calculation" * is_started
            raise IllFormed(f"{word} needs a line{after}: at_most(...), equals(...) or the like", proof.place)

    def _start(self, item: Any) -> Term:
        if isinstance(item, list | tuple):
            raise IllFormed("steps takes its lines one by one: for a list of them, write steps(*lines)")
        if isinstance(item, self.statement | Instance):
            raise IllFormed("a statement is no line: give it as a line's reason, as in have(claim, by(...))")
        if item is None or isinstance(item, bool) or sort_of(lower(item)) == "claim":
            raise IllFormed("this is no line: for a claim, write have(claim)")
        return as_number(item)

    def _name(self, contexts: Sequence[Context]) -> None:
        """A fixed variable may hide another of its name, as a bound one may."""
        taken = {x.name for x in variables([*self.given, *self.beside])}
        taken |= {self.called[x] for context in contexts[:-1] for x in context.fixed}
        for x in contexts[-1].fixed:
            names = [x.name, *"jk" * (x.name == "i"), *(f"{x.name}_{k}" for k in range(1, len(taken) + 1))]
            self.called[x] = next(name for name in names if name not in taken)
            taken.add(self.called[x])

    def _line(self, item: Line, says: Term, contexts: tuple[Context, ...]) -> Iterator[Written]:
        reason = By(()) if item.reason is None else item.reason
        if isinstance(reason, str):
            raise IllFormed(f"a line's reason is by(...) or auto; for words, write note={reason!r}")
        if isinstance(reason, self.statement):
            raise IllFormed(f"write by({reason.name}) as the line's reason")
        check_proof(reason, self.statement)
        check_expect(item.expect)
        if isinstance(reason, Cited):
            raise IllFormed("a line can't be cited: make it a statement of its own")
        if isinstance(reason, Steps):
            yield from self.of(reason, says, contexts)
            reason = By(())
        condition = b.conjunction(*(context.assumed for context in contexts))
        whole = says if condition == b.TRUE else b.implies(condition, says)
        fixed = [x for context in contexts for x in context.fixed]
        if isinstance(reason, By):
            reason = resolved(reason, self.given, whole, self.called)
        sequent, named = sequent_of(self.given, whole, [*self.beside, *fixed], self.called)
        shown = (changed(c, fixed=tuple(map(named, c.fixed)), assumed=named(c.assumed)) for c in contexts)
        yield Written(changed(item, value=None, reason=reason), sequent, named(says), tuple(shown))
        self.beside += (x for x in variables([whole]) if x.free.isdisjoint(fixed))
