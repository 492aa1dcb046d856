"""Random variables, ranges and recursions are lowered to what the manual says, or refused with advice."""

import pytest
from sympy import Interval, Piecewise, Product, Rational, Reals, Sum, Symbol, oo, symbols

import radproof as rp
from radproof import E, IllFormed, Lemma, check, integers, load, total
from radproof.language.lowering import lower

DECLARED = (
    "import sympy; n = Symbol('n', integer=True, positive=True); k = Symbol('k', integer=True); "
    "R = Random('R', Reals); U, Y, T = Random('U Y T', Reals, Reals, Reals); M = Process('M', Reals, n); "
    "A = Adapted('A', M, Reals); Q = Independent('Q', lambda i: Interval(0, i), n)"
)
SLIPS = {
    "E(U * Y, U)": "has a joint law",
    "E(U * T, U, given=Y)": "has a joint law",
    "E(R, R**2)": "no declared random variable",
    "E(R | U)": "given=...",
    "E(R, given=R > 0)": "divide by its probability",
    "E(R, given=R**2)": "X.before(i)",
    "E(R, given=[U, Y])": "takes one variable",
    "E(A(n), given=A.before(n))": "the sequence behind it",
    "E(M.before(n))": "is for given=",
    "E(R - R.copy())": 'R.copy("Y")',
    "E(A.copy('B')(1))": "has no copy",
    "E(R + Random('R', Reals))": "two different things in this statement are named R ",
    "variance(U, Y)": "covariance(X, Y)",
    "mean(R, lambda x: x)": "write E(...)",
    "sensitivity(R, R)": "is not a sample",
    "indicator(sub_gaussian(x, 1))": "no random variable",
    "Random('U Y', Reals)": 'Random("X Y", Reals, Reals)',
    "Random('H', Normal(R, 1))": "independent of every other declaration",
    "Sample('H', Normal(R, 1), n)(1)": "independent of every other declaration",
    "Random('H', Interval(0, R))": "independent of every other declaration",
    "Independent('H', Normal(0, 1), n)(1)": 'Sample("H"',
    "Independent('H', n, Reals)(1)": "is a space",
    "Process('H', lambda i: integers(0, i), n)(1)": "varies with the index",
    "Process('H', lambda: Reals, n)(1)": "write `lambda i: ...`",
    "Adapted('H', R, Reals)(1)": "follows a Process",
    "E(Q(1)).subs(n, 3)": "subs can't change",
    "total(integers(1, x), lambda k: k)": "may not be a whole number",
    "total(integers(-oo, n), lambda k: k)": "oo is no number",
    "total(range(3), lambda k: k)": "integers(a, b)",
    "mean(integers(0, oo), lambda k: k)": "only if finite",
    "Sum(k, (k, 1, x))": "may not be whole numbers",
    "Sum(M(n), (n, 1, 3))": "n can't vary here",
    "iterate(0, lambda p: p, n)": "write `lambda k, x: ...`",
    "iterate(0, lambda k, p: E(p) + M(k), n)": "would hold it fixed",
    "card(FunctionClass('G', within=LinearClass('F', Vectors('V'), 1), bounded=False))": "leave out bounded",
}


def test_each_slip_is_told_with_its_line_and_what_to_write(theorem_file):
    lines = "".join(f"\nslip_{k} = Lemma(claim=Le({written}, 1))" for k, written in enumerate(SLIPS))
    (file,) = load(theorem_file(DECLARED + lines))
    for k, (statement, advice) in enumerate(zip(file.statements, SLIPS.values(), strict=True)):
        assert f"bounds.py:{6 + k}: " in str(statement.slip) and advice in statement.slip.cause


n, k = Symbol("n", integer=True, positive=True), Symbol("k", integer=True)
x, mu = symbols("x mu", real=True)
U, Y = rp.Random("U Y", Reals, Reals)
SAME = [
    (E(U * Y, U, Y), E(U * Y)),
    (E(U * Y, U, given=Y), E(U * Y, given=Y)),
    (E(rp.Random("G", rp.Normal(mu, 2)).subs(mu, 1)), rp.mean(rp.Normal(1, 2), lambda g: g)),
    (E(U) < oo, rp.finite(E(U))),
    (oo > E(U), rp.finite(E(U))),
    (Sum(k * x / x, (k, 0, n)), total(integers(0, n), lambda k: k * x / x)),
    (Sum(0.1, (k, 2, 3.0)), total(integers(2, 3), lambda k: Rational(1, 10))),
    (Product(k / k, (k, 0, n)), rp.product(integers(0, n), lambda k: k / k)),
    (Product(1 - 0.5**80, (k, 0, n)), rp.product(integers(0, n), lambda k: 1 - Rational(1, 2**80))),
    (
        Sum(k * n, (k, 0, n), (n, 2, oo)),
        total(integers(2, oo), lambda j: total(integers(0, j), lambda i: i * j)),
    ),
    (
        Sum(Piecewise((k, x > 0), (0, True)), (k, 0, n)),
        total(integers(0, n), lambda k: Piecewise((k, x > 0), (0, True))),
    ),
]


@pytest.mark.parametrize(("first", "second"), SAME)
def test_two_spellings_are_one_term(first, second):
    assert lower(first) == lower(second)


def test_what_cancels_in_a_sum_must_still_be_defined():
    assert check(Lemma(claim=Sum(k / k, (k, 0, 1)) >= 0, proof=rp.by()), search=False).status != "proved"
    assert Sum(k / k, (k, 0, 1)).doit() == 2


def test_a_class_of_sequences_is_unbounded_if_so_declared():
    def duties(bounded):
        members = rp.FunctionClass("A", rp.indices(n), Reals, bounded=bounded)
        return Lemma(claim=rp.sup(members, lambda a: a(1) ** 2) >= 0).sequent.duties

    assert duties(bounded=False) and not duties(bounded=True)


def test_each_big_o_has_its_own_constant_under_one_name_in_every_line():
    first, second = rp.big_O(n), rp.big_O(n)
    lemma = Lemma(claim=n <= first + second, proof=rp.steps(rp.have(second >= 0)))
    assert [x.name for x, _ in lemma.sequent.unknowns] == ["C", "C_2"]
    assert [x.name for x, _ in lemma.lines[0].sequent.unknowns] == ["C_2"]


def test_a_range_that_varies_is_a_hypothesis_of_each_copy():
    X = rp.Process("X", lambda i: Interval(0, i), n)
    (averaged,) = Lemma(claim=E(X.copy("Y")(1)) <= 1).sequent.given
    assert averaged.op == "forall" and averaged.domain.name == "P_X"
    assert len(Lemma(claim=X.copy("Y")(1) <= 1).sequent.given) == 2


def test_a_step_of_a_random_recursion_may_take_a_conditional_mean():
    X = rp.Process("X", Reals, n)
    assert lower(rp.iterate(0, lambda k, w: E(w * X(k), given=X.before(k)), n)).op == "iterate"
    with pytest.raises(IllFormed, match="w is random"):
        rp.iterate(0, lambda k, w: rp.variance(w) + X(k), n)
