"""What a theorem file says between its statements: its title, its sections and its prose."""

from __future__ import annotations

import ast
import inspect
import re
import tokenize
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from radproof.check import TheoremFile
from radproof.language import Statement
from radproof.printing.tex import lost_command

_SECTION = re.compile(r"#\s*[-=]{3,}\s*(?:(\d+(?:\.\d+)*)\.?\s+)?([^-=\s].*?)\s*[-=]{3,}\s*")
_FOR_TOOLS = re.compile(r"#\s*(?:!|-\*-|%%|[-=]{3,}|noqa|(?:fmt|ruff|type|mypy|pylint|pyright|isort):)")


class Section(NamedTuple):
    number: str
    title: str


class Outline(NamedTuple):
    """An item that is a string is prose. `comments` has the comment directly above a statement."""

    title: str
    abstract: str
    items: list[Section | str | Statement]
    comments: dict[Statement, str]


def heading(namespace: Mapping[str, Any]) -> tuple[str, str]:
    """A file's title and abstract, from its docstring."""
    title, _, abstract = inspect.cleandoc(namespace.get("__doc__") or "").partition("\n")
    return title.removesuffix(".") or Path(namespace.get("__file__", "")).stem, abstract


def _lines(file: TheoremFile) -> list[str]:
    with tokenize.open(str(file.module.__file__)) as source:
        return source.readlines()


def lost_commands(file: TheoremFile) -> Iterator[str]:
    """A warning for each string whose mathematics is spoilt because the string is not raw."""
    for node in ast.walk(ast.parse("".join(_lines(file)))):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            mathematics = " ".join(re.split(r"\$+", node.value)[1:-1:2])
            if command := lost_command(mathematics):
                yield f'{file.path}:{node.lineno}: Python reads {command} as an escape: write r"..."'


def outline(file: TheoremFile) -> Outline:
    plan, lines = Outline(*heading(vars(file.module)), [], {}), _lines(file)
    waiting = {statement.name: statement for statement in file.statements}
    end = 0
    for node in ast.parse("".join(lines)).body:
        between = [line.rstrip() for line in lines[end : node.lineno - 1]]
        plan.items.extend(Section(*found.groups("")) for found in map(_SECTION.fullmatch, between) if found)
        match node:
            case ast.Expr(ast.Constant(str(text))) if end:
                plan.items.append(inspect.cleandoc(text))
            case _:
                targets = node.targets if isinstance(node, ast.Assign) else [node]
                names = [x for target in targets for x in ast.walk(target) if isinstance(x, ast.Name)]
                here = [waiting.pop(x.id) for x in names if x.id in waiting and isinstance(x.ctx, ast.Store)]
                plan.items.extend(here)
                if here and (comment := _comment(between)):
                    plan.comments[here[0]] = comment
        end = node.end_lineno or node.lineno
    plan.items.extend(waiting.values())
    return plan


def _comment(lines: list[str]) -> str:
    """The block of comments that ends these lines."""
    block: list[str] = []
    while lines and lines[-1].startswith("#"):
        block.append(lines.pop())
    return "\n".join(line.lstrip("#").strip() for line in reversed(block) if not _FOR_TOOLS.match(line))
