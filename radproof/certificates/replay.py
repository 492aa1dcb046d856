"""A proof as a list of kernel steps: recording one, and replaying it. Neither is trusted."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from radproof.algebra.smt import REPLAY_SECONDS, patience
from radproof.codec import DAMAGE
from radproof.kernel import Fact, Refused, Scope, Theorem, existence, rules
from radproof.kernel.means import Unsupported
from radproof.kernel.scope import RULES
from radproof.kernel.theorem import cite, conclude, enter, postulate
from radproof.terms import Sequent, Term

__all__ = ["Ref", "Transcript", "existence", "record", "replay", "rules"]  # Importing these fills `RULES`.

# A statement's module, if it is the library's, and its name.
Name = tuple[str, str]


class Ref(NamedTuple):
    """What an earlier step made."""

    step: int


class Transcript(NamedTuple):
    """Each step is a rule's name and its arguments, or makes a scope (`fix`, `assume`) or takes a `premise`.

    Step 0 is the scope of the statement's variables. `duties` answer the kernel's side conditions, each with
    its claim, scope and fact; `floors` suggest lower bounds. A cited statement or an axiom has no `fact`.
    """

    steps: tuple[tuple[Any, ...], ...]
    duties: tuple[tuple[Term, int, int], ...]
    floors: tuple[tuple[Term, int, frozenset[Term], Term], ...]
    fact: int | None


def _path(scope: Scope) -> tuple[tuple[Any, ...], ...]:
    """The steps that lead to a scope from the outermost one."""

    def step(inner: Scope) -> tuple[Any, ...]:
        if inner.variable is not None:
            mark = inner.variable.data.label
            return "fix", inner.variable.name, inner.variable.domain, mark if isinstance(mark, str) else None
        return "assume", inner.assumption and inner.assumption.claim

    return tuple(step(inner) for inner in scope.chain() if inner.parent is not None)[::-1]


def _unnamed(kind: str, *args: Any) -> tuple[Any, ...]:
    """What tells a step to a scope from another: a variable's domain and mark do, and its name does not."""
    return kind, *args[kind == "fix" :]


def _outermost(scope: Scope) -> Scope:
    return list(scope.chain())[-1]


def _entered(scope: Scope, step: tuple[Any, ...]) -> Scope:
    return (scope.fix if step[0] == "fix" else scope.assume)(*step[1:])[0]


def _mapped(change: Callable[[Any], Any], value: Any) -> Any:
    return tuple(_mapped(change, part) for part in value) if type(value) in (tuple, list) else change(value)


# ---- Replaying ----


class _Replay:
    """It is the kernel's prover too, and answers with what the transcript holds."""

    def __init__(self, transcript: Transcript, premise: Callable[[Name], Theorem | None]) -> None:
        self.transcript, self.premise = transcript, premise
        self.made: dict[int, Any] = {}
        self.open: set[int] = set()
        self.duties: dict[Term, list[tuple[int, int]]] = {}
        for claim, scope, fact in transcript.duties:
            self.duties.setdefault(claim, []).append((scope, fact))

    def _is_at(self, k: int, scope: Scope) -> bool:
        """Whether a step's scope is this one or around it. That is told without making it."""
        steps, path = [], [_unnamed(*step) for step in _path(scope)]
        while k:
            kind, outer, *args = self.transcript.steps[k]
            steps.append(_unnamed(kind, *args))
            k = min(outer.step, k - 1)
        return steps[::-1] == path[: len(steps)]

    def prove(self, scope: Scope, claim: Term) -> Fact | None:
        self.made.setdefault(0, _outermost(scope))
        # A duty's own steps may raise it again, further in.
        for at, fact in self.duties.get(claim, ()):
            if fact not in self.open and self._is_at(at, scope):
                return self.step(fact)  # type: ignore[no-any-return]
        return None

    def floor(self, scope: Scope, term: Term, moving: frozenset[Term]) -> Term | None:
        floors = self.transcript.floors
        return next(
            (low for t, at, own, low in floors if (t, own) == (term, moving) and self._is_at(at, scope)), None
        )

    def step(self, k: int) -> Any:
        if k not in self.made:
            self.open.add(k)
            kind, *args = self.transcript.steps[k]
            args = list(_mapped(lambda x: self.step(x.step) if type(x) is Ref else x, args))
            if kind == "premise":
                self.made[k] = self.premise((args[0], args[1]))
                if self.made[k] is None:
                    raise Refused(
                        f"it rests on {args[1]}, which is not proved".replace("{", "(").replace("}", ")")
                    )
            else:
                self.made[k] = (
                    _entered(args[0], (kind, *args[1:])) if kind in ("fix", "assume") else RULES[kind](*args)
                )
            self.open.remove(k)
        return self.made[k]


