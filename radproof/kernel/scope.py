"""Facts, the scopes that they hold in, and the rules of logic and numbers.

A fact's claim is defined, and true, for all values of its scope's variables that meet the scope's
assumptions. A variable that a scope fixes under a law is drawn: for it, "all" means almost all.

Only this package names `SEAL`, `Scope.establish`, `derive` or `trust`, or sets a scope's attributes; a test
holds the rest of radproof to that.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import InitVar, dataclass
from functools import wraps
from typing import Any, Protocol, TypeVar, cast

from radproof.algebra.ledger import REPLAY_STEPS, Derivation, derives
from radproof.algebra.rules import Problem
from radproof.kernel.evident import ARITHMETIC, is_kind
from radproof.kernel.normal import is_at_most_zero, normal, poly, times
from radproof.kernel.polynomial import minus, plus
from radproof.kernel.solver import excludes
from radproof.terms import (
    BINDERS,
    OPERATIONS,
    Relation,
    Sequent,
    Term,
    bind,
    build as b,
    sort_of,
    unfold,
    var,
)

_AS_WRITTEN = ARITHMETIC | {"le", "lt", "not", "and", "or", "implies"}


class Refused(Exception):
    """A rule does not apply. `duty` is the claim that was not shown, if that is the cause."""

    def __init__(
        self, cause: str, *terms: Term, duty: Term | None = None, scope: Scope | None = None
    ) -> None:
        super().__init__(cause, *terms)
        self.cause, self.terms, self.duty, self.scope = cause, terms, duty, scope


def require(condition: object, cause: str, *terms: Term) -> None:
    if not condition:
        raise Refused(cause, *terms)


SEAL = object()


@dataclass(frozen=True, eq=False)
class Sealed:
    """It can't be made by accident, not even by `dataclasses.replace`."""

    seal: InitVar[object]

    def __post_init__(self, seal: object) -> None:
        require(seal is SEAL, "only the kernel makes this")


@dataclass(frozen=True, eq=False)
class Fact(Sealed):
    """It holds if the `cited` sequents do. `step` is the name of the rule that made it, and the arguments."""

    scope: Scope
    claim: Term
    cited: frozenset[Sequent]
    step: tuple[Any, ...] = ()


Rule = TypeVar("Rule", bound=Callable[..., Fact])
RULES: dict[str, Callable[..., Fact]] = {}


def rule(function: Rule) -> Rule:
    """A rule takes a scope and plain data. Its name is a word of the stored format, so it never changes.

    Its terms are the scope's, so that no binder that it puts around one captures a variable. Its sequences
    are made tuples, so that it checks the very facts that it uses.
    """

    @wraps(function)
    def applied(scope: Scope, *given: Any) -> Fact:
        args = [x if isinstance(x, tuple) or not isinstance(x, Iterable) else tuple(x) for x in given]
        for x in args:
            if isinstance(x, Term):
                scope.check_variables(x)
        fact = function(scope, *args)
        return Fact(SEAL, fact.scope, fact.claim, fact.cited, (function.__name__, scope, *args))

    RULES[function.__name__] = applied
    return cast(Rule, applied)


class Prover(Protocol):
    """The untrusted search that the kernel turns to for side conditions. It checks each answer."""

    def prove(self, scope: Scope, claim: Term) -> Fact | None: ...

    def floor(self, scope: Scope, term: Term, moving: frozenset[Term]) -> Term | None:
        """A positive lower bound on the term that mentions none of the moving variables."""


@dataclass(frozen=True, eq=False)
class Setting(Sealed):
    """What all the scopes of one proof share."""

    prover: Prover
    check: Callable[[Scope, Term], None]  # `defined.check`, which is itself built on scopes
    finite: frozenset[Term]  # the `card` and `vc` terms that the standing hypotheses make finite
    covers: tuple[tuple[tuple[Term, ...], Term], ...] = ()  # the same for `Sequent.covers`


