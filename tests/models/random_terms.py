"""Random terms over a fixed cast of variables, with every kind of binder that the evaluators shorten."""

import random
from fractions import Fraction

from radproof.terms import Term, bind, bind_all, binder, build as b, fresh, var

X, V = var("X", b.SPACES), var("V", Term("vector_spaces"))
UNIT = b.interval(0, 1)
m = var("m", b.interval(1, b.INFINITY, whole=True))
c = var("c", b.interval(-2, 2))
D = var("D", Term("laws", (X,)))
LABELLED = var("Q", Term("laws", (b.product(X, b.PLUS_MINUS),)))
F, G = (var(name, Term("classes", (b.maps(X, UNIT),))) for name in "FG")
H = var("H", Term("classes", (b.maps(X, b.PLUS_MINUS),)))
u = var("u", b.maps(X, UNIT))
phi = var("phi", b.maps(b.REALS, b.REALS))
feature = var("e", b.maps(X, V))
FREE = var("Z", b.draws(D, m))
psi = var("psi", b.maps(b.maps(b.indices(m), X), UNIT))
INPUTS = Term("push", (LABELLED, binder("lam", "z", b.product(X, b.PLUS_MINUS), lambda z: b.proj(z, 0)), X))
PATHS = b.maps(b.indices(m), UNIT)
PROCESS = var("W", b.laws(PATHS, data=b.OWN))
adapted = var("A", b.maps(b.product(b.indices(m), PATHS), UNIT, data=b.ANY))


class Terms:
    """`scope` lists the variables in reach: samples, indices, points, members and numbers."""

    def __init__(self, seed):
        self.random = random.Random(seed)

    def pick(self, *options):
        return self.random.choice(options)

    def over(self, op, domain, scope, depth, body=None):
        variable = fresh("x", domain)
        return bind(op, variable, (body or self.number)((*scope, variable), depth - 1))

    def samples(self, scope, signs):
        return [x for x in scope if x.domain.op == "power" and (x.domain.args[0] == b.SIGN) == signs]

    def index(self, scope):
        bound = [x for x in scope if x.domain in (b.indices(m), b.uniform(b.indices(m)))]
        return self.pick(*bound[-1:] * 6, *bound, b.ONE) if bound else self.pick(b.ONE, m)

    def point(self, scope):
        points = [
            x
            for x in scope
            if x.domain in (D, X) or x.domain.op == "var" and x.domain.domain.op == "posteriors"
        ]
        if points and self.random.random() < 0.5:
            return self.pick(*points)
        sample = self.pick(*self.samples(scope, signs=False)[-2:] or [FREE])
        drawn = b.app(sample, self.index(scope))
        return b.proj(drawn, 0) if sample.domain.args[0] == LABELLED else drawn

    def member(self, scope):
        members = [x for x in scope if x.domain in (F, H) or x.domain.op in ("union", "subset")]
        return self.pick(*members) if members else u

    def leaf(self, scope, depth=0):
        value = b.app(self.member(scope), self.point(scope))
        signs = [b.app(r, self.index(scope)) for r in self.samples(scope, signs=True)]
        labels = [b.proj(b.app(x, self.index(scope)), 1) for x in scope if x.domain == b.draws(LABELLED, m)]
        return b.mul(self.pick(*signs * 3, *labels, b.ONE), value)

    def average(self, scope, depth=0):
        return self.over("mean", b.uniform(b.indices(m)), scope, 1, self.leaf)

    def claim(self, scope, depth):
        x, y = self.number(scope, depth - 1), self.number(scope, min(depth - 1, 0))
        kind = self.pick("le", "lt", "eq", "not", "or", "forall", "exists")
        if kind in ("forall", "exists"):
            return self.over(
                kind, self.pick(F, X, b.indices(m)), scope, depth, self.claim if depth > 1 else self.small
            )
        if kind == "or":
            return b.disjunction(b.lt(x, y), b.le(1, y))
        return b.negation(b.le(x, y)) if kind == "not" else Term(kind, (x, y))

    def small(self, scope, depth):
        return b.le(self.leaf(scope), Fraction(1, 2))

    def restrictions(self, scope):
        return b.restrictions(
            self.pick(F, H), self.pick(*[x for x in scope if x.domain == b.draws(D, m)], FREE), m
        )

    def linear(self, scope):
        def correlation(w):
            def term(i):
                signs = [b.app(r, i) for r in self.samples(scope, signs=True)]
                return b.mul(*signs[-1:], b.dot(w, b.app(feature, self.point((*scope, i)))))

            return binder("mean", "i", b.uniform(b.indices(m)), term)

        shape = self.pick(lambda t: t, b.absolute, lambda t: b.mul(c, t), lambda t: b.power(b.add(t, 1), 2))
        ball = Term("ball", (V, b.num(2)), self.pick(1, 2, "oo"))
        return binder(self.pick("sup", "inf"), "w", ball, lambda w: shape(correlation(w)))

    def sensitivity(self, scope, depth):
        samples = [fresh("S", b.draws(D, m)), *self.pick([], [fresh("r", b.draws(b.SIGN, m))])]
        body = self.number((*scope, *samples), depth - 1)
        for sample in reversed(samples):
            body = bind("lam", sample, body)
        return Term("sensitivity", (body, *self.pick([], [], [m])), self.pick(1, len(samples)))

    def measure(self, scope):
        sample = self.pick(*[x for x in scope if x.domain == b.draws(D, m)], FREE)
        return self.pick(
            b.card(self.restrictions(scope)),
            b.card(Term("union", (F, G))),
            Term("covering", (self.restrictions(scope), b.num(Fraction(3, 10))), self.pick(1, 2, "oo")),
            Term("growth", (H, m)),
            Term("vc", (H,)),
            b.app(psi, sample),
            b.indicator(Term("lipschitz", (phi, b.ONE))),
            self.linear(scope),
        )

    def number(self, scope, depth):
        if depth <= 0:
            return self.pick(self.average, self.average, self.average, self.leaf, self.measure)(scope)
        nested = sum(x.domain.op == "power" for x in scope)
        kind = self.pick(
            *["E"] * (6 if nested < 3 else 0), *["sup"] * 3, "mean", "join", "join", "map", "if", "moved"
        )
        if kind == "E":
            law = self.pick(D, D, INPUTS, LABELLED) if not nested else self.pick(b.SIGN, b.SIGN, D)
            return self.over(self.pick(*["mean"] * 5, "sup"), b.draws(law, m), scope, depth)
        if kind == "sup":
            low = binder("subset", "f", F, lambda f: b.le(self.average((*scope, f)), 1))
            domain = self.pick(F, F, H, X, b.indices(m), Term("union", (F, G)), low)
            return self.over(self.pick("sup", "inf"), domain, scope, depth)
        if kind == "mean":
            return self.over("mean", self.pick(D, b.uniform(b.indices(m)), b.uniform(X)), scope, depth)
        if kind == "moved" and nested < 2:
            return self.sensitivity(scope, depth)
        x, y = self.number(scope, depth - 1), self.number(scope, depth - 2)
        if kind == "if":
            return b.ite(self.claim(scope, depth - 1), x, y)
        if kind == "map":
            return self.pick(b.absolute(x), b.exp(b.minimum(x, 2)), b.app(phi, x), b.power(x, 2), b.mul(c, x))
        return self.pick(b.add, b.sub, b.mul, b.maximum)(x, y)


