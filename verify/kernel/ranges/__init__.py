"""The checkers for whole ranges of parameters (Lemmas 13, 14, 31 and 32 of docs/soundness.md)."""
