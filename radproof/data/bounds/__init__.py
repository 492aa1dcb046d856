"""Bounds as numbers: proved statements, recognised by their shape and evaluated on the data."""

from radproof.data.bounds.certificate import Certificate, certify
from radproof.data.bounds.complexity import closed_form
from radproof.data.bounds.library import NumericBound

__all__ = ["Certificate", "NumericBound", "certify", "closed_form"]
