"""The only maker of facts. Read it in this order:

scope       facts and scopes; logic and numbers
solver      what z3 is asked
rules       quantifiers, suprema, means, equal laws
theorem     citing, instantiating and concluding a sequent
defined     the duty to show each term defined, with `bounded`
normal      the normal form, with `means`, `polynomial` and `evident`
"""

from radproof.kernel.scope import Fact, Prover, Refused, Scope
from radproof.kernel.theorem import Theorem

__all__ = ["Fact", "Prover", "Refused", "Scope", "Theorem"]
