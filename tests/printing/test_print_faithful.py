"""What is printed is what was proved: every hypothesis is there, and unlike things print unlike."""

import random
from contextlib import suppress

import pytest
from random_statements import ChanceWriter, Tape, Writer
from sympy import Eq, FiniteSet, Interval, Max, Reals, Symbol, exp, log, pi, symbols

import radproof as rp
from radproof import printing
from radproof.language.errors import IllFormed
from radproof.language.lowering import lower
from radproof.printing import sentences, standing
from radproof.printing.layout import Layout
from radproof.reports.html.page import TEMPLATES
from radproof.reports.notes.latex import ARTICLE
from radproof.terms import BINDERS, Term, build as b, carrier, envelope, unfold, variables


def meaning(sequent):
    """A statement without its notation and its names. Only a mean or a quantifier heeds a sample's law."""

    def bare(t):
        if t.op == "var" or (t.op in BINDERS and t.op not in ("mean", "vmean", "forall", "exists")):
            return Term(t.op, [bare(carrier(t.domain)), *map(bare, t.args[1:])], t.data)
        return Term(t.op, list(map(bare, t.args)), t.data)

    def numbered(t):
        return Term(t.op, list(map(numbered, t.args)), order.index(t) if t.op == "var" else t.data)

    terms = [bare(t) for t in (sequent.unfolded.claim, *sequent.unfolded.given)]
    order = variables(terms)
    return tuple(map(numbered, terms))


def prints(sequent):
    said = sentences.statement(Layout(sequent, plain=False), sequent)
    return (
        printing.sentence(sequent),
        ARTICLE.line(said),
        TEMPLATES.get_template("entries.html").module.line(said),
    )


def families(seed, count, twins, writer=Writer):
    rng = random.Random(seed)
    for k in range(count):
        tapes = [first := Tape(f"{seed} {k}")]
        for tape in tapes:
            with suppress(IllFormed):
                yield writer(tape).statement()
            tapes += first.twins(rng, twins) if tape is first else []


@pytest.mark.parametrize(("seed", "writer"), [(0, Writer), (1, Writer), (2, Writer), (0, ChanceWriter)])
def test_no_two_unlike_statements_print_alike(seed, writer):
    seen = {}
    for sequent in families(seed, count=12, twins=25, writer=writer):
        for shown in prints(sequent):
            other = seen.setdefault(shown, sequent)
            assert meaning(other) == meaning(sequent), f"{other} and {sequent} both print as {shown}"
    assert len(set(map(meaning, seen.values()))) > 150


def test_each_count_that_the_kernel_takes_as_finite_is_printed_so():
    checked = 0
    for sequent in families("counts", count=250, twins=0):
        printed = set(map(unfold, standing.counts(sequent)))
        for count in sequent.counts:
            # Finitely many sequences have their values in a finite set.
            space = envelope(count.args[0])
            assert count in printed or (space.args[0].op, space.args[1].op) == ("indices", "finite")
            checked += 1
    assert checked > 10


m, n = symbols("m n", integer=True, positive=True)
a, c = symbols("a c", real=True)
X, V = rp.Space("X"), rp.Vectors("V")
mu, D = rp.Distribution("mu", X), rp.Distribution("D", X, Interval(0, 1))
S, T, x = rp.Sample("S", mu, m), rp.Sample("T", mu, n), rp.Sample("x", mu, m)
F, G = (rp.FunctionClass(name, X, Interval(0, 1)) for name in "FG")
g, v = rp.Map("g", X, Interval(0, 1)), rp.Point("v", V)
linear = rp.image(V, lambda w: lambda x: rp.dot(w, x))


def scaled(k):
    def loss(y, p):
        return k * Max(y, p)

    return loss


@rp.notation(r"H(#1)")
def entropy(functions):
    return log(rp.card(functions))


@rp.notation(r"\bar g")
def average():
    return rp.mean(S, g)


@rp.notation(r"M_{#2}(#1)")
def largest(functions, sample):
    return rp.sup(functions, lambda f: rp.mean(sample, f))


@rp.notation(r"A(#1)")
def times(value, factor):
    return factor * value


def top(functions, point):
    return rp.sup(functions, lambda f: f(point)) >= 0


HYPOTHESES = {
    "A ⊆ ℝ^m be non-empty and uniformly bounded": top(rp.FunctionClass("A", rp.indices(m), Reals), 1),
    "A ⊆ ℝ^{0, 1} be non-empty and uniformly bounded": top(rp.FunctionClass("A", FiniteSet(0, 1), Reals), 1),
    "be non-empty and uniformly bounded on bounded sets": top(rp.FunctionClass("A", within=linear), v),
    "bounded on bounded sets (counting X as bounded)": rp.Map("h", [X, Reals], Reals)(x(1), 0) >= 0,
    "Let X be a non-empty set, and let F ⊆ [0, 1]^X be non-empty and finite": entropy(F) >= 0,
    "Suppose that |F ∪ G| < ∞": entropy(F | G) >= 0,
    "Suppose that |F_{|S}| < ∞": rp.notation("N(#1)")(lambda H: rp.card(H, S))(F) >= 1,
    "let F = {x ↦ ⟨w, x⟩ : ‖w‖₂ ≤ 1}": top(rp.FunctionClass("A", within=rp.LinearClass("F", V, 1)), v),
    "For any integer m ≥ 1": rp.E(average()) <= 1,
    "Suprema are taken to be measurable": rp.E(largest(F, S)) <= 1,
    "D be a distribution on X × [a, c]": (
        g(rp.Sample("S", rp.Distribution("D", X, Interval(a, c)).inputs, m)(1)) <= c - a + 1
    ),
    "The constant C ≥ 0": a <= rp.Unknown("C"),
}


