"""What a search reports: plain data, which can be pickled, cached and shown without NumPy or flint."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

from radproof.display import Displayed
from radproof.terms import Term

SearchEffort = Literal["brief", "light", "normal", "heavy"]

FORMAT, VERSION = "radproof counterexample", 2
# A bracket this narrow is called sharp.
_SHARP = Fraction(998, 1000)


@dataclass(frozen=True)
class ModelTable:
    """One object of a model, as cells of plain text."""

    variable: Term
    kind: Literal["distribution", "map", "class", "sample", "point", "law", "sequence"]
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    note: str = ""
    # For random variables, their names. `variable` is then one of the objects behind them.
    subject: str = ""


@dataclass(frozen=True)
class FailedRelation:
    """A relation that fails, as the statement writes it, and the members of its quantifiers where it does."""

    left: Term
    relation: str
    right: Term
    left_value: str
    right_value: str
    where: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Counterexample(Displayed):
    """A model of a statement. `data` is its JSON, and the rest is for display."""

    data: dict[str, Any]
    symbols: tuple[tuple[Term, str], ...]
    tables: tuple[ModelTable, ...]
    failure: FailedRelation | None = None

    def document(self, name: str, file: str | None = None) -> dict[str, Any]:
        """The versioned JSON that `replay` reads."""
        return {
            "format": FORMAT,
            "version": VERSION,
            "statement": name,
            "file": file,
            "counterexample": self.data,
        }


@dataclass(frozen=True)
class UndefinedTerm:
    """A model that meets the hypotheses, in which a term of the claim has no value."""

    term: Term
    reason: str
    instance: Counterexample


@dataclass(frozen=True)
class Evidence:
    """A model on which the claim seems to fail. It could not be checked exactly, so it refutes nothing."""

    margin: float
    error: float
    instance: Counterexample

    def summary(self) -> str:
        if self.error:
            return f"simulation suggests that it fails, by {self.margin:.3g} ± {self.error:.1g}"
        return f"it fails by a margin of {self.margin:.3g} in floating point, on a model too large to certify"


@dataclass(frozen=True)
class Finding:
    """`closest` is the best margin seen: 0 where the two sides were equal, and -1 far from failing."""

    counterexample: Counterexample | None = None
    undefined: UndefinedTerm | None = None
    tried: int = 0
    qualified: int = 0
    closest: float | None = None
    evidence: Evidence | None = None
    # How many of the batches Hypothesis seeded.
    drawn: int = 0

    def summary(self) -> str:
        batches = f"{self.drawn:,} {'batch' if self.drawn == 1 else 'batches'}"
        return self._result() + f"; Hypothesis seeded {batches}" * bool(
            self.drawn and not self.counterexample
        )

    def _result(self) -> str:
        if self.counterexample is not None:
            return f"a counterexample, after {self.tried:,} models"
        if not self.tried:
            return "not searched: no finite model of it could be evaluated"
        if not self.qualified:
            return f"none of {self.tried:,} models met the hypotheses, so the search shows nothing"
        few = "only " if self.qualified * 100 < self.tried else ""
        met = "all" if self.qualified == self.tried else f"{few}{self.qualified:,}"
        if self.closest is None:
            return f"no model fails at every constant, of {self.tried:,} ({met} met the hypotheses)"
        # The margin is (smaller - larger) / (smaller + larger), so this is 1 - smaller / larger.
        short = -2 * self.closest / (1 - self.closest)
        share = f"{min(1 - short, 0.999):.1%}" if short < 0.01 else f"{1 - short:.0%}"
        close = f"reached {share} of the bound" if short < 0.99 else "was far from it"
        closest = "reached equality" if short < 1e-6 else close
        return f"no counterexample in {self.tried:,} models ({met} met the hypotheses); the closest {closest}"


@dataclass(frozen=True)
class Bracket:
    """The claim is refuted with its constant at `at_least`, or at that multiple of `factor_of`."""

    at_least: Fraction
    counterexample: Counterexample
    factor_of: Term | None = None
    growth: Growth | None = None

    def sharp(self, derived: float) -> bool:
        """Whether the search has left no room below a derived constant (1, for a multiple)."""
        return bool(self.at_least >= _SHARP * (derived if self.factor_of is None else 1))


@dataclass(frozen=True)
class Growth:
    """Brackets that rise as a symbol moves, about as this power of it. An exponent of 0 is a logarithm."""

    symbol: Term
    exponent: Fraction
    points: tuple[tuple[Fraction, Bracket], ...]

    def rate(self, name: str) -> str:
        size, falls = abs(self.exponent), self.points[0][0] > self.points[1][0]
        if not size:
            return f"log(1/{name})" if falls else f"log {name}"
        power = {Fraction(1): name, Fraction(1, 2): f"√{name}", Fraction(2): f"{name}²"}.get(
            size, f"{name}^({size})"
        )
        return f"1/{power}" if falls else power
