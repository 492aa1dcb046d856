"""Random statements as users write them, from few names, so that near twins and clashes are common."""

import random

from sympy import And, Eq, FiniteSet, Implies, Interval, Le, Lt, Max, Or, Reals, Symbol, exp, oo, pi

import radproof as rp

NAMES = ["x", "x_1", "x_i", "y", "e", "pi", "eps", "epsilon", "a", "b", "ab", "g", "K", "S", "S_X", "D_X"]
NAMES += ["F", "loss", "exp"]
KINDS = ["notation", "notation", "hidden", "average", "sup", "mean", "E", "risk", "sensitivity", "ball"]
KINDS += ["count", "lipschitz", "cover", "max"]
ASSUMPTIONS = [
    {"real": True},
    {"positive": True},
    {"nonnegative": True},
    {"negative": True},
    {"integer": True},
    {"integer": True, "positive": True},
    {"integer": True, "nonnegative": True},
]
RANGES = [
    Interval(0, 1),
    Interval.Lopen(0, 1),
    Interval.Ropen(0, 1),
    Interval(0, 2),
    FiniteSet(0, 1),
    Reals,
    Interval(0, oo),
]
TEMPLATES = [r"K(#1)", r"K(#1, #2)", r"K", r"\lvert #1\rvert", r"#1", r"x_{1}", r"g(#1)", r"\exp(#1)", "#1'"]


class Tape:
    """Choices by name. A twin makes the same ones, but for one."""

    def __init__(self, seed, changes=None):
        self.seed, self.changes, self.asked = seed, changes or {}, {}

    def __call__(self, key, options):
        self.asked[key] = len(options)
        # The two sides of a claim choose alike, unless a change parts them.
        usual = random.Random(f"{self.seed} {key.removeprefix('right').removeprefix('left')}").randrange(1000)
        return options[(usual + self.changes.get(key, 0)) % len(options)]

    def twins(self, rng, count):
        changes = [(key, step) for key, size in self.asked.items() for step in range(1, size)]
        return [Tape(self.seed, dict([change])) for change in rng.sample(changes, min(count, len(changes)))]


def named(names, function):
    """The function, with these names for its parameters."""
    return eval(f"lambda {names}: function({names})", {"function": function})


