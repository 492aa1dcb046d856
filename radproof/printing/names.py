"""What each variable is called in print. No two that are in view at once look alike."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from radproof.printing.boxes import COMMA, EMPTY, Box, bracketed, core, items, joined, leaf, row, script
from radproof.printing.draws import Draws, is_process
from radproof.printing.glyphs import CHARACTERS, COMMANDS, LETTERS, escape
from radproof.printing.render import to_text
from radproof.printing.tex import parse
from radproof.terms import Term, build as b, carrier, factors, fresh, is_law, subterms

_SHORT = {"eps": "epsilon", "lam": "lambda", "lamda": "lambda", "lambda_": "lambda"}
_PRIME = CHARACTERS["'"]
_INDICES, COORDINATES = "ijkl", "xyzuvw"
_FUNCTIONS = {box.text for box in COMMANDS.values() if box.kind in ("word", "big") and box.text.isascii()}
_FUNCTIONS |= {"sign", "Var", "Cov"}
_SUBSCRIPTED = re.compile(r"(.+?)(?:_.+?|[₀-₉ᵢⱼₖ₊₋]+)(′*)")
_FORMULA = re.compile(r"^[\d.]|[\s+−/()|-]")


def symbol(name: str, font: str = "") -> Box:
    """A name as mathematics: delta, A1, x_max, y_hat and S' are δ, A₁, x_max, ŷ and S′."""
    name = _SHORT.get(name, name)
    if found := re.fullmatch(r"(.+?)(?:'|_prime)", name):
        return row(symbol(found[1], font), _PRIME)
    if found := re.fullmatch(r"(.+?)_(hat|bar|tilde)|(.)(hat|bar)", name):
        return Box("style", (symbol(found[1] or found[3], font),), tex=f"\\{found[2] or found[4]}")
    found = re.fullmatch(r"([^\W\d_]+)(?:_?([0-9]+)|_([^\W_]+))", name)
    if found and core(base := symbol(found[1], font)).kind == "letter":
        return script(base, leaf("number", found[2]) if found[2] else symbol(found[3]))
    if len(name) == 1 and name.isascii() and name.isalpha():
        letter = leaf("letter", name)
        return Box("style", (letter,), tex=font) if font and name.isupper() else letter
    known = LETTERS.get(f"\\{name}") or CHARACTERS.get(name, EMPTY)
    if known.kind == "letter":
        return known
    name = f"“{name}”" if _FORMULA.search(name) else name
    return leaf("words", name, rf"\textit{{{escape(name)}}}")


def _stem(name: str) -> str | None:
    """The letter that a name such as x₁ could be an entry of."""
    found = _SUBSCRIPTED.fullmatch(name)
    return found[1] + found[2] if found else None


def subscripted(name: Box, index: Box) -> Box:
    if _stem(to_text(name)):
        return script(bracketed(name), index)
    if name.kind == "row" and name.parts[-1] == _PRIME:
        primes = [leaf("symbol", "′", r"\prime") for part in name.parts if part == _PRIME]
        return script(row(*name.parts[: -len(primes)]), index, row(*primes))
    return script(name, index)


def visible(terms: Iterable[Term]) -> Iterator[Term]:
    """The subterms that show in print: not those in a notation's body or in a variable's domain."""
    seen, stack = set(), list(terms)[::-1]
    while stack:
        t = stack.pop()
        if id(t) not in seen:
            seen.add(id(t))
            yield t
            if t.op != "var":
                stack.extend(reversed(t.args[t.op == "notation" and not is_anonymous(t) :]))


def is_anonymous(notation: Term) -> bool:
    """Whether a notation is given a lambda, which has no name to print it by."""
    return any(
        (arg.op == "label" and arg.data[0] == "<lambda>") or (arg.op == "lam" and arg.domain.op != "indices")
        for arg in notation.args[1:]
    )


def point_space(sequence: Term) -> Term | None:
    """The space of the points of a variable that is a sample, or a map on indices."""
    if sequence.op != "var":
        return None
    space = carrier(sequence.domain)
    return space.args[1] if space.op == "maps" and space.args[0].op == "indices" else None


def _lettered(name: str, sequence: Term) -> int:
    """How many letters a sequence of this name needs for its points: none if they go by its own."""
    width = len(factors(point_space(sequence) or b.REALS))
    return 0 if width == 1 and (name[:1].islower() or sequence.domain.op != "power") else width


