"""What an equation between vectors or matrices says of their inner products and norms."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

from radproof.kernel import Fact, Scope, rules
from radproof.kernel.evident import sign
from radproof.kernel.normal import normal
from radproof.kernel.scope import restate
from radproof.prover.core.linear import LINEAR, inner_sides, summands_of
from radproof.prover.forms import size
from radproof.prover.known import hypotheses, per_scope
from radproof.prover.lemmas import Auxiliary, by_rule
from radproof.terms import Term, bind, build as b, fresh, sort_of


def is_equation(claim: Term) -> bool:
    return claim.op == "eq" and sort_of(claim.args[0]) == "vector"


def congruence(equation: Term, x: Term, t: Term) -> Auxiliary:
    """That a term in x has the same value at both sides of the equation."""
    function = bind("lam", x, t)
    claim = b.implies(equation, b.eq(*map(function.at, equation.args)))
    return by_rule(claim, rules.congruent, function, *equation.args)


@lru_cache(maxsize=1 << 10)
def _words(equation: Term) -> list[tuple[Term, Term]]:
    """Those that it can be solved for, each with its coefficient, the longest first."""
    parts = summands_of(b.vadd(equation.args[0], b.scale(-1, equation.args[1])))
    solvable = (
        (c, word) for c, word in parts if word.op != "origin" and 2 in (sign(c), sign(normal(b.neg(c))))
    )
    return sorted(solvable, key=lambda part: -size(part[1]))


def _nothing(equation: Term, x: Term, c: Term) -> Term:
    """c times the left side less x, which is zero for x on either side."""
    return b.scale(c, b.vadd(equation.args[0], b.scale(-1, x)))


def _put(t: Term, word: Term, value: Term) -> Term:
    """With the value for each run of factors that is the word, or its transpose."""
    if t == word:
        return value
    runs = [(word, value)] * b.is_matrix(word)
    for run, own in runs + [(normal(b.transpose(word)), b.transpose(value)) for _ in runs]:
        rest = t
        while run.op == "compose" and rest.op in ("apply", "compose") and rest.args[0] == run.args[0]:
            run, rest = run.args[1], rest.args[1]
        if rest is not t and rest.op in ("apply", "compose") and rest.args[0] == run:
            return t.with_args((own, _put(rest.args[1], word, value)))
        if rest is not t and rest == run:
            return own
    is_open = t.op in (*LINEAR, "dot", "norm")
    return t.with_args([_put(arg, word, value) for arg in t.args]) if is_open else t


def _transposes(t: Term) -> list[Term]:
    """An inner product, and that of the transposes, whose factors come off at the other end."""
    if t.op != "dot" or not b.is_matrix(t.args[0]):
        return [t] * (t.op == "dot")
    return [t, t.with_args([normal(b.transpose(side)) for side in t.args])]


def shortened(equation: Term, t: Term) -> Iterator[tuple[Auxiliary, Term]]:
    """A normal quantity without the equation's longest word: that it is the same, and what it becomes."""
    x = fresh("x", b.vector_space(equation.args[0]))
    for c, word in _words(equation)[:1]:
        value = b.vadd(word, _nothing(equation, x, b.div(-1, c)))
        forms = [b.dot(*pair) for own in _transposes(t) for pair in inner_sides(own).items()] or [t]
        for form in forms:
            if (general := _put(form, word, value)) != form:
                lemma = congruence(equation, x, general)
                yield lemma, normal(bind("lam", x, general).at(equation.args[1]))
                return


def _are_alike(first: Term, second: Term) -> bool:
    return first == second or (first.op == second.op in ("app", "apply") and first.args[0] == second.args[0])


@per_scope
def shifted(scope: Scope, t: Term) -> Sequence[tuple[Term, partial[Fact]]]:
    """A norm, with a multiple of a stated equation that cancels a term or makes it a difference."""
    found = {}
    for known in (own for own in hypotheses(scope) if is_equation(own.claim)):
        equation = known.claim
        x = fresh("x", b.vector_space(equation.args[0]))
        for own, part in summands_of(t.args[0]):
            for c in (c for c, word in _words(equation) if _are_alike(word, part)):
                vector = b.vadd(t.args[0], _nothing(equation, x, b.div(b.neg(own), c)))
                lemma = congruence(equation, x, t.with_args((vector, *t.args[1:])))
                claim = lemma.claim.args[1]

                def prove(claim: Term, lemma: Auxiliary, known: Fact) -> Fact:
                    return restate(scope, claim, [known, lemma.prove(scope)])

                found[normal(claim.args[1])] = partial(prove, claim, lemma, known.prove())
    return list(found.items())
