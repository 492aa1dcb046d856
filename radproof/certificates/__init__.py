"""Proofs as data. They replay in the kernel with no search, no prover and no sympy."""