@pytest.mark.parametrize("said", HYPOTHESES)
def test_a_standing_hypothesis_is_printed(said):
    assert said in printing.sentence(rp.Lemma(claim=HYPOTHESES[said]).sequent)


def test_counts_that_bound_only_each_other_are_not_thereby_finite():
    given = [rp.card(F) <= rp.card(G), rp.card(G) <= rp.card(F)]
    assert printing.sentence(rp.Lemma(given=given, claim=rp.card(F) >= 1).sequent).count("and finite") == 2


ENDINGS = {
    "er_D^{loss}[g] ≤ E_{(x,y)∼D}[3 max{y, g(x)}]. Here er_D^{loss}[g] = E_{(x,y)∼D}[2 max{y, g(x)}].": (
        rp.risk(scaled(2), g, D) <= rp.risk(scaled(3), g, D)
    ),
    "g(x₁) = g(x₁′).": Eq(g(x(1)), g(rp.Point("x_1", X))),
    "A(a) ≤ A(c). Here A(a) = 2a.": times(a, 2) <= times(c, 2),
    "A(a) ≤ 3c. Here A(a) = 2a.": times(a, 2) <= times(c, 3),
    "M_S(F) ≤ M_T(F ∪ G). Here M_S(F) = sup_{f∈F} (1/m) Σᵢ f(xᵢ), and xᵢ are the points of S.": (
        largest(F, S) <= largest(F | G, T)
    ),
    "ḡ ≤ E_{S′∼μ^m}[(1/m) Σᵢ g(xᵢ)]. Here ḡ = (1/m) Σᵢ g(x′ᵢ), and xᵢ are the points of S′"
    " and x′ᵢ those of S.": (average() <= rp.E(average())),
    "R_S(F) ≤ 2R_S(F).": rp.empirical_rademacher(F, S)
    <= rp.notation("R_{#2}(#1)")(lambda H, U: 2 * rp.empirical_rademacher(H, U))(F, S),
    "Then ln |H| ≥ 0.": entropy(rp.FunctionClass("H", X, Reals)) >= 0,
    "π′ ≤ π.": Symbol("pi") <= pi,
    "ac ≤ a·c.": Symbol("ac") <= a * c,
    "“a + c” ≤ a + c.": Symbol("a + c") <= a + c,
    "exp′(a) ≤ exp(2a).": rp.Map("exp", Reals, Reals)(a) <= exp(2 * a),
    "yᵢ ≤ 1. Here (yᵢ, ·) are the points of S.": (
        rp.mean(rp.Sample("S", rp.Distribution("D", Reals, X), m), lambda y, x: y) <= 1
    ),
    "R_{m,D_X}(F) ≤ R_{m,D_X′}(F). Suprema are taken to be measurable.": (
        rp.rademacher(F, D.inputs, m) <= rp.rademacher(F, rp.Distribution("D_X", X), m)
    ),
    "sup_{w∈{v′∈W:‖v′‖₂≤1}} ‖w‖₁ ≥ ‖v‖₁.": (
        rp.sup(rp.Ball(rp.Vectors("W"), 1), lambda w: rp.norm(w, 1)) >= rp.norm(v, 1)
    ),
    "(x ∈ [0, 1] ↦ x²) is 2-Lipschitz.": rp.lipschitz(lambda x: x**2, 2, on=Interval(0, 1)),
    "{v′ ∈ V : ‖v′‖₂ ≤ v}, where v ≥ 0. Then ‖w‖₂ ≤ 1.": (
        rp.norm(rp.Point("w", rp.Ball(V, Symbol("v", nonnegative=True)))) <= 1
    ),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_unlike_things_in_one_statement_print_unlike(ending):
    assert printing.sentence(rp.Lemma(claim=ENDINGS[ending]).sequent)[-len(ending) :] == ending


def test_a_claim_about_regrouping_is_printed_as_written():
    p, q = lower(a), lower(c)
    assert printing.text(b.eq(b.mul(2, b.add(p, q)), b.add(b.mul(2, p), b.mul(2, q)))) == "2(a + c) = 2a + 2c"
    assert printing.text(b.eq(b.sqrt(8), b.mul(2, b.sqrt(2)))) == "√8 = 2√2"


def test_a_mapping_leaves_out_no_order_of_a_norm():
    claim = lower(rp.norm(v, 1) >= rp.norm(v))
    assert Layout([claim], True, {"norm": r"\lVert #1\rVert"}).text(claim) == "‖v‖₁ ≥ ‖v‖"
