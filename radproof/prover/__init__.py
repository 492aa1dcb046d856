"""The search for proofs. It is untrusted: the kernel checks whatever it finds."""
