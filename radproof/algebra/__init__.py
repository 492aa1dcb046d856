"""Polynomials, signs, ranges and exact numbers, and the ledger that checks a proof about real parameters.

All of it is trusted, with z3 and FLINT. It searches for nothing: `scalar/` suggests the steps.
"""
