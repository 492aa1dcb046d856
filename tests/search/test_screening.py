"""`looks_false` sees plainly false sequents, and never a true one."""

import pytest
from search_support import cases

from radproof.kernel.normal import normal
from radproof.search import looks_false
from radproof.terms import Sequent, Term, binder, build as b, var
from radproof.theorems import structure

m, x = var("m", b.interval(1, b.INFINITY, whole=True)), var("x", b.POSITIVE)
X, UNIT = var("X", b.SPACES), b.interval(0, 1)
D, F = var("D", Term("laws", (X,))), var("F", Term("classes", (b.maps(X, UNIT),)))
f, g = var("f", F, label=1), var("f", F, label=2)
S, i, point = var("S", b.draws(D, m)), var("i", b.uniform(b.indices(m))), var("x", D, label=1)
u = var("u", b.maps(X, UNIT))
small = var("f", binder("subset", "f", F, lambda h: b.le(b.app(h, point), b.HALF)))


def mean(h):
    return binder("mean", "x", D, lambda z: b.app(h, z))


def peak(op="sup"):
    """The greatest value is 1, at a point that no grid has."""
    return binder(op, "t", UNIT, lambda t: b.sub(1, b.mul(50, b.absolute(b.sub(t, b.div(1, b.PI))))))


def rounding_error(z):
    u, v = b.mul(90, b.app(f, z)), b.mul(7, x)
    return b.absolute(b.sub(b.exp(b.add(u, v)), b.mul(b.exp(u), b.exp(v))))


best = binder("sup", "f", F, mean)
many = var("n", b.interval(20, b.INFINITY, whole=True))
FALSE = {
    "two members of one name": ((), b.le(mean(f), mean(g))),
    "a member against the best": ((), b.le(best, mean(f))),
    "a point of a sample": ((), b.le(b.app(f, b.app(S, i)), mean(f))),
    "a point of a law": ((b.le(mean(f), b.HALF),), b.le(b.app(f, point), b.HALF)),
    "a member of a subset": ((), b.le(b.app(small, point), 0)),
    "a supremum that a grid shows too large": ((), b.le(peak(), -5)),
    "numbers": ((b.le(1, x),), b.le(b.power(x, 2), x)),
}
TRUE = {
    "a member against the best": ((), b.le(mean(f), best)),
    "a hypothesis on members": ((b.le(mean(f), mean(g)),), b.le(mean(f), mean(g))),
    "a member of a subset": ((), b.le(b.app(small, point), b.HALF)),
    "an index": ((), b.le(i, m)),
    "the domain of a size": ((), b.le(5, binder("mean", "i", b.uniform(b.indices(many)), lambda k: k))),
    "a supremum off the grid": ((), b.le(b.HALF, peak())),
    "a hypothesis that fails off the grid": ((b.le(peak(), b.HALF),), b.FALSE),
    "an integral": (
        (),
        b.le(b.HALF, binder("mean", "t", b.uniform(UNIT), lambda t: b.mul(500, b.power(t, 999)))),
    ),
    "tiny numbers": ((b.le(b.exp(b.mul(-900, x)), b.exp(-900)),), b.le(1, x)),
    "huge numbers that cancel": ((), b.le(binder("mean", "x", D, rounding_error), 0)),
    "a narrow failure": ((), b.le(b.mul(1_000_001, x), b.mul(1_000_000, x))),
    "a draw under an almost sure hypothesis": (
        (binder("forall", "z", D, lambda z: b.le(b.app(u, z), 0)),),
        b.le(b.add(b.app(u, point), b.app(u, b.app(S, i))), 0),
    ),
    "a quantifier over laws": ((), binder("exists", "Q", D.domain, lambda _: b.TRUE)),
}


@pytest.mark.parametrize(("given", "claim"), FALSE.values(), ids=FALSE)
def test_a_false_subgoal_looks_false(given, claim):
    assert looks_false(Sequent(given, claim))
    assert looks_false(Sequent(tuple(map(normal, given)), normal(claim)))


@pytest.mark.parametrize(("given", "claim"), TRUE.values(), ids=TRUE)
def test_a_subgoal_that_is_true_or_in_doubt_does_not(given, claim):
    assert not looks_false(Sequent(given, claim))


def test_no_true_twin_or_contraction_looks_false():
    true = [statement for statement in cases("twins").values() if statement.expect != "refuted"]
    assert not [x.name for x in (*true, structure.absolute_contraction) if looks_false(x.sequent)]


def test_no_true_claim_looks_false_in_its_normal_form():
    for name, statement in cases("true_claims").items():
        sequent = statement.sequent.unfolded
        assert not looks_false(sequent), name
        assert not looks_false(Sequent(tuple(map(normal, sequent.given)), normal(sequent.claim))), name
