"""What an attempt at a proof tells its reader. Nothing here is trusted: only a kernel theorem is."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from radproof.language.statements import Statement
from radproof.terms import Term


@dataclass(frozen=True)
class Step:
    """One line of a derivation, at a lecture's level of detail: `claim` holds because of `reason`.

    In `reason`, {0}, {1}, ... stand for `terms`, and {premise} for the name of `premise`. With a
    `share`, the claim holds with probability at least 1 - share. A `multiplier` is the factor by
    which the line enters the sum. `values` are what the premise is applied to, by its own names.
    """

    kind: Literal["premise", "inverted", "rule", "sum", "arithmetic"]
    reason: str
    claim: Term | None = None
    terms: tuple[Term, ...] = ()
    premise: Statement | None = None
    share: Term | None = None
    multiplier: Term | None = None
    values: tuple[tuple[str, Term], ...] = ()


@dataclass(frozen=True)
class Share:
    """One event of a union bound. `claim` says that it fails with probability at most `variable`, and follows
    from `premise` where that variable meets the `conditions`."""

    variable: Term
    premise: Statement | None
    conditions: tuple[Term, ...]
    claim: Term


@dataclass(frozen=True)
class Split:
    """A confidence bound before its failure probability is shared out.

    `claim` is the statement's own, with its bound in terms of the shares' variables. It follows from the
    shares' claims, and the proof's other premises, if those variables sum to `total`.
    """

    shares: tuple[Share, ...]
    total: Term
    claim: Term


@dataclass(frozen=True)
class Attempt:
    """The outcome of trying a statement's proof, with no search for counterexamples.

    `constants` has each derived `Unknown` by name. `uses` are the premises that the proof applies,
    and `rests_on` the cited statements under them all. On a gap, `reached` is the claim that the
    proof does give, and `missing` the inequality that would close the gap; with `is_false`, that has a
    counterexample. Failing those, `stuck_at` is the furthest subgoal. `hints` add to the `message`.
    `script` is the proof that `auto` found, ready to paste. `lines` has an attempt for each of
    `statement.lines`.
    """

    status: Literal["proved", "cited", "gap", "open", "error"]
    message: str = ""
    constants: dict[str, Term] = field(default_factory=dict)
    uses: tuple[Statement, ...] = ()
    rests_on: tuple[Statement, ...] = ()
    steps: tuple[Step, ...] = ()
    split: Split | None = None
    reached: Term | None = None
    missing: Term | None = None
    script: str = ""
    lines: tuple[Attempt, ...] = ()
    is_false: bool = False
    stuck_at: Term | None = None
    hints: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