class Names:
    """One set of names, for all the terms of a statement and its proof.

    `spelling` is the user's LaTeX for a variable, by its name. `points` has what the coordinates of
    each sample's points are called, by the sample's printed name. `spaces` are the sets in view that are
    variables, and `bound` the variables of the binders around what is being laid out.
    Terms that the user has `written` keep the names of their copies.
    """

    def __init__(self, terms: Iterable[Term], spelling: Mapping[str, str], written: bool = False) -> None:
        terms = list(terms)
        self.spelling, self.draws = spelling, Draws()
        self.draws.name_copies(terms if written else ())
        self.bound: list[Term] = []
        self._variables = frozenset[Term]().union(*(t.free for t in terms))
        self.shown: dict[Term, Box] = {}
        self.taken: set[str] = set()
        self.points: dict[str, tuple[Box, list[Box]]] = {}
        self.spaces: set[Term] = set()
        # Each sequence's name with its `_lettered`, and with None any other letter that takes an index.
        self._sequences: dict[str, int | None] = {}
        self._signs = set(_FUNCTIONS)
        self._claims: dict[Term, list[str]] = {}
        self._free: set[str] = set()
        self._standing: set[str] = set()
        self.introduce(terms)
        self._standing = set(self.taken)

    def introduce(self, terms: Iterable[Term]) -> None:
        """Bring the free variables of these terms into view, beside the statement's own.

        A free variable's name is never another's. A bound one gives way only to those in view.
        """
        terms = list(terms)
        self.spaces |= {x for t in terms for x in t.free if x.domain.op in ("spaces", "vector_spaces")}
        if any(b.PI in subterms(t.domain if t.op == "var" else t) for t in terms):
            self._signs.add("π")
        self.draws.introduce(terms, self._variables)
        free = [self.draws.stand_in(t) for t in visible(terms) if t.op == "var"]
        free += [self.draws.variables(law)[0] for law in self.draws.maps if is_process(law)]
        if any(t.op == "notation" and t.data.name == "big_O" for t in visible(terms)):
            self._signs.add("O")
        for variable in sorted(free, key=lambda x: x.name not in self.spelling):
            self.of(variable)
        self.taken = self._standing | {name for variable in free for name in self._claims[variable]}

    def spelt(self, name: str, domain: Term = b.REALS) -> Box:
        if name in self.spelling:
            return parse(self.spelling[name], macros=True)
        script_like = domain.op in ("classes", "spaces", "vector_spaces")
        return symbol(name, r"\mathcal" if script_like else "")

    def of(self, variable: Term) -> Box:
        """A sample whose points go by its own letter is bold."""
        variable = self.draws.stand_in(variable)
        if variable not in self.shown:
            in_view, self.taken = self.taken, self.taken | self._free
            self._name(variable, split=", " in variable.name)
            self._free.update(self._claims[variable])
            self.taken = in_view.union(self._claims[variable])
            if any(variable in copies for copies in self.draws.copies.values()):
                self._standing.update(self._claims[variable])
        box = self.shown[variable]
        letter, *primes = items(box) or (box,)
        whole = variable.domain.op == "power" and letter.kind == "letter" and letter.text.islower()
        return row(Box("style", (letter,), tex=r"\boldsymbol"), *primes) if whole else box

    def has_own_name(self, variable: Term) -> bool:
        """Whether a variable goes by the name that it would have with nothing else in view."""
        return self.of(variable) == Names((), self.spelling).of(variable)

    def _name(self, variable: Term, split: bool) -> None:
        """Name a variable, or with `split` each of its coordinates. A bound i gives way to j, not to i′."""
        wishes = (variable.hint or "x").split(", ") if split else [variable.name]
        width = len(factors(carrier(variable.domain))) if split else 1
        self._claims[variable] = []
        if split and wishes[0] in ("x", "y") and len(factors(point_space(variable) or b.REALS)) > 1:
            wishes = ["S", "T"]
        if split and wishes[0] in ("x", "y", "z") and carrier(variable.domain).op == "indices":
            wishes = ["i"]
        if width == 1:
            spare = _INDICES if split and wishes[0] in _INDICES else ()
            self.shown[variable] = self._claim([*wishes, *spare], variable)
            return
        if len(wishes) != width:
            wishes = [COORDINATES[k % len(COORDINATES)] for k in range(width)]
        claimed = [self._claim([wish], variable) for wish in wishes]
        self.shown |= {b.proj(variable, k): box for k, box in enumerate(claimed)}
        self.shown[variable] = bracketed(joined(COMMA, claimed))

    @property
    def samples(self) -> list[str]:
        """The samples so far whose points don't go by the sample's own letter."""
        return [name for name, letters in self._sequences.items() if letters]

    def _is_indexed(self, letter: str | None) -> bool:
        return letter in self._sequences and not self._sequences[letter]

    def _is_used(self, name: str) -> bool:
        return name in self.taken or self._is_indexed(_stem(name))

    def _may_index(self, letter: str) -> bool:
        names = self.taken | self._free | self._signs
        return not self._is_indexed(_stem(letter)) and letter not in map(_stem, names)

    def _claim(self, wishes: list[str], variable: Term) -> Box:
        """The first of these names that is free, or else the first with primes."""
        boxes = [self.spelt(wish, variable.domain) for wish in wishes]
        points = point_space(variable)
        space = carrier(variable) if is_law(variable) else points or b.REALS

        def claims(box: Box) -> list[str]:
            """D claims D_X too, for its inputs."""
            first = factors(space)[0]
            inputs = script(box, self.spelt(first.name if first.op == "var" else "x"))
            return [to_text(box), *[to_text(inputs)] * (space.op == "product")]

        def free(box: Box) -> bool:
            name, *more = claims(box)
            if self._is_used(name) or name in self._signs or not self.taken.isdisjoint(more):
                return False
            letters = _lettered(name, variable)
            return not points or (
                self._sequences.get(name, letters) == letters and (letters > 0 or self._may_index(name))
            )

        box = next(filter(free, boxes), boxes[0])
        while not free(box):
            box = row(box, _PRIME)
        self._claims[variable] += claims(box)
        self.taken.update(claims(box))
        if points:
            self._sequences[to_text(box)] = _lettered(to_text(box), variable)
        return box

    @contextmanager
    def inside(self, binder: Term) -> Iterator[tuple[Term, Term]]:
        """A binder's variable and body. The variable has a name until the block ends."""
        variable, body = binder.open()
        self.draws.exposed.add(variable)
        self._name(variable, split=True)
        with self.within(variable):
            try:
                yield variable, body
            finally:
                self.taken -= set(self._claims[variable])

    @contextmanager
    def within(self, variable: Term) -> Iterator[None]:
        self.bound.append(variable)
        try:
            yield
        finally:
            self.bound.pop()

    def new_letter(self, wishes: list[str], domain: Term) -> Box:
        """A name for a member of the domain, which nothing else has or will have."""
        x = fresh("x", domain)
        in_view, self.taken, self._claims[x] = self.taken, self.taken | self._free, []
        box = self._claim(wishes, x)
        for names in (in_view, self._free, self._standing):
            names.update(self._claims[x])
        self.taken = in_view
        return box

    def coordinate(self, sample: Term, position: int, hint: str | None) -> Box:
        """The letter that, with an index, stands for one coordinate of a sample's points."""
        own = self.of(sample)
        if not (width := _lettered(to_text(own), sample)):
            return self.shown[self.draws.stand_in(sample)]
        letters = self.points.setdefault(to_text(own), (own, [EMPTY] * width))[1]
        if letters[position] == EMPTY:
            box = self.spelt(hint or COORDINATES[position % len(COORDINATES)])
            while to_text(box) in self._sequences or not self._may_index(to_text(box)):
                box = row(box, _PRIME)
            self._sequences[to_text(box)] = None
            letters[position] = box
        return letters[position]

    def means_something(self, name: str) -> bool:
        """Whether a reader would take this for a variable, an entry of one, or a usual function."""
        return self._is_used(name) or name in _FUNCTIONS or name in ("e", "π")

    def reserve(self, sign: str) -> None:
        """Keep a notation's sign from every variable that is yet to be named."""
        self._signs.add(sign)

    @property
    def run_together(self) -> bool:
        """Whether some name in view, as ab, could be read as a product of others."""
        return any(len(name) > 1 and self.taken.issuperset(name) for name in self.taken)
