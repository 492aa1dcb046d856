"""Reads a printed formula as a person would, sharing no code with the printer.

It refuses what a person could read in two ways: a/bc outside a root, a/b/c, ln x y, and 2 3.
"""

import re

import mpmath

TOKEN = re.compile(
    r"\d+(?:\.\d+)?|Σᵢ|Σ_\{i≤m\}|sup_\{u∈\{±1\}\}|ln|log₂|log₁₀|exp|max|min|[⁻⁰¹²³⁴-⁹]+|\S", re.ASCII
)
DIGITS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
ROUNDING = 1e-35


def power(base, exponent):
    """ArithmeticError where there is no real value."""
    base = 0 * base if abs(base) < ROUNDING else base
    whole = abs(exponent - mpmath.nint(exponent)) < ROUNDING
    exponent = mpmath.nint(exponent) if whole else exponent
    if (base == 0 and exponent < 0) or (base < 0 and not whole):
        raise ArithmeticError
    return base**exponent


def log(x):
    if x < ROUNDING:
        raise ArithmeticError
    return mpmath.log(x)


FUNCTIONS = {
    "ln": log,
    "exp": mpmath.exp,
    "log₂": lambda x: log(x) / log(2),
    "log₁₀": lambda x: log(x) / log(10),
}
ENDS = ("", "+", "−", ")", "}", ",", "⟩")


def latex_as_text(latex):
    """Spell LaTeX in the reader's tokens. A stacked fraction is bracketed by its bar."""
    latex = re.sub(r"\\[Bb]igg?[lr]|\\,", " ", latex)
    for old, new in {
        r"\sum_{i=1}^{m}": "Σᵢ",
        r"\sup_{u\in\{\pm1\}}": "SUP",
        r"\log_{2}": "log₂",
        r"\log_{10}": "log₁₀",
        r"\{": "[",
        r"\}": "]",
    }.items():
        latex = latex.replace(old, f" {new}")
    while "{" in latex:
        before = latex
        latex = re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1)/(\2))", latex)
        latex = re.sub(r"(\\sqrt|\^)\{([^{}]*)\}", r"\1(\2)", latex)
        assert latex != before, latex
    names = {"sqrt": "√", "cdot": "·", "delta": "δ", "lvert": "⟨", "rvert": "⟩"}
    latex = re.sub(r"\\([a-z]+)", lambda found: names.get(found[1], found[1]), latex)
    return latex.replace("-", "−").replace("[", "{").replace("]", "}").replace("SUP", "sup_{u∈{±1}}")


def value(text, point):
    reader = Reader(text, point)
    result = reader.sum()
    assert not reader.peek(), text
    return result


class Reader:
    def __init__(self, text, point):
        self.tokens, self.at, self.point = [*TOKEN.findall(text), ""], 0, dict(point)
        self.roots, self.bars = 0, [False]

    def peek(self):
        return self.tokens[self.at]

    def take(self, *wanted):
        if wanted and self.peek() not in wanted:
            return None
        self.at += 1
        return self.tokens[self.at - 1]

    def ended(self):
        return self.peek() in ENDS or (self.peek() == "|" and self.bars[-1])

    def sum(self):
        total = -self.term() if self.take("−") else self.term()
        while sign := self.take("+", "−"):
            total += self.term() * (1 if sign == "+" else -1)
        return total

    def term(self):
        top, _ = self.factors()
        if not self.take("/"):
            return top
        start = self.peek()
        bottom, count = self.factors()
        assert count == 1 or (count == 2 and self.roots and start[0].isdigit())
        assert self.peek() != "/"
        return top * power(mpmath.mpf(bottom), -1)

    def factors(self):
        product, count = self.power(), 1
        while not self.ended() and self.peek() != "/":
            assert self.take("·") or not self.peek()[0].isascii() or not self.peek()[0].isdigit()
            product, count = product * self.power(), count + 1
        return product, count

    def power(self):
        base = self.atom()
        if re.match("[⁻⁰¹²³⁴-⁹]", self.peek()):
            return power(base, int(self.take().translate(DIGITS)))
        return power(base, self.atom()) if self.take("^") else base

    def inside(self, closing):
        self.bars.append(closing == "|")
        values = [self.sum()]
        while self.take(","):
            values.append(self.sum())
        assert self.take(closing)
        self.bars.pop()
        return values

    def over(self, name, members):
        start, saved, values = self.at, dict(self.point), []
        for member in members:
            self.at, self.point[name] = start, mpmath.mpf(member)
            values.append(self.factors()[0])
        self.point = saved
        assert self.ended()
        return values

    def atom(self):
        token = self.take()
        if token == "(":
            return self.inside(")")[0]
        if token in ("|", "⟨"):
            return abs(self.inside("|" if token == "|" else "⟩")[0])
        if token in ("max", "min") and self.take("{"):
            return (max if token == "max" else min)(self.inside("}"))
        if token == "√":
            self.roots += 1
            radicand = self.atom()
            self.roots -= 1
            assert not re.match("[⁻⁰¹²³⁴-⁹^]", self.peek())
            return power(radicand, 0.5)
        if token in FUNCTIONS:
            bare, argument = self.peek() != "(", self.atom()
            assert not bare or self.ended()
            return FUNCTIONS[token](argument)
        if token[0] == "Σ":
            return sum(self.over("i", range(1, int(self.point["m"]) + 1)))
        if token.startswith("sup"):
            return max(self.over("u", (-1, 1)))
        return +mpmath.e if token == "e" else mpmath.mpf(token) if token[0].isdigit() else self.point[token]