class Writer:
    def __init__(self, tape):
        self.tape, self.made = tape, {}
        self.spare = random.Random(tape.seed).sample(NAMES, len(NAMES))
        self.X, self.V, self.W = rp.Space("X"), rp.Vectors("V"), rp.Vectors("W")
        self.m = Symbol("m", integer=True, positive=True)

    def declared(self, key):
        """Each object is made when it is first needed, so that a twin differs in something that is used."""
        if key not in self.made:
            name = self.spare.pop() if key in "ptvxz" else key
            self.made[key] = self.declare(key, name, lambda options: self.tape(key, options))
        return self.made[key]

    def declare(self, key, name, pick):
        match key:
            case "p" | "t":
                return Symbol(name, **pick(ASSUMPTIONS))
            case "v":
                return rp.Point(name, pick([self.V, self.W, rp.Ball(self.V, 1), rp.Ball(self.V, 1, 1)]))
            case "z":
                return rp.Point(name, self.X)
            case "x":
                return rp.Sample(name, self.declared("mu"), self.m)
            case "mu":
                return rp.Distribution(name, self.X)
            case "D":
                return rp.Distribution(name, pick(RANGES), Interval(0, 1))
            case "S1" | "T":
                return rp.Sample(name, self.declared("D"), self.m)
            case "u":
                return rp.Map(name, self.X, pick(RANGES))
            case "G":
                return rp.FunctionClass(name, self.X, pick(RANGES))
        return rp.FunctionClass(name, Reals, pick(RANGES))

    def number(self, key, depth, bound=()):
        def pick(what, options):
            return self.tape(f"{key} {what}", options)

        def part(*more, side="a"):
            return self.number(f"{key} {side}", depth - 1, (*bound, *more))

        def name():
            return pick("name", ["x", "x_1", "y", "e", "K", "a"])

        def labelled():
            position = pick("coordinate", [0, 1])
            return named(pick("names", ["x, y", "y, x", "a, b"]), lambda *z: Max(z[position], part(side="b")))

        def loss():
            scale = pick("scale", [2, 3])

            def loss(y, p):
                return Max(scale * y, p)

            loss.__name__ = pick("label", ["loss", "u", "zero_one"])
            signed = rp.notation(r"\ell_{0\text{-}1}(#1, #2)", symbol=r"\ell_{0\text{-}1}")(loss)
            return pick("loss", [loss, signed, rp.zero_one, lambda y, p: loss(y, p)])

        def sample():
            return get(pick("sample", ["S1", "T"]))

        get = self.declared
        if depth == 0:
            leaves = [
                *(lambda x=x: x for x in bound[-2:] * 2),
                lambda: get(pick("symbol", "pt")),
                lambda: get("p") * get("t"),
                lambda: pi,
                lambda: get("u")(get("z") if pick("point", [0, 1]) else get("x")(1)),
                lambda: rp.norm(get("v"), pick("order", [1, 2, oo])),
                lambda: sample()(1)[pick("coordinate", [0, 1])],
            ]
            return pick("leaf", leaves)()
        match pick("kind", KINDS):
            case "notation":
                scale = pick("scale", [2, 3])
                defined = rp.notation(pick("template", TEMPLATES))(lambda x, k: Max(scale * x, k))
                return defined(part(), pick("omitted", [5, 7]))
            case "hidden":
                captured = part()
                return rp.notation(pick("template", ["K", "K(#1)"]))(lambda x: Max(x, captured))(get("p"))
            case "average":
                doubled = rp.notation(r"R_{#2}(#1)")(lambda F, S: 2 * rp.empirical_rademacher(F, S))
                average = pick("average", [rp.empirical_rademacher, doubled, rp.empirical_gaussian, rp.card])
                return Max(average(get("H"), sample().inputs), part())
            case "sup":
                return pick("binder", [rp.sup, rp.inf])(pick("range", RANGES), named(name(), part))
            case "mean":
                return rp.mean(sample() if pick("source", [0, 1]) else get("D"), labelled())
            case "E":
                body = Max(rp.mean(get("S1"), lambda x, y: part(x)), rp.mean(get("T"), lambda x, y: y))
                return rp.E(body, *map(get, pick("bound", [["S1"], ["T"], ["S1", "T"]])))
            case "risk":
                source = sample() if pick("source", [0, 1]) else get("D")
                return rp.sup(get("H"), named(name(), lambda f: rp.risk(loss(), f, source)))
            case "sensitivity":
                points = sample()
                return rp.sensitivity(rp.mean(points, labelled()), points, at=pick("at", [None, 1]))
            case "ball":
                ball = rp.Ball(pick("space", [self.V, self.W]), 1, pick("order", [1, 2, oo]))
                return rp.sup(ball, named(name(), lambda w: Max(rp.norm(w), rp.norm(get("v")), part())))
            case "count":
                line = rp.LinearClass(pick("label", ["F", "G"]), self.V, pick("radius", [1, 2]))
                return Max(rp.card(pick("class", [line, get("G"), rp.hull(get("G"))])), part())
            case "lipschitz":
                return rp.indicator(rp.lipschitz(named(name(), part), 1, on=pick("range", RANGES)))
            case "cover":
                return rp.covering_number(get("G"), get("x"), exp(part()), pick("order", [1, 2, oo]))
        return Max(exp(part()), part(side="b"))

    def statement(self):
        pick, depth = self.tape, random.Random(self.tape.seed).choice([0, 1, 1, 2, 2])
        left, right = (self.number(side, depth) for side in ("left", "right"))
        claim = pick("relation", [Le, Lt, Eq])(left, right, evaluate=False)
        other = Le(self.declared("p"), 9, evaluate=False)

        def likely(event):
            return rp.P(event, self.declared("T")) >= 1 - Symbol("delta", positive=True)

        shapes = [
            lambda: ([], claim),
            lambda: ([other], claim),
            lambda: ([claim], other),
            lambda: ([], Implies(other, claim)),
            lambda: ([], Or(other, claim)),
            lambda: ([], likely(And(claim, other))),
            lambda: ([], And(likely(claim), other)),
            lambda: ([], likely(And(likely(claim), other))),
            lambda: ([], And(likely(likely(claim)), other)),
        ]
        given, claim = pick("shape", shapes)()
        return rp.Lemma(given=given, claim=claim).sequent


