"""How a value shows itself to `print` and to Jupyter."""

from collections.abc import Callable
from typing import Any, ClassVar


class Displayed:
    """`reports` does the work, but stands above the rooms whose values it shows.

    So the package's `__init__` supplies `render`, which gives the value in a media type.
    """

    render: ClassVar[Callable[[Any, str], str]]

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return {media: self.render(media) for media in ("text/plain", "text/html")}
