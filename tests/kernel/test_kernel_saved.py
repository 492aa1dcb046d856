"""A saved proof that has been edited by hand, checksum and all, proves nothing false."""

import json

import pytest
from kernel_support import scope_with, z
from kernel_terms import c, t

from radproof.algebra.ledger import Derivation
from radproof.certificates.replay import Ref, Transcript, replay
from radproof.codec import DAMAGE, Reader, Writer
from radproof.kernel import Refused
from radproof.kernel.scope import analysis
from radproof.terms import Sequent, Term, build as b, var

FALSE = Sequent((), b.le(1, c))
ROOT = Ref(0)
BY_SIGNS = Derivation("signs")


def through_json(value):
    writer = Writer()
    plain = writer.plain(value)
    plain, table = json.loads(json.dumps([plain, writer.table]))
    return Reader(table).value(plain, [Ref, Transcript, Derivation, Sequent])


def steps(*rest, duties=()):
    return Transcript((("statement",), *rest), duties, (), len(rest))


FORGED = {
    "an assumption that is kept": steps(("assume", ROOT, FALSE.claim), ("assumption", Ref(1))),
    "an assumption used outside": steps(
        ("assume", ROOT, FALSE.claim), ("assumption", Ref(1)), ("restate", ROOT, FALSE.claim, (Ref(2),))
    ),
    "a step that rests on itself": steps(("restate", ROOT, FALSE.claim, (Ref(1),))),
    "a statement as a fact": steps(("restate", ROOT, FALSE.claim, (FALSE,))),
    "a statement as a theorem": steps(("instantiate", ROOT, FALSE, ((c, c),))),
    "a premise that is not there": steps(("premise", "", "it"), ("instantiate", ROOT, Ref(1), ((c, c),))),
    "a function that is no rule": steps(("postulate", FALSE, ROOT)),
    "a scope as the last fact": steps(("assume", ROOT, FALSE.claim)),
    "a variable from an empty set": steps(
        ("fix", ROOT, "x", b.interval(1, c), "x"),
        ("declared", Ref(1), var("x", b.interval(1, c), "fixed")),
        ("algebra", Ref(1), FALSE.claim, (Ref(2),)),
        ("forget", Ref(1), Ref(3)),
    ),
    "the same, with its side condition assumed": steps(
        ("fix", ROOT, "x", b.interval(1, c), "x"),
        ("declared", Ref(1), var("x", b.interval(1, c), "fixed")),
        ("algebra", Ref(1), FALSE.claim, (Ref(2),)),
        ("forget", Ref(1), Ref(3)),
        duties=((FALSE.claim, 0, 3),),
    ),
}


@pytest.mark.parametrize("name", FORGED)
def test_forged_steps_are_refused(name):
    with pytest.raises(Refused):
        replay(FALSE, through_json(FORGED[name]), lambda _: None)


def test_honest_steps_replay():
    true = Sequent((), b.le(c, b.absolute(c)))
    found = replay(true, through_json(steps(("algebra", ROOT, true.claim, ()))), lambda _: None)
    assert (found.theorem.sequent, found.theorem.cited) == (true, frozenset())


# A term's digest is made of text, so each of the first three has that of an honest term.
MALFORMED = {
    "an operation spelled like a number": Term("1/2"),
    "an operation spelled like a variable": Term(f"var {c.data!r}", c.args),
    "a term as data": Term("interval", (b.ZERO, b.ONE), (var("False", b.REALS), False, False)),
    "a binder with two bodies": Term("sup", (b.PLUS_MINUS, Term("bound", (), 0), c)),
    "a number with an argument": Term("num", (c,), b.ONE.data),
    "a variable with no identity": Term("var", (b.REALS,), "c"),
    "a bound variable that hides": Term("bound", (), -1),
    "a loose variable": b.absolute(Term("bound", (), 0)),
}


@pytest.mark.parametrize("name", MALFORMED)
def test_a_malformed_term_is_not_read(name):
    with pytest.raises(DAMAGE):
        through_json(MALFORMED[name])


def cut(claim, first, second):
    return Derivation("cut", (claim,), (first, second))


def lemmas(*used):
    return Derivation("lemmas", ("cells", 0, *used))


EVALUATED = Derivation("evaluation")
# Evaluation takes it for the number 1, so it must not stand where the signs take it for an unknown.
TRUTH = b.le(0, 1)
DERIVATIONS = {
    "a cut that is not shown": cut(b.FALSE, BY_SIGNS, BY_SIGNS),
    "a part is missing": Derivation("cut", (b.FALSE,), ()),
    "a variable from an empty set": cut(b.le(1, var("x", b.interval(1, 0))), BY_SIGNS, BY_SIGNS),
    "the same, in a lemma": lemmas(("monotone", var("x", b.interval(1, 0)), c)),
    "a logarithm outside its domain": lemmas(("log_bound", c, -1, 0), ("monotone", c, b.ONE)),
    "a lemma at a point that is no number": lemmas(("no_integer_between", z, 0)),
    "a logarithm of two numbers": cut(b.eq(Term("log", (b.ONE, c)), 0), BY_SIGNS, BY_SIGNS),
    "a claim as a number": cut(b.eq(b.ONE, TRUTH), EVALUATED, BY_SIGNS),
    "a number as a claim": cut(b.ONE, EVALUATED, BY_SIGNS),
    "an empty conjunction": cut(Term("or", ()), EVALUATED, BY_SIGNS),
}


@pytest.mark.parametrize("name", DERIVATIONS)
def test_a_forged_derivation_is_refused(name):
    with pytest.raises(Refused):
        analysis(scope_with(), b.le(b.add(c, t), 1), [], DERIVATIONS[name])
