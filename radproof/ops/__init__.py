"""The operations, a file a family. Each family builds on those before it:

logic, arithmetic, sets, vectors, functions, laws, sums, counts, notation

`base/entries.py` says what an operation's entry holds. Other rooms import all this from `radproof.terms`.
"""

from radproof.ops import arithmetic, counts, functions, laws, logic, notation, sets, sums, vectors

__all__ = ["arithmetic", "counts", "functions", "laws", "logic", "notation", "sets", "sums", "vectors"]
