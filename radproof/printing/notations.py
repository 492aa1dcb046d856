"""The layout of what has a template. A notation that could be mistaken for something else is written out."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache

from radproof.printing.arithmetic import Arithmetic, Laid
from radproof.printing.boxes import COMMA, EMPTY, Box, items, joined, leaf, row
from radproof.printing.glossary import Glossary, is_named, is_standard, mentioned
from radproof.printing.names import Names, is_anonymous
from radproof.printing.render import to_text
from radproof.printing.tex import fill, is_loose, parse, tex, word, words
from radproof.terms import OPERATIONS, Form, Level, Term, build as b, sort_of

# A user's mapping may replace any of these, by the name of its operation.
TEMPLATES = {
    name: entry.form.latex
    for name, entry in OPERATIONS.items()
    if isinstance(entry.form, Form) and not (entry.binds or entry.form.between)
}
_CLASS = Term("classes", (b.REALS,))
_BLANK = leaf("letter", "□")
_ARITHMETIC = frozenset("+−/·,()[]{}≤≥<>=≠")


def _slots(template: Box) -> list[int]:
    """The numbers of the arguments that a template shows, from left to right."""
    own = [int(template.text)] if template.kind == "slot" else []
    return own + [k for part in template.parts for k in _slots(part)]


def _filled(template: Box, arguments: list[Laid]) -> Box:
    return fill(template, [x.box for x in arguments], [x.level < Level.POWER for x in arguments])


def _link(latex: str) -> Box:
    """A word or a sign, spaced as it is between two formulas."""
    if latex.isalpha():
        return words(latex)._replace(kind="relation", tex=rf"\mathrel{{\;{words(latex).tex}\;}}")
    return tex(f"x{latex} x").parts[1]


def _sign(box: Box) -> str:
    return to_text(box).replace(" ", "")


@cache
def _operations(sort: str) -> set[str]:
    """The signs that an operand of this sort has a meaning for already."""
    seconds = (_BLANK, *map(parse, ("1", "2", r"\infty")))
    templates = [latex for op, latex in TEMPLATES.items() if (OPERATIONS[op].takes or "")[:1] == sort[0]]
    return {_sign(tex(latex, _BLANK, x)) for latex in templates for x in seconds}


def _marks(box: Box) -> Iterator[Box]:
    """The parts of a template that arithmetic on its arguments would not write."""
    plain_fence = box.kind == "fence" and box.parts[0].text in _ARITHMETIC
    power = box.kind == "script" and box.parts[1] == EMPTY
    if box.kind in ("row", "group", "fraction", "root") or plain_fence or power:
        yield from (mark for part in box.parts for mark in _marks(part))
    elif (
        box.kind not in ("slot", "space") and to_text(box) not in _ARITHMETIC and not to_text(box).isdecimal()
    ):
        yield box


class Notations(Arithmetic):
    """`glossary` has the signs that are defined with the statement, and `shared` those of its document.

    `defined` has the letters that stand for a recursion or a function, and `asides` the phrases that the
    reader is still owed, on what those and each O(·) stand for.
    """

    def __init__(self, names: Names, plain: bool, shared: Glossary | None) -> None:
        super().__init__(names, plain)
        self.glossary = Glossary()
        self.shared = shared or self.glossary
        self.is_defining = False
        self.defined: dict[Term, Box] = {}
        self.asides: list[list[str | Box]] = []

    def label(self, t: Term) -> Box:
        name, latex = t.data
        if latex and name not in self.spelling:
            return parse(latex)
        box = self.names.spelt(name, _CLASS if name[:1].isupper() else b.REALS)
        return words(name) if box.kind == "words" else box

    def formed(self, t: Term, form: Form) -> Laid:
        """A term that is no binder, in its operation's form or in the user's for it."""
        parts = t.args if form.parts is None else form.parts
        if form.between == ",":
            return Laid(tex(form.latex, joined(COMMA, map(self.argument, parts))), form.level)
        with self.flattened(not form.tall):
            arguments = [
                self.lay(x) if form.operands is None else Laid(self.box(x, form.operands)) for x in parts
            ]
        if form.between:
            arguments = [Laid(joined(_link(form.between), (x.box for x in arguments)))]
        if isinstance(t.data, int | str):
            arguments.append(Laid(parse(r"\infty" if t.data == "oo" else str(t.data))))
        template = self._template(t, arguments) if t.op in TEMPLATES else parse(form.latex)
        return Laid(_filled(template, arguments), form.level)

    def _template(self, t: Term, arguments: list[Laid]) -> Box:
        """The user's, unless that could be taken for something else."""
        template = self.sign(t.op, TEMPLATES[t.op])
        if t.op == "pi" and to_text(template) in self.names.taken:
            return word("pi")
        omitted = [to_text(x.box) for k, x in enumerate(arguments, 1) if k not in _slots(template)]
        return template if self.shared.may_omit(t.op, omitted) else parse(TEMPLATES[t.op])

    def notation(self, t: Term) -> Laid:
        return self._signed(t) if self.has_sign(t) else self.lay(t.args[0])

    def _signed(self, t: Term) -> Laid:
        template = self.sign(t.data.name, t.data.latex)
        shown = _slots(template)
        with self.flattened():
            arguments = [self.lay(x) if k in shown else Laid(EMPTY) for k, x in enumerate(t.args[1:], 1)]
        box = _filled(template, arguments)
        related = any(part.kind == "relation" for part in items(box))
        return Laid(box, Level.RELATION if related else Level.SUM if is_loose(box) else Level.ATOM)

    def has_sign(self, t: Term) -> bool:
        """Whether a notation prints as its template here. If so, its sign is kept for it from now on."""
        if is_anonymous(t):
            return False
        template = self.sign(t.data.name, t.data.latex)
        slots = [k for k in _slots(template) if k < len(t.args)]
        places = [k for k in slots if t.args[k].op != "label"]
        blanks = [self.label(x) if x.op == "label" else _BLANK for x in t.args[1:]]
        sign, shown = _sign(fill(template, blanks)), [t.args[k] for k in places]
        if is_standard(t) and len(set(slots)) == len(blanks):
            return self.shared.admits_standard(sign, t, shown)
        if shown and sign in _operations(sort_of(shown[0])):
            return False
        named = [self.names.of(x) if x.op == "var" else blanks[k] for k, x in enumerate(t.args[1:])]
        labels = [_sign(blanks[k - 1]) for k in slots if k not in places]
        marks = [_sign(fill(mark, named)) for mark in _marks(template)] or labels
        signs = [*labels, "".join(marks), _sign(fill(template, named))]
        if all(map(self.names.means_something, marks)) or any(map(self.names.means_something, signs)):
            return False
        admitted = (self.glossary if is_named(t) else self.shared).admits(sign, t, places, self.names)
        for reserved in signs if admitted else ():
            self.names.reserve(reserved)
        return admitted

    def equation(self, use: Term) -> Box:
        """A notation's definition."""
        if not is_standard(use):
            for mark in _marks(self.sign(use.data.name, use.data.latex)):
                self.names.reserve(_sign(mark))
        # What the sign doesn't show is known by its name alone, so it is named first.
        self.names.introduce([*sorted(mentioned([use]), key=use.args.__contains__), use, use.args[0]])
        claim = sort_of(use) == "claim"
        level = Level.RELATION if claim else Level.SUM
        defined, self.is_defining = self._signed(use).at(level), is_standard(use)
        meaning, self.is_defining = self.box(use.args[0], level), False
        return row(defined, tex(r"\iff" if claim else "="), meaning)

    def definitions(self, wanted: Callable[[Term], bool] = bool) -> list[Box]:
        """The definitions that are due with the statement, each before those that it needs."""
        equations = []
        while use := next(filter(wanted, self.glossary.undefined), None):
            self.glossary.undefined.remove(use)
            equations.append(self.equation(use))
        return equations