class CourseTerms(Terms):
    """With ranges, recursions, processes, conditional laws and almost sure claims too."""

    def number(self, scope, depth):
        if depth <= 0:
            numbers = [x for x in scope if x.domain.op in ("interval", "bernoulli")]
            paths = [x for x in scope if x.domain == PROCESS or x.domain.op == "rest"]
            values = [b.app(path, self.index(scope)) for path in paths]
            return b.add(self.leaf(scope), *numbers[-1:], *values[-1:])
        kinds = (self.ranged, self.recursion, self.conditional, self.filtered, self.surely, self.distance)
        return self.pick(*kinds, self.coin, self.coin, super().number)(scope, depth)

    def ranged(self, scope, depth):
        def inner(scope, depth):
            span = b.integers(self.pick(0, 2), self.pick(scope[-1], b.sub(m, scope[-1])))
            op, domain = self.pick(("sum", span), ("prod", span), ("mean", b.uniform(b.indices(scope[-1]))))
            return self.over(op, domain, scope, depth + 1)

        return self.over(self.pick("sum", "sup"), b.integers(1, m), scope, depth, inner)

    def recursion(self, scope, depth):
        k, previous = b.recursion(c, "kx")
        step = b.add(b.div(previous, k), self.number((*scope, k), depth - 1))
        return b.iterate(c, bind_all("lam", [k, previous], step), b.sub(self.index(scope), self.pick(0, 1)))

    def conditional(self, scope, depth):
        seen = binder("lam", "x", X, lambda x: b.app(u, x))
        x = fresh("x", b.given(D, seen, b.app(u, self.point(scope))))
        return bind("mean", x, b.mul(b.app(self.member(scope), x), self.number(scope, depth - 1)))

    def filtered(self, scope, depth):
        path, i = fresh("w", PROCESS), fresh("i", b.indices(m))
        again = fresh("w", b.rest(PROCESS, b.sub(i, 1), path))
        whole = b.splice(path, again, b.sub(i, 1))
        stake = b.app(adapted, b.tuple_of(i, b.prefix(whole, i, PATHS)))
        body = b.mul(self.pick(stake, b.app(whole, m)), self.number((*scope, i, again), depth - 2))
        return bind("mean", path, bind("sup", i, b.power(bind("mean", again, body), 2)))

    def surely(self, scope, depth):
        law = self.pick(D, PROCESS, b.draws(D, m))
        return b.indicator(self.over(self.pick("forall", "exists"), law, scope, depth, self.claim))

    def distance(self, scope, depth):
        chance = b.div(b.add(self.average(scope), 2), 4)
        return b.add(b.total_variation(D, INPUTS), b.binary_kl(b.app(u, self.point(scope)), chance))

    def coin(self, scope, depth):
        return self.over("mean", b.bernoulli(b.app(u, self.point(scope))), scope, depth)
