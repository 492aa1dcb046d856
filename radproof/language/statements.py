"""Theorems, lemmas, corollaries and propositions."""

from __future__ import annotations

import itertools
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import sympy

from radproof.display import Displayed
from radproof.errors import suggestion
from radproof.language.binders import check_bare_expectations
from radproof.language.errors import IllFormed, Place, deferred, here, user_frames
from radproof.language.inequalities import inequality_in
from radproof.language.lowering import as_claim, as_number, is_parameter, to_sympy
from radproof.language.nodes import Faulty
from radproof.language.proofs import Auto, By, Cited, Line, Proof, Steps, by
from radproof.terms import Sequent, Term, build as b, replace, substitute, subterms, var, variables

STATUSES = ("proved", "cited", "refuted", "gap", "open", "error")
# The name under which a module holds every statement that it makes, with a variable or without.
DEFINED = "__radproof_statements__"
_RELATIONS: dict[str, Callable[[Term, Term], Term]] = {"=": b.eq, "<=": b.le, ">=": b.ge}
_serials = itertools.count()


class Statement(Displayed):
    """A claim under hypotheses, for every value of all that it mentions.

    `sequent` is what it says, as terms; if it is ill-formed, `slip` says why and `sequent` raises it.
    `lines` are the lines of a `steps` proof, each a statement of its own with the same hypotheses.
    """

    def __init__(
        self,
        label: str | None = None,
        *,
        claim: Any,
        given: Iterable[Any] | None = (),
        proof: Proof | None = None,
        title: str | None = None,
        expect: str | None = None,
    ) -> None:
        self.label, self.title = _words(label), _words(title)
        self.claim, self.proof, self.expect = claim, proof, expect
        listed = () if given is None else given
        self.given = tuple(listed) if isinstance(listed, list | tuple | Iterator) else (listed,)
        self.place: Place = here()
        self.serial = next(_serials)
        modules = (frame.f_globals for frame in user_frames() if frame.f_code.co_name == "<module>")
        self.namespace: dict[str, Any] = next(modules, {})
        self.module = str(self.namespace.get("__name__"))
        self.lines: tuple[StepLine, ...] = ()
        self.slip: IllFormed | None = None
        self._name: str | None = None
        try:
            _check_proof(proof)
            _check_expect(expect)
            hypotheses = [term for term in map(as_claim, self.given) if term != b.TRUE]
            conclusion = _conclusion(claim)
            check_bare_expectations(conclusion)
            self._sequent = _sequent(hypotheses, conclusion)
            if isinstance(proof, Steps):
                self.lines = _lines(self, proof, hypotheses, conclusion)
        except IllFormed as slip:
            if deferred.get() is None and not isinstance(slip, Collapsed):
                raise
            self.slip = slip
        if sys._getframe(1) is next(user_frames(), None):
            self.namespace.setdefault(DEFINED, []).append(self)

    def misuse(self) -> str:
        return f"{self.name} is a statement: use it with proof=by({self.name}), or take its `.claim`"

    @property
    def kind(self) -> str:
        return type(self).__name__

    @property
    def sequent(self) -> Sequent:
        if self.slip is not None:
            raise self.slip
        return self._sequent

    @property
    def name(self) -> str:
        """The name of the variable that holds it."""
        if self._name is None:
            self._name = next((name for name, value in self.namespace.items() if value is self), None)
        return self._name or (
            f"{self.kind} {self.label}" if self.label else f"{self.kind} at line {self.place.line}"
        )

    @property
    def called(self) -> str:
        """What a reader calls it: "Lemma 3.1", or its name."""
        return f"{self.kind} {self.label}" if self.label else self.name

    @property
    def earlier(self) -> list[Statement]:
        """The statements that its file defines or imports before it."""
        found = dict.fromkeys(value for value in self.namespace.values() if isinstance(value, Statement))
        return [other for other in found if other.serial < self.serial]

    @property
    def bound(self) -> Any:
        """The larger side of its inequality, inside any `P` and `forall`."""
        return to_sympy(inequality(self.sequent.claim).args[1])

    def __repr__(self) -> str:
        return f"<{self.kind} {self.name}>"

    def __getstate__(self) -> dict[str, Any]:
        held = {name: value for name, value in self.namespace.items() if isinstance(value, Statement)}
        return {**self.__dict__, "_name": self.name, "namespace": held}


class Theorem(Statement):
    pass


class Lemma(Statement):
    pass


class Corollary(Statement):
    pass


class Proposition(Statement):
    pass


