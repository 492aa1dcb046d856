"""Theorems, lemmas, corollaries and propositions."""

from __future__ import annotations

import itertools
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from radproof.display import Displayed
from radproof.files import LIBRARY
from radproof.language.errors import IllFormed, Place, deferred, here, user_frames
from radproof.language.expectations import check_bare_expectations
from radproof.language.inequalities import inequality_in
from radproof.language.lowering import as_claim, defers_errors, to_sympy
from radproof.language.proofs import By, Cited, Instance, Proof, Steps, Trigger
from radproof.language.sequents import (
    STATUSES as STATUSES,
    Collapsed,
    Written,
    as_conclusion,
    check_expect,
    check_proof,
    lines_of,
    resolved,
    sequent_of,
    triggers_of,
)
from radproof.language.variables import standing
from radproof.terms import Sequent, Term, build as b

# The name under which a module holds every statement that it makes, with a variable or without.
DEFINED = "__radproof_statements__"
# While a library file runs: by position, the statements that stood in for its own, and that it fills in.
STAND_INS = "__radproof_stand_ins__"
_serials = itertools.count()


class Statement(Displayed):
    """A claim under hypotheses, for every value of all that it mentions.

    `sequent` is what it says, as terms; if it is ill-formed, `slip` says why and `sequent` raises it.
    `lines` are the lines of a `steps` proof, each a statement of its own with the same hypotheses.
    With `triggers` it is a law, which later proofs use unasked.
    `wording` and `argument` are its author's own text for it and for its proof, which the notes print.
    """

    def __new__(cls, *_: Any, **__: Any) -> Self:
        if sys._getframe(1) is not next(user_frames(), None):
            return super().__new__(cls)
        namespace = _running_module()
        return namespace.get(STAND_INS, {}).get(len(namespace.get(DEFINED, ()))) or super().__new__(cls)

    if not TYPE_CHECKING:  # It would pass any misspelt attribute.

        def __getattr__(self, name):
            """One that stands in for the library's gets the rest of its fields by running its file."""
            if "_run_file" in vars(self) and not name.startswith("__"):
                self._run_file()
            return object.__getattribute__(self, name)

    def __init__(
        self,
        label: str | None = None,
        *,
        claim: Any,
        given: Iterable[Any] | None = (),
        proof: Proof | None = None,
        title: str | None = None,
        expect: str | None = None,
        law: Trigger | Sequence[Trigger] = (),
        wording: str | None = None,
        argument: str | None = None,
    ) -> None:
        self.wording, self.argument = _words(wording), _words(argument)
        self.label, self.title = _words(label), _words(title)
        self.claim, self.proof, self.expect = claim, proof, expect
        listed = () if given is None else given
        self.given = tuple(listed) if isinstance(listed, list | tuple | Iterator) else (listed,)
        self.place: Place = here()
        self.serial: int = vars(self).get("serial") or next(_serials)
        self.namespace = _running_module()
        self.module = str(self.namespace.get("__name__"))
        # Its `place` may be in a function from another file.
        self.file = str(self.namespace.get("__file__") or self.place.file)
        self._steps: tuple[Steps, list[Term], Term] | None = None
        self.triggers: tuple[Trigger, ...] = ()
        self.slip: IllFormed | None = None
        self._name: str | None = None
        try:
            check_proof(proof, Statement)
            check_expect(expect)
            hypotheses = [term for term in map(as_claim, self.given) if term != b.TRUE]
            conclusion = as_conclusion(claim)
            check_bare_expectations(conclusion)
            hypotheses[:0] = standing([*hypotheses, conclusion])
            self._sequent, named = sequent_of(hypotheses, conclusion)
            self.triggers = triggers_of(law, self._sequent, named)
            if isinstance(proof, By):
                self.proof = resolved(proof, hypotheses, conclusion)
            elif isinstance(proof, Steps):
                self.proof, self._steps = Steps(()), (proof, hypotheses, conclusion)
                if not self.module.startswith(f"{LIBRARY}."):  # Its proofs ship, so their lines can wait.
                    self.lines = self._lines()
        except IllFormed as slip:
            self._steps = None
            if deferred.get() is None and not isinstance(slip, Collapsed):
                raise
            self.slip = slip
        if sys._getframe(1) is next(user_frames(), None):
            self.namespace.setdefault(DEFINED, []).append(self)
        vars(self).pop("_run_file", None)

    def _lines(self) -> tuple[StepLine, ...]:
        written = lines_of(*self._steps, Statement) if self._steps else ()
        return tuple(StepLine(self, k, line) for k, line in enumerate(written, 1))

    lines = cached_property(_lines)

    def misuse(self) -> str:
        return f"{self.name} is a statement: use it with proof=by({self.name}), or take its `.claim`"

    @defers_errors
    def at(self, /, *unnamed: Any, **values: Any) -> Instance:
        """For `by`: the statement at these values of its symbols and objects, by their names."""
        if unnamed:
            raise IllFormed(f"give each value by its name, as in {self.name}.at(t=...)")
        return Instance(self, values)

    @property
    def kind(self) -> str:
        return type(self).__name__

    @property
    def source(self) -> str | None:
        """What it is cited from. This and `has_proof` are known of a stand-in, so its file need not run."""
        proof = vars(self).get("proof")
        return proof.source if isinstance(proof, Cited) else None

    @property
    def has_proof(self) -> bool:
        return vars(self).get("proof", True) is not None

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

    def name_for(self, other: Statement) -> str:
        """What its file calls another statement, or could call it."""
        own = next((name for name, value in self.namespace.items() if value is other), None)
        return own or (f"library_{other.name}" if other.name in self.namespace else other.name)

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
        return {"lines": self.lines, **self.__dict__, "_steps": None, "_name": self.name, "namespace": held}


class Theorem(Statement):
    pass


class Lemma(Statement):
    pass


class Corollary(Statement):
    pass


class Proposition(Statement):
    pass


class Example(Statement):
    pass


class Exercise(Statement):
    pass


class Remark(Statement):
    pass


class StepLine(Statement):
    """A line of a guided proof. Its claim is what it `says`, under all that its `contexts` assume.

    `relation` is "=", "<=" or ">=" in a calculation, and None for `have`.
    """

    def __init__(self, parent: Statement, number: int, written: Written) -> None:
        self.__dict__.update(parent.__dict__)
        line, sequent, self.says, self.contexts = written
        self.parent, self.number, self._steps = parent, number, None
        self.relation, self.is_implied = line.relation, line.is_implied
        self.label, self.title = _words(line.label), _words(line.note)
        self.expect, self.place = line.expect, line.place
        self.proof, self._sequent, self.triggers = line.reason, sequent, ()
        del self.claim

    @cached_property
    def claim(self) -> Any:
        return to_sympy(self._sequent.claim)

    @property
    def called(self) -> str:
        return f"step ({self.label or self.number})"

    @property
    def name(self) -> str:
        return f"{self.parent.name}, step {f'({self.label})' if self.label else self.number}"


def inequality(claim: Term) -> Term:
    """The relation that a claim is about, inside any confidence statement, quantifier and implication."""
    if (found := inequality_in(claim)) is None:
        raise ValueError("this claim is no inequality, so it has no bound")
    return found.relation


def _running_module() -> dict[str, Any]:
    return next((frame.f_globals for frame in user_frames() if frame.f_code.co_name == "<module>"), {})


def _words(value: object) -> str | None:
    return None if value is None else str(value)
