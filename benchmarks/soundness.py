"""Prove and search random and mutated statements: python benchmarks/soundness.py [COUNT [SEED [FIRST]]]

None may be both proved and refuted (or proved and undefined), and none may crash. Each that does is printed
with its number, and `COUNT SEED FIRST` = `1 SEED number` runs it again. The exit code is then 1.
"""

import runpy
import signal
import sys
import time
import traceback
from collections import Counter
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests" / "kernel"))

from kernel_terms import CONSTANTS, Terms  # noqa: E402

from radproof import Lemma, auto, by, printing  # noqa: E402
from radproof.kernel.means import Unsupported  # noqa: E402
from radproof.kernel.normal import normal  # noqa: E402
from radproof.language import Statement  # noqa: E402
from radproof.language.errors import IllFormed, deferring  # noqa: E402
from radproof.language.lowering import node  # noqa: E402
from radproof.language.proofs import Auto, By  # noqa: E402
from radproof.prover import proving, shelf  # noqa: E402
from radproof.prover.attempts import attempt  # noqa: E402
from radproof.search import search  # noqa: E402
from radproof.terms import build as b, unfold  # noqa: E402

# A wrong proof is as likely to be short as long, so many statements are worth more than patience.
INVENTED_STEPS, WRITTEN_STEPS = 12, 80
MOST_SECONDS, GLANCE_SECONDS = 10, 0.01
WRITTEN_EVERY = 20
FILES = ["traps", "true_claims", "false_claims", "more_false_claims", "seen_in_print"]
FAULTS = ("proved and refuted", "proved and undefined", "crashed")


class TooSlow(BaseException):
    pass


def interrupt(*_):
    raise TooSlow


@cache
def written():
    """The statements of the library, the cases and the examples."""
    paths = [ROOT / "benchmarks" / "cases" / f"{name}.py" for name in FILES]
    with deferring():
        spaces = [runpy.run_path(str(path)) for path in (*paths, *sorted(ROOT.glob("examples/*.py")))]
    found = [
        *shelf.statements(),
        *(x for space in spaces for x in space.values() if isinstance(x, Statement)),
    ]
    return [x for x in dict.fromkeys(found) if not x.slip and not x.sequent.unknowns]


def lemma(given, claim, proof):
    return Lemma(given=list(map(node, given)), claim=node(claim), proof=proof)


def mutated(terms):
    """A written statement with one change, from the original or from the original's premises."""
    original = terms.pick(*written())
    given, claim = list(original.sequent.unfolded.given), original.sequent.unfolded.claim
    if given and terms.random.random() < 0.3:
        changed = given.pop(terms.random.randrange(len(given)))
        given += terms.pick([], [terms.mutant(changed)])
    else:
        claim = terms.mutant(claim)
    if shelf.in_library(original) and original.expect is None:
        return lemma(given, claim, by(original))
    return lemma(given, claim, original.proof if isinstance(original.proof, By | Auto) else by())


def invented(terms):
    """A random term against a constant, a mutant or a normal form; or a mutant of that, from the original."""
    left = unfold(terms.number(depth=terms.pick(2, 2, 3)))
    try:
        plain = normal(left)
    except Unsupported:
        plain = left
    right = terms.pick(*[terms.mutant(left)] * 4, plain, plain, terms.mutant(plain), terms.pick(*CONSTANTS))
    claim = terms.pick(b.le, b.le, b.ge, b.ge, b.eq, b.lt)(left, right)
    given = [terms.claim()] if terms.random.random() < 0.15 else []
    if given and terms.random.random() < 0.5:
        claim = terms.mutant(given[0])
    if terms.random.random() < 0.1:
        return lemma(given, terms.mutant(claim), by(lemma(given, claim, by())))
    return lemma(given, claim, auto if terms.random.random() < 0.02 else by())


def outcome(statement, seed):
    if attempt(statement).status != "proved":
        finding = search(statement.sequent, seed=seed, effort="light", budget=GLANCE_SECONDS)
        return "refuted" if finding.counterexample else "undefined" if finding.undefined else "undecided"
    finding = search(statement.sequent, seed=seed, effort="light")
    return FAULTS[0] if finding.counterexample else FAULTS[1] if finding.undefined else "proved"


def trial(seed, number):
    terms, trace = Terms(f"{seed} {number}"), ""
    is_written = number % WRITTEN_EVERY == WRITTEN_EVERY - 1
    proving.BY_STEPS = proving.AUTO_STEPS = WRITTEN_STEPS if is_written else INVENTED_STEPS
    try:
        statement = mutated(terms) if is_written else invented(terms)
        sequent = statement.sequent
    except IllFormed:
        return "ill-formed"
    signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
    try:
        result = outcome(statement, seed)
    except TooSlow:
        result = "too slow"
    except Exception:
        result, trace = "crashed", traceback.format_exc(limit=-4)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    if result in FAULTS:
        given = ", ".join(map(printing.text, sequent.given))
        print(f"{number}: {result}: {given} ⊢ {printing.text(sequent.claim)}\n{trace}", flush=True)
    return result


def main(count=300, seed=0, first=0):
    signal.signal(signal.SIGPROF, interrupt)
    counts = Counter(dict.fromkeys(FAULTS, 0))
    try:
        for number in range(first, first + count):
            counts[trial(seed, number)] += 1
    finally:
        for result, times in (*counts.most_common(), ("statements", counts.total())):
            print(f"{result:22}{times:7}")
        print(f"{'seconds of CPU':22}{time.process_time():7.0f}")
    return int(any(counts[fault] for fault in FAULTS))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