class Replayed(NamedTuple):
    theorem: Theorem
    proof: tuple[Scope, Fact | None] | None


@patience(REPLAY_SECONDS)
def replay(
    sequent: Sequent,
    transcript: Transcript,
    premise: Callable[[Name], Theorem | None],
    is_axiom: bool = False,
) -> Replayed:
    """The theorem that a transcript proves. Raises `Refused` if it is damaged, or proves anything else."""
    try:
        prover = _Replay(transcript, premise)
        scope = enter(sequent, prover)
        prover.made.setdefault(0, _outermost(scope))
        if transcript.fact is None:
            return Replayed((postulate if is_axiom else cite)(sequent, scope), (scope, None))
        fact = prover.step(transcript.fact)
        return Replayed(conclude(sequent, scope, fact), (scope, fact))
    except (*DAMAGE, Unsupported) as error:
        raise Refused(f"it is damaged ({type(error).__name__})") from None


# ---- Recording ----


class _Recorder:
    """Runs a finished proof's steps again in new scopes, so that it is asked just what a replay will be.

    The scopes of the search remember much that the proof doesn't need. They answer the side conditions.
    """

    def __init__(self, found: Scope, name: Callable[[Theorem], Name]) -> None:
        self.found, self.name = _outermost(found), name
        self.steps: list[tuple[Any, ...]] = [("statement",)]
        self.duties: list[tuple[Term, int, int]] = []
        self.floors: list[tuple[Term, int, frozenset[Term], Term]] = []
        self.places: dict[object, int] = {}
        self.copies: dict[Fact, Fact] = {}
        self.new = found

    def _place(self, key: object, *step: Any) -> int:
        if key not in self.places:
            self.places[key] = len(self.steps)
            self.steps.append(step)
        return self.places[key]

    def _scope(self, scope: Scope) -> int:
        place = 0
        for kind, *args in _path(scope):
            place = self._place((place, *_unnamed(kind, *args)), kind, Ref(place), *args)
        return place

    def _moved(self, scope: Scope, to: Scope) -> Scope:
        for step in _path(scope):
            to = _entered(to, step)
        return to

    def prove(self, scope: Scope, claim: Term) -> Fact | None:
        self.new = _outermost(scope)
        try:
            fact = self.copy(self._moved(scope, self.found).demand(claim, "{0} is not shown", claim))
        except Refused:
            return None
        self.duties.append((claim, self._scope(fact.scope), self.places[fact]))
        return fact

    def floor(self, scope: Scope, term: Term, moving: frozenset[Term]) -> Term | None:
        low = self.found.setting.prover.floor(self._moved(scope, self.found), term, moving)
        self.floors += [(term, self._scope(scope), moving, low)] if low else []
        return low

    def copy(self, fact: Fact) -> Fact:
        if fact not in self.copies:
            rule, *args = fact.step
            args = _mapped(self._copied, args)
            new = self.copies[fact] = RULES[rule](*args)
            self._place(new, rule, *_mapped(self._referred, args))
        return self.copies[fact]

    def _copied(self, x: Any) -> Any:
        return (
            self.copy(x) if isinstance(x, Fact) else self._moved(x, self.new) if isinstance(x, Scope) else x
        )

    def _referred(self, x: Any) -> Any:
        if isinstance(x, Theorem):
            return Ref(self._place(x, "premise", *self.name(x)))
        return (
            Ref(self.places[x]) if isinstance(x, Fact) else Ref(self._scope(x)) if isinstance(x, Scope) else x
        )


def record(sequent: Sequent, scope: Scope, fact: Fact | None, name: Callable[[Theorem], Name]) -> Transcript:
    """The transcript of a fact that concludes a sequent in this scope, or of the sequent's being defined."""
    recorder = _Recorder(scope, name)
    entered = enter(sequent, recorder)
    recorder.new = _outermost(entered)
    if fact is None:
        cite(sequent, entered)
    last = None if fact is None else recorder.places[recorder.copy(fact)]
    return Transcript(tuple(recorder.steps), tuple(recorder.duties), tuple(recorder.floors), last)