class ChanceWriter:
    """Statements on random variables, ranges and recursions."""

    KINDS = ("E", "E", "given", "given", "over", "P", "variance", "covariance", "sure", "tail", "finite")
    KINDS += ("range", "integral", "iterate", "order", "max")

    def __init__(self, tape):
        self.tape, self.made = tape, {}
        self.n, self.t = Symbol("n", integer=True, positive=True), Symbol("t", positive=True)

    def get(self, key):
        if key not in self.made:
            self.made[key] = self.declare(key, lambda what, options: self.tape(f"{key} {what}", options))
        return self.made[key]

    def declare(self, key, pick):
        match key:
            case "pair":
                spaces = pick("space", RANGES), Reals
                apart = [rp.Random(name, space) for name, space in zip("UY", spaces, strict=True)]
                law = rp.Distribution("D", *spaces, bounded=pick("bounded", [True, False]))
                return pick("law", [rp.Random("U Y", *spaces), apart, rp.Random("U Y", law)])
            case "X" | "W":
                space = pick(
                    "space", [*RANGES[:3], Reals, lambda i: Interval(0, i), lambda i: FiniteSet(0, i)]
                )
                drawn = rp.Sample(key, pick("law", [rp.Normal(0, self.t), rp.Normal(self.t, 1)]), self.n)
                return pick(
                    "kind", [rp.Independent(key, space, self.n), rp.Process(key, space, self.n), drawn]
                )
            case "Z":
                space = pick("space", [Reals, Interval(0, 1), lambda i: Interval(0, i)])
                return pick("lag", [rp.Adapted, rp.Predictable])("Z", self.get(pick("past", "XW")), space)
            case "copy":
                return self.get(pick("of", "XW")).copy(pick("name", ["V", "Y", "x"]))
        return rp.Map("f", Reals, Reals, bounded=pick("bounded", [True, False]))

    def number(self, key, depth, bound=()):
        def pick(what, options):
            return self.tape(f"{key} {what}", options)

        def part(*more, side="a"):
            return self.number(f"{key} {side}", depth - 1, (*bound, *more))

        def both(*more):
            return Max(part(*more), 2 * part(*more, side="b"))

        def known():
            past = self.get(pick("past", "XW"))
            return pick("known", [*self.get("pair"), past.before(self.n), past.upto(self.n), past.upto(2)])

        get, n = self.get, self.n
        if depth == 0:
            leaves = [
                *(lambda x=x: x for x in bound[-2:]),
                lambda: get("pair")[pick("which", [0, 1])],
                lambda: get("f")(get("pair")[0].copy("V")),
                *[lambda: get(pick("sequence", ["X", "W", "Z", "copy"]))(pick("index", [1, n]))] * 2,
            ]
            return pick("leaf", leaves)()
        name = pick("name", ["k", "x", "X", "U"])
        match pick("kind", self.KINDS):
            case "E":
                return rp.E(both())
            case "given":
                return rp.E(both(), given=known())
            case "over":
                return Max(rp.E(both(), pick("over", [get("X"), get("W"), get("pair")[0]])), 0)
            case "P":
                return rp.P(both() > 0, given=pick("given", [None, known()]))
            case "variance":
                return rp.variance(both(), given=pick("given", [None, known()]))
            case "covariance":
                return rp.covariance(part(), 3 * part(side="b"), given=pick("given", [None, known()]))
            case "sure":
                return rp.indicator(pick("manner", [rp.almost_surely, lambda claim: claim])(both() > 0))
            case "tail":
                tail = pick(
                    "tail", [rp.sub_gaussian, lambda *x, given: rp.sub_exponential(*x, 1, given=given)]
                )
                return rp.indicator(tail(both(), self.t, given=pick("given", [None, known()])))
            case "finite":
                return rp.indicator(rp.finite(pick("moment", [rp.E, rp.variance])(both())))
            case "range":
                ends = pick("first", [0, 2]), pick("last", [n, oo])
                return pick("join", [rp.total, rp.product, rp.sup])(rp.integers(*ends), named(name, both))
            case "integral":
                return rp.integral(Interval(0, pick("last", [n, oo])), named(name, both))
            case "iterate":
                return rp.iterate(
                    pick("start", [0, *bound]), named(f"j, {name}", both), pick("steps", [2, n])
                )
            case "order":
                return rp.big_O(part())
        return both()

    def statement(self):
        depth = random.Random(self.tape.seed).choice([0, 1, 1, 1, 2])
        claim = Le(*(self.number(side, depth) for side in ("left", "right")), evaluate=False)
        other, sure = self.get("X")(1) > 0, rp.almost_surely
        shapes = [
            lambda: ([], claim),
            lambda: ([], sure(claim)),
            lambda: ([other], claim),
            lambda: ([sure(other)], claim),
            lambda: ([sure(And(other, claim))], other),
            lambda: ([And(other, sure(claim))], other),
            lambda: ([], rp.P(And(claim, other)) >= 1 - self.t),
            lambda: ([], rp.P(And(claim, other), self.get("X")) >= 1 - self.t),
            lambda: ([], And(rp.P(claim) >= 1 - self.t, other)),
        ]
        given, claim = self.tape("shape", shapes)()
        return rp.Lemma(given=given, claim=claim).sequent
