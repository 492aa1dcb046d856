"""A saved proof that has been edited by hand, checksum and all, proves nothing false."""

import json

import pytest
from kernel_support import scope_with, z
from kernel_terms import c, t

from radproof import printing
from radproof.algebra.ledger import Derivation
from radproof.certificates import saved
from radproof.certificates.replay import Ref, Transcript, replay
from radproof.check import load
from radproof.codec import DAMAGE, Reader, Writer
from radproof.kernel import Refused
from radproof.kernel.scope import analysis
from radproof.prover.attempts import Checker
from radproof.prover.saving import Certifier
from radproof.prover.shelf import name_of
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


SOURCE = """
from sympy import Symbol
from radproof import Lemma, Unknown, by, cited
x, y = Symbol("x", positive=True), Symbol("y", positive=True)
source = Lemma(claim=y <= 1, proof=cited("a slip"))
rests = Lemma(claim=x <= 2, proof=by(source))
bound = Lemma(given=[x <= 5], claim=x <= Unknown("C"), proof=by())
false = Lemma(claim=x <= 1, proof=by())
"""


@pytest.fixture
def edited(tmp_path):
    """The attempt at a statement, once its saved entry has been changed."""
    path = tmp_path / "bounds.py"
    path.write_text(SOURCE, encoding="utf-8")
    statements = {s.name: s for s in load([path])[0].statements}
    certifier = Certifier()
    entries = {name: certifier.certified(s).entry for name, s in statements.items()}

    def attempt(name, change):
        changed = entries | {name: change(entries)}
        saved.path_for(path).write_bytes(saved.contents(list(changed.values()), "", name_of))
        return Checker().attempt(statements[name])

    return attempt


@pytest.mark.parametrize("status", ["proved", "axiom", "cited"])
@pytest.mark.parametrize("lender", ["source", "rests"])
def test_a_false_statement_gains_nothing_from_another_entry(edited, status, lender):
    def borrowed(entries):
        return entries["false"]._replace(status=status, transcript=entries[lender].transcript)

    assert edited("false", borrowed).status == "gap"


def test_a_citation_can_not_be_hidden(edited):
    for name, change in (
        ("source", lambda entries: entries["source"]._replace(status="axiom")),
        ("rests", lambda entries: entries["rests"]._replace(about={"uses": [], "told": {}})),
    ):
        found = edited(name, change)
        assert [s.name for s in found.rests_on] == ["source"]
        assert not found.warnings


CONSTANTS = {
    "too small": b.ONE,
    "printed as another": b.maximum(0, b.notation("one", "1", b.num(5))),
    "with a standing hypothesis": b.add(5, b.mul(0, Term("vc", (b.REALS,)))),
}


@pytest.mark.parametrize("name", CONSTANTS)
def test_a_constant_is_the_one_that_is_proved(edited, name):
    found = edited("bound", lambda entries: entries["bound"]._replace(constants={"C": CONSTANTS[name]}))
    assert found.status == "proved" and printing.text(found.constants["C"]) in ("5", "max{0, 5}")
