"""The core prover: it denies a claim, adds true lemmas in rounds, and lets z3 find a contradiction."""