class StepLine(Statement):
    """A line of a `steps` proof. `relation` is "=", "<=" or ">=" in a calculation, and None for `have`."""

    def __init__(self, parent: Statement, number: int, line: Line, sequent: Sequent) -> None:
        self.__dict__.update(parent.__dict__)
        self.parent, self.number, self.relation = parent, number, line.relation
        self.label, self.title = _words(line.label), _words(line.note)
        self.expect, self.place = line.expect, line.place
        self.claim, self.proof, self._sequent = to_sympy(sequent.claim), line.reason or by(), sequent

    @property
    def called(self) -> str:
        return f"step ({self.label or self.number})"

    @property
    def name(self) -> str:
        return f"{self.parent.name}, step {f'({self.label})' if self.label else self.number}"


class Collapsed(IllFormed):
    """Python has decided a claim by itself. This is the statement's verdict, so it is never raised early."""


def inequality(claim: Term) -> Term:
    """The relation that a claim is about, inside any confidence statement, quantifier and implication."""
    if (found := inequality_in(claim)) is None:
        raise ValueError("this claim is no inequality, so it has no bound")
    return found.relation


def _words(value: object) -> str | None:
    return None if value is None else str(value)


def _check_expect(expect: object) -> None:
    if expect is not None and expect not in STATUSES:
        advice = suggestion(str(expect).lower(), STATUSES)
        raise IllFormed(f"expect={expect!r} is none of {', '.join(STATUSES)}.{advice}")


def _check_proof(proof: object) -> None:
    if isinstance(proof, Faulty):
        raise proof.slip
    if isinstance(proof, str):
        raise IllFormed(f"a proof is not text: write by(...), steps(...), auto, or cited({proof[:40]!r})")
    if isinstance(proof, Statement):
        raise IllFormed(f"write proof=by({proof.name})")
    if not isinstance(proof, By | Auto | Cited | Steps | None):
        raise IllFormed('write the proof as by(first, second), by(), steps(...), auto or cited("source")')
    if isinstance(proof, By) and not all(isinstance(premise, Statement) for premise in proof.premises):
        raise IllFormed("by takes the statements themselves, as in by(first_lemma, second_lemma)")


def _conclusion(value: Any) -> Term:
    if value is sympy.true or value is sympy.false or isinstance(value, bool):
        raise Collapsed(
            f"the claim arrived as a bare {value}, decided before radproof saw it: write Eq(a, b) for `==`, "
            "Ne(a, b) for `!=`, and Le(a, b) between Python's numbers"
        )
    return as_claim(value)


def _sequent(given: Sequence[Term], claim: Term, beside: Sequence[Term] = ()) -> Sequent:
    """Give each object its name as its identity, and make each Unknown a variable."""
    terms = [*given, claim]
    found = dict.fromkeys(t for term in (*terms, *beside) for t in subterms(term) if t.op == "unknown")
    unknowns = {t: var(t.data, b.NONNEGATIVE, "unknown") for t in found}
    objects = variables([*terms, *beside])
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
    *given, claim = (substitute(replace(term, unknowns), renamed) for term in terms)
    mentioned = claim.free.union(*(hypothesis.free for hypothesis in given))
    return Sequent(tuple(given), claim, tuple((x, t.args) for t, x in unknowns.items() if x in mentioned))


def _lines(parent: Statement, proof: Steps, given: Sequence[Term], claim: Term) -> tuple[StepLine, ...]:
    lines: list[StepLine] = []
    claims, last = [claim], None
    for item in proof.items:
        if isinstance(item, list | tuple):
            raise IllFormed("steps takes its lines one by one: for a list of them, write steps(*lines)")
        if not isinstance(item, Line):
            last = as_number(item)
            continue
        try:
            if isinstance(item.reason, str):
                raise IllFormed(f"a line's reason is by(...) or auto; for words, write note={item.reason!r}")
            _check_proof(item.reason)
            _check_expect(item.expect)
            if isinstance(item.reason, Cited | Steps):
                raise IllFormed(
                    "a line's reason is by(...) or auto; make anything else a statement of its own"
                )
            if item.relation is None:
                says = _conclusion(item.value)
            elif last is None:
                raise IllFormed("a calculation starts with a term: steps(start, at_most(...), ...)")
            else:
                previous, last = last, as_number(item.value)
                says = _RELATIONS[item.relation](previous, last)
            lines.append(StepLine(parent, len(lines) + 1, item, _sequent(given, says, variables(claims))))
        except IllFormed as slip:
            raise (IllFormed(slip.cause, item.place) if slip.place == parent.place else slip) from None
        claims.append(says)
    if not lines:
        raise IllFormed("steps needs a line: steps(start, at_most(...), ...)")
    return tuple(lines)
