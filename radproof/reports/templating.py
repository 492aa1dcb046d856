"""The templates of the pages, the plots and the notes. They are in `templates/`."""

from __future__ import annotations

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from radproof.files import MARK


def environment(names: dict[str, Any], **syntax: Any) -> Environment:
    """Its templates see `names`. Unless `syntax` says otherwise, they are markup, and values are escaped."""
    settings: dict[str, Any] = {"autoescape": True, "trim_blocks": True, "lstrip_blocks": True}
    made = Environment(
        loader=PackageLoader(__package__),
        undefined=StrictUndefined,
        keep_trailing_newline=True,
        **settings | syntax,
    )
    made.globals.update(names, MARK=MARK)
    made.tests["a"] = lambda value, kind: type(value).__name__ == kind
    return made