class Scope:
    """Variables and assumptions. A child adds one of either. `theorem.enter` makes the first."""

    def __init__(self, setting: Setting, variables: Iterable[Term]) -> None:
        self.setting, self.variables = setting, frozenset(variables)
        self.parent: Scope | None = None
        self.variable: Term | None = None
        self.assumption: Fact | None = None
        self.entered: Sequent | None = None  # the sequent that has just these variables and assumptions
        self._children: dict[Term, Scope] = {}
        self._admitted: set[Term] = set()
        self._shown: dict[Term, Fact] = {}

    def chain(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope is not None:
            yield scope
            scope = scope.parent

    def _child(self, key: Term, *added: Term) -> Scope:
        child = self._children[key] = Scope(self.setting, (*self.variables, *added))
        child.parent = self
        return child

    def fix(self, name: str, domain: Term, mark: str | None = None) -> tuple[Scope, Term]:
        """A scope with one more variable, for any member of a set, or almost any point under a law.

        Variables are told apart by their depth, or by a `mark`, which gives one variable in several scopes.
        """
        domain = self.admit(domain)
        require(sort_of(domain) in ("set", "law") and not is_kind(domain), "{0} is no set", domain)
        x = var(name, domain, "fixed", mark or sum(scope.variable is not None for scope in self.chain()))
        require(x not in self.variables, "{0} is taken", x)
        child = self._children.get(x) or self._child(x, x)
        child.variable = x
        return child, x

    def assume(self, claim: Term) -> tuple[Scope, Fact]:
        """A scope with one more assumption, and that assumption as a fact."""
        claim = self.admit_claim(claim)
        child = self._children.get(claim) or self._child(claim)
        child.assumption = child.assumption or Fact(SEAL, child, claim, frozenset(), ("assumption", child))
        child.trust(claim)
        return child, child.assumption

    def trust(self, t: Term, holds: bool = True) -> None:
        """Admit a defined term, with the parts that it reads everywhere, or that a true conjunction has."""
        if t.op != "var" and (holds or t not in self._admitted):
            self._admitted.add(t)
            is_strict = t.op not in BINDERS and OPERATIONS[t.op].reads is None
            for part in t.args if is_strict or (holds and t.op == "and") else ():
                self.trust(part, t.op == "and")

    def check_variables(self, term: Term) -> None:
        require(not term.loose and term.free <= self.variables, "{0} mentions what is not in scope", term)

    def admit(self, term: Term) -> Term:
        """The term unfolded, once it is shown to be defined here."""
        self.check_variables(term)
        term = unfold(term)
        if not any(term in scope._admitted for scope in self.chain()):
            self.setting.check(self, term)
            self._admitted.add(term)
        return term

    def admit_claim(self, claim: Term) -> Term:
        claim = self.admit(claim)
        require(sort_of(claim) == "claim", "{0} is no claim", claim)
        return claim

    def demand(self, claim: Term, cause: str, *terms: Term) -> Fact:
        """A side condition: the prover must show it, from no cited result."""
        for scope in self.chain():
            if claim in scope._shown:
                return scope._shown[claim]
        fact = restate(self, claim, ()) if is_trivial(claim) else self.setting.prover.prove(self, claim)
        if fact is None or fact.cited or not self.sees(fact) or normal(fact.claim) != normal(claim):
            raise Refused(cause, *terms, duty=claim, scope=self)
        self._shown[claim] = fact
        return fact

    def shown(self) -> list[Fact]:
        """The side conditions that have been shown here and further out."""
        return [fact for scope in self.chain() for fact in scope._shown.values()]

    def sees(self, fact: Fact) -> bool:
        return any(scope is fact.scope for scope in self.chain())

    def establish(self, claim: Term, *parents: Fact, cited: frozenset[Sequent] = frozenset()) -> Fact:
        fact = Fact(SEAL, self, claim, cited.union(*(parent.cited for parent in parents)))
        if not fact.cited:
            self.trust(claim)
        return fact

    def derive(self, claim: Term, *parents: Fact) -> Fact:
        require(all(map(self.sees, parents)), "a fact is used outside its scope")
        return self.establish(claim, *parents)


def for_arithmetic(t: Term) -> Term:
    """The term with its arithmetic as written, and all else in normal form."""
    if t.op in _AS_WRITTEN or (
        t.op in ("eq", "ite") and sort_of(t.args[1]) == "number" and not b.is_indicator(t)
    ):
        return t.with_args([for_arithmetic(arg) for arg in t.args])
    return normal(t)


@rule
def assumption(scope: Scope) -> Fact:
    if scope.assumption is None:
        raise Refused("this scope assumes nothing")
    return scope.assumption


@rule
def restate(scope: Scope, claim: Term, facts: Sequence[Fact]) -> Fact:
    """A claim that follows from the facts by normal forms and modus ponens."""
    require(all(map(scope.sees, facts)), "a fact is used outside its scope")
    if not any(fact.cited for fact in facts):
        for conclusion in _detached(facts)[1]:
            scope.trust(conclusion)
    claim = scope.admit_claim(claim)
    require(restates(claim, facts), "{0} does not follow", claim)
    return scope.derive(claim, *facts)


def restates(claim: Term, facts: Sequence[Fact]) -> bool:
    return _detached(facts)[0].issuperset(_conjuncts(claim))


def _detached(facts: Sequence[Fact]) -> tuple[set[Term], list[Term]]:
    """The normal parts of all that follows by modus ponens, and the conclusions as written."""
    known, conclusions = {part for fact in facts for part in _conjuncts(fact.claim)}, []
    for fact in facts:
        step = fact.claim
        while step.op == "implies" and known.issuperset(_conjuncts(step.args[0])):
            step = step.args[1]
            known.update(_conjuncts(step))
            conclusions.append(step)
    return known, conclusions


def problem_of(claim: Term, facts: Sequence[Fact]) -> Problem:
    return Problem((), for_arithmetic(claim)).given(*(for_arithmetic(fact.claim) for fact in facts))


@rule
def analysis(scope: Scope, claim: Term, facts: Sequence[Fact], derivation: Derivation) -> Fact:
    """A claim that follows from the facts by the rules for real functions in `algebra/`."""
    claim = scope.admit_claim(claim)
    require(derives(derivation, problem_of(claim, facts)), "{0} does not follow", claim)
    return scope.derive(claim, *facts)


@rule
def algebra(scope: Scope, claim: Term, facts: Sequence[Fact]) -> Fact:
    """A claim that follows from the facts by logic and real algebra, as z3 finds."""
    claim = scope.admit_claim(claim)
    known = [b.negation(claim), *(fact.claim for fact in facts)]
    require(excludes(known, REPLAY_STEPS), "{0} does not follow", claim)
    return scope.derive(claim, *facts)


def _conjuncts(claim: Term) -> list[Term]:
    """The parts of a claim's normal form, but for those that are plainly true."""
    whole = normal(claim)
    parts = whole.args if whole.op == "and" else (whole,)
    return [t for t in parts if t != b.TRUE and not (t.op == "le" and is_at_most_zero(poly(t.args[0])))]


def is_trivial(claim: Term) -> bool:
    return not _conjuncts(claim)


@rule
def by_cases(scope: Scope, first: Fact, second: Fact) -> Fact:
    """What follows from a claim, and from its negation too."""
    require(first.claim.op == second.claim.op == "implies", "the cases are no implications")
    (test, claim), (opposite, again) = first.claim.args, second.claim.args
    require(
        normal(b.negation(test)) == normal(opposite) and normal(claim) == normal(again), "the cases differ"
    )
    return scope.derive(scope.admit(claim), first, second)


def is_relation(claim: Term) -> bool:
    return Relation.of(claim) is not None


@rule
def combine(scope: Scope, claim: Term, parts: Sequence[tuple[Term, Fact]]) -> Fact:
    """A sum of inequalities times non-negative factors, and of equalities times any."""
    claim = scope.admit_claim(claim)
    require(claim.op in ("le", "lt"), "{0} is no inequality", claim)
    if claim.op == "lt":
        strict = [factor for factor, fact in parts if fact.claim.op == "lt"]
        scope.demand(b.lt(0, scope.admit(b.add(*strict))), "{0} may hold with equality", claim)
    used = []
    for factor, fact in parts:
        factor = scope.admit(factor)
        require(is_relation(fact.claim), "{0} does not compare numbers", fact.claim)
        if fact.claim.op != "eq":
            scope.demand(b.le(0, factor), "the factor {0} may be negative", factor)
        used.append(times(poly(factor), poly(b.sub(*fact.claim.args))))
    require(is_at_most_zero(minus(poly(b.sub(*claim.args)), plus(used))), "the sum is not {0}", claim)
    return scope.derive(claim, *(fact for _, fact in parts))


def leaving(inner: Scope, fact: Fact, conclude: Callable[[Scope], Term]) -> Fact:
    """A rule that takes a fact of a scope to one of its parent."""
    if inner.parent is None or not inner.sees(fact):
        raise Refused("a fact is used outside its scope")
    return inner.parent.establish(inner.parent.admit(conclude(inner.parent)), fact)


def variable_of(inner: Scope) -> Term:
    if inner.variable is None:
        raise Refused("this scope fixes no variable")
    return inner.variable


@rule
def discharge(inner: Scope, fact: Fact) -> Fact:
    """The scope's assumption implies the fact."""
    return leaving(inner, fact, lambda _: b.implies(assumption(inner).claim, fact.claim))


@rule
def generalize(inner: Scope, fact: Fact) -> Fact:
    """The fact holds for every value of the scope's variable, or almost surely if that is drawn."""
    return leaving(inner, fact, lambda _: bind("forall", variable_of(inner), fact.claim))
