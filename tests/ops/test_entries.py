"""Each operation has all its parts, and they need no sympy."""

import ast
import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest

from radproof.language import words
from radproof.models.batched.scope import _RULES as BATCHED
from radproof.models.exact.evaluator import _RULES as EXACT
from radproof.models.preparing import EXPANDED
from radproof.ops.base.entries import SETS, NumberOp, always, never, polynomial
from radproof.terms import OPERATIONS, WORDS, Form, Sign

# Neither evaluator meets what `unfold` removes, or what has no value.
EVALUATED = [name for name, entry in OPERATIONS.items() if entry.takes is not None or name == "infinity"]
PARTS = {
    "takes": "n",
    "defined": always,
    "sign": Sign.UNKNOWN,
    "whole": never,
    "growth": polynomial,
    "form": None,
}


@pytest.mark.parametrize("name", EVALUATED)
def test_both_evaluators_have_a_rule(name):
    if name in EXPANDED:
        assert OPERATIONS[name].definition
        return
    assert name in EXACT
    # A batch holds its variables' values, so it never looks at the sets that only declare them.
    assert name in BATCHED or name == "var" or (name in SETS and SETS[name].standing is always)


@pytest.mark.parametrize("part", PARTS)
def test_an_entry_that_lacks_a_part_is_refused(part):
    with pytest.raises(TypeError, match=part):
        NumberOp("new", "a meaning", **{name: value for name, value in PARTS.items() if name != part})
    assert "new" not in OPERATIONS


def test_a_name_has_one_entry():
    with pytest.raises(ValueError, match="two operations"):
        NumberOp("exp", "a meaning", **PARTS | {"form": Form("#1")})


@pytest.mark.parametrize("name", WORDS)
def test_a_word_has_a_docstring_and_readable_arguments(name):
    word = getattr(words, name)
    assert word.__doc__ and word.__name__ == name
    assert {p.annotation for p in inspect.signature(word).parameters.values()} <= {*words._READERS, "Lambda"}


def test_the_operations_import_no_sympy():
    program = "import sys, radproof.kernel.defined; sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_a_new_operation_needs_only_its_entry_and_two_evaluators():
    program = [sys.executable, "-X", "utf8", Path(__file__).with_name("new_operation.py")]
    output = subprocess.run(program, capture_output=True, encoding="utf-8", check=True).stdout
    proved, refuted, undefined = output.splitlines()
    assert (proved, refuted) == ("∏_{j∈[n]} pⱼ ≥ 0: proved", "∏_{j∈[n]} pⱼ ≥ p₁: refuted")
    assert undefined.endswith(": error")


def test_the_example_in_the_manual_is_the_code():
    root = Path(__file__).parents[2]
    page = (root / "docs" / "architecture.md").read_text(encoding="utf-8")
    excerpts = re.findall(r"^```py\n# (\S+)\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    assert len(excerpts) == 3
    for file, code in excerpts:
        assert code in (root / "radproof" / file).read_text(encoding="utf-8")


def test_the_code_asks_only_for_operations_that_exist():
    """A misspelt name would never match, and nothing else would show it."""

    def words_in(node):
        return {x.value for x in ast.walk(node) if isinstance(x, ast.Constant) and isinstance(x.value, str)}

    asked, made = set(), {"ge", "gt"}  # The formulas of `algebra` have these too.
    for path in Path(words.__file__).parents[1].rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            match node:
                case ast.Call(func=ast.Name(id="Term"), args=[name, *_]):
                    made |= words_in(name)
                case ast.Compare(left=ast.Attribute(attr="op"), comparators=[names]):
                    asked |= words_in(names)
                case ast.Match(subject=ast.Attribute(attr="op"), cases=cases):
                    asked.update(*(words_in(case.pattern) for case in cases))
    assert len(asked) > 50 and asked - made <= OPERATIONS.keys()
