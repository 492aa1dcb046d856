"""Print the requirements, with those of some extras, at their lowest: python .ci/lowest.py EXTRA..."""

import sys
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text("utf-8"))["project"]
extras = [requirement for extra in sys.argv[1:] for requirement in project["optional-dependencies"][extra]]
print(*(requirement.replace(">=", "==") for requirement in [*project["dependencies"], *extras]), sep="\n")
